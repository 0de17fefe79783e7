from collections import Counter
from random import Random

import pytest

from tests.support.driver import REPOSITORY
from tests.support.mahjong_rules import ORPHANS, load, one_suit_hands, single_suit_waits
from tests.support.mutations import MUTATIONS, source_of


@pytest.mark.parametrize("problem", MUTATIONS)
def test_every_slip_shows_often_in_a_few_seconds_worth_of_inputs(problem):
    inputs, reference = (load(f"cases/{problem}/{name}.py") for name in ("inputs", "reference"))
    rng = Random(0)
    texts = [inputs.generate(rng) for _ in range(1500)]
    for text in texts:
        inputs.validate(text)
    if problem == "hdu4431":
        hands = [line.split() for text in texts for line in text.splitlines()[1:]]
    else:
        hands = [list(map(int, text.split())) for text in texts]
    answers = list(map(reference.winning_tiles, hands))
    for mutation in MUTATIONS[problem]:
        exec(source_of(problem, mutation), namespace := {"__name__": mutation})
        outputs = map(namespace["winning_tiles"], hands)
        assert sum(one != other for one, other in zip(outputs, answers, strict=True)) >= 5, mutation


@pytest.mark.parametrize(
    ("command", "mutation", "hands"),
    [("fuzz", "dragons_form_a_run", 1), ("fuzz", "state_leaks", 2), ("run", "state_leaks", 2), ("run", "honours_form_runs", 1)],
)  # fmt: skip
def test_fuzz_and_run_cut_a_failure_down_to_its_hands(judge, command, mutation, hands):
    judge.write({"a.py": source_of("hdu4431", mutation)})
    targets = "a.py", REPOSITORY / "cases/hdu4431"
    if command == "fuzz":
        outcome = judge("fuzz", *targets, "--no-save", "--seed", "1", "--time", "60")
    else:
        inputs = load("cases/hdu4431/inputs.py")
        lines = inputs.ready_file(Random(0)).splitlines()[1:1001]
        judge.write({"t/1.in": "\n".join(["1000", *lines])})
        outcome = judge.run(*targets, "--cases", "t")
    example = outcome.solver["counterexample"]
    load("cases/hdu4431/inputs.py").validate(example["input"])
    assert (outcome.status, example["input"].split()[0]) == (1, str(hands))
    assert example["expected"] != example["actual"]
    assert example["input"].splitlines()[-1] in outcome.stdout


def test_the_listed_many_sided_hands_are_all_there_are():
    wanted = {tuple(hand) for hand in one_suit_hands() if len(single_suit_waits(hand)) >= 8}
    for problem in MUTATIONS:
        listed = [list(map(int, hand)) for hand in load(f"cases/{problem}/inputs.py").MANY_SIDED]
        mirrored = [sorted(10 - tile for tile in hand) for hand in listed]
        assert set(map(tuple, listed + mirrored)) == wanted


def test_every_input_of_single_suit_is_every_hand_shuffled():
    hands = [
        list(map(int, text.split())) for text in load("cases/single-suit/inputs.py").every_input()
    ]
    assert sorted(map(sorted, hands)) == sorted(one_suit_hands())
    assert sum(hand == sorted(hand) for hand in hands) < 10


def test_every_input_of_hdu4431_covers_what_it_says():
    hands = {
        tuple(sorted(text.split()[1:])) for text in load("cases/hdu4431/inputs.py").every_input()
    }
    suits = Counter("".join({tile[1] for tile in hand}) for hand in hands)
    assert [suits[suit] for suit in "mspc"] == [93_600] * 3 + [
        sum(max(h) <= 7 for h in one_suit_hands())
    ]
    mixed = [hand for hand in hands if len({tile[1] for tile in hand}) > 1]
    # Within one tile of a wait: 12 of its tiles are orphans, of at least 11 kinds.
    orphans = [[tile for tile in hand if tile in ORPHANS] for hand in mixed]
    assert all(len(held) >= 12 and len(set(held)) >= 11 for held in orphans)
    all_orphans = 1 + 13 * 12 + 78 * (11 + 55)  # of 13, 12 and 11 kinds
    assert len(mixed) == all_orphans + 21 * (13 + 78 * 11)

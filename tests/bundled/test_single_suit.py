from collections import Counter
from functools import cache
from random import Random

import pytest

from tests.support.driver import REPOSITORY
from tests.support.mahjong_rules import (
    built_from_melds,
    load,
    one_suit_hands,
    programs,
    single_suit_waits,
)

# Hands by their number of winning tiles; for 1 to 9, from endlessriichi.blogspot.com, August 2016.
PUBLISHED = [53_530, 14_067, 14_493, 6_739, 2_948, 1_335, 392, 79, 16, 1]
inputs = load("cases/single-suit/inputs.py")


@cache
def every_answer():
    return [single_suit_waits(hand) for hand in one_suit_hands()]


def test_the_oracle_reproduces_the_published_table():
    assert len(one_suit_hands()) == 93_600
    assert sum(len(hand) == 14 for hand in built_from_melds(True)) == 13_259
    assert Counter(map(len, every_answer())) == dict(enumerate(PUBLISHED))


@pytest.mark.parametrize("path", programs("single-suit"))
def test_solver_is_right_on_every_hand(path):
    solve, rng = load(path).winning_tiles, Random(0)
    for hand, answer in zip(one_suit_hands(), every_answer(), strict=True):
        assert solve(rng.sample(hand, 13)) == answer, hand


def test_stored_answers_are_the_oracles():
    paths = list((REPOSITORY / "cases/single-suit").glob("*/*.in"))
    assert len(paths) >= 12
    for path in paths:
        waits = single_suit_waits([int(word) for word in path.read_text().split()])
        assert path.with_suffix(".ans").read_text().split() == list(map(str, waits or [0])), path


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1 2 3\n", "13 tiles, not 3"),
        ("1 1 1 1 1 2 3 4 5 6 7 8 9\n", "held 5 times"),
        ("0 1 1 1 2 2 3 4 5 6 7 8 9\n", "'0' is not a tile"),
        ("1 1 1 2 2 2\n5 5 5 6 6 6 9\n", "only line"),
    ],
)
def test_validate_names_the_fault(text, reason):
    with pytest.raises(ValueError, match=reason):
        inputs.validate(text)

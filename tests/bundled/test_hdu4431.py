from collections import Counter
from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mahjong.agari import Agari

from tests.support.driver import REPOSITORY
from tests.support.mahjong_rules import (
    ORPHANS,
    TILES,
    hdu4431_waits,
    load,
    one_suit_hands,
    programs,
)

inputs = load("cases/hdu4431/inputs.py")
PROGRAMS = programs("hdu4431")


def hands_of(text):
    return [line.split() for line in text.splitlines()[1:]]


@cache
def answered_hands():
    rng = Random(0)
    hands = [hand for _ in range(1200) for hand in hands_of(inputs.generate(rng))]
    return [(hand, hdu4431_waits(hand)) for hand in hands]


def library_waits(hand):
    """By the PyPI package `mahjong`, which would also draw a fifth copy."""
    return [
        tile
        for tile in TILES
        if hand.count(tile) < 4 and Agari().is_agari([[*hand, tile].count(t) for t in TILES])
    ]


def test_the_oracle_agrees_with_the_mahjong_package():
    for hand, answer in answered_hands():
        assert library_waits(hand) == answer, hand


@pytest.mark.parametrize("path", PROGRAMS)
def test_solver_agrees_with_the_oracle(path):
    solve = load(path).winning_tiles
    for hand, answer in answered_hands():
        assert solve(hand) == answer, hand


@given(st.lists(st.sampled_from(TILES), min_size=4, max_size=13, unique=True), st.data())
def test_solvers_agree_with_the_mahjong_package_on_any_hand(kinds, data):
    hand = data.draw(st.permutations(kinds * 4))[:13]
    for path in PROGRAMS:
        assert load(path).winning_tiles(hand) == library_waits(hand), path


def test_the_reference_finds_the_known_number_of_ready_hands_in_one_suit():
    solve = load("cases/hdu4431/reference.py").winning_tiles
    assert sum(bool(solve([f"{rank}s" for rank in hand])) for hand in one_suit_hands()) == 40_196


def test_stored_answers_are_the_oracles():
    paths = list((REPOSITORY / "cases/hdu4431").glob("*/*.in"))
    assert len(paths) >= 15
    for path in paths:
        answers = map(hdu4431_waits, hands_of(path.read_text()))
        lines = [" ".join([str(len(waits)), *waits]) if waits else "Nooten" for waits in answers]
        assert path.with_suffix(".ans").read_text().splitlines() == lines, path


@pytest.mark.parametrize("function", ["random_file", "ready_file", "one_suit_file"])
def test_full_size_files_have_the_special_hands_and_their_near_misses(function):
    hands = hands_of(getattr(inputs, function)(Random(0)))
    shapes = Counter(tuple(sorted(Counter(hand).values())) for hand in hands)
    orphans = Counter(len(set(hand) & set(ORPHANS)) for hand in hands)
    assert len(hands) == 20_000
    assert min(shapes[1, 2, 2, 2, 2, 2, 2], shapes[1, 2, 2, 2, 2, 4]) > 100
    assert min(orphans[13], orphans[12], orphans[11]) > 50


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("0\n", "T must be"),
        ("", "T must be"),
        ("2\n" + " ".join(ORPHANS), "T is 2, but 1"),
        ("1\n1m 2m\n", "line 2: a hand has 13 tiles"),
        ("1\n8c " + " ".join(ORPHANS[1:]), "'8c' is not a tile"),
        ("1\n" + "1m " * 4 + " ".join(ORPHANS[:9]), "1m is held 5 times"),
    ],
)
def test_validate_names_the_fault(text, reason):
    with pytest.raises(ValueError, match=reason):
        inputs.validate(text)

"""An oracle that shares no method with the solvers: it lists winning hands, and looks them up."""

import importlib.util
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

from tests.support.driver import REPOSITORY

TILES = [f"{rank}{suit}" for suit in "mspc" for rank in range(1, 8 if suit == "c" else 10)]
ORPHANS = [tile for tile in TILES if tile[0] in "19" or tile[1] == "c"]


@cache
def load(path):
    spec = importlib.util.spec_from_file_location(path.replace("/", "_"), REPOSITORY / path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def programs(problem):
    solvers = sorted((REPOSITORY / "solutions" / problem).glob("*.py"))
    return [f"cases/{problem}/reference.py", *(str(p.relative_to(REPOSITORY)) for p in solvers)]


@cache
def built_from_melds(has_runs):
    """Every sorted tuple of ranks that up to four melds and at most one pair make."""
    melds = [(rank,) * 3 for rank in range(1, 10)]
    melds += [(rank, rank + 1, rank + 2) for rank in range(1, 8)] if has_runs else []
    pairs = [(), *((rank,) * 2 for rank in range(1, 10))]
    hands = {
        tuple(sorted(sum(chosen, pair)))
        for count in range(5)
        for chosen in combinations_with_replacement(melds, count)
        for pair in pairs
    }
    return {hand for hand in hands if all(hand.count(rank) <= 4 for rank in hand)}


@cache
def one_suit_hands():
    return [
        [rank for rank, count in enumerate(counts, 1) for _ in range(count)]
        for counts in product(range(5), repeat=9)
        if sum(counts) == 13
    ]


def single_suit_waits(hand):
    return [tile for tile in range(1, 10) if tuple(sorted([*hand, tile])) in built_from_melds(True)]


def hdu4431_waits(hand):
    return [tile for tile in TILES if hand.count(tile) < 4 and _wins([*hand, tile])]


def _wins(tiles):
    counts = Counter(tiles)
    if set(counts.values()) == {2} or set(counts) == set(ORPHANS):
        return True
    ranks = {suit: tuple(sorted(int(t[0]) for t in tiles if t[1] == suit)) for suit in "mspc"}
    has_one_pair = sum(len(part) % 3 == 2 for part in ranks.values()) == 1
    return has_one_pair and all(ranks[suit] in built_from_melds(suit != "c") for suit in ranks)

"""The trusted solver: a greedy sweep of each suit, with no search.

Three like runs use the same tiles as three triplets. So once the pair is chosen, a rank that
holds n tiles must open exactly n mod 3 runs. A draw changes one suit only, so all the other
suits must be complete already.
"""

import sys
from functools import cache

SUITS = {"m": 9, "s": 9, "p": 9, "c": 7}
TILES = [f"{rank}{suit}" for suit, size in SUITS.items() for rank in range(1, size + 1)]
ORPHANS = {tile for tile in TILES if tile[0] in "19" or tile[1] == "c"}

Counts = tuple[int, ...]


def changed(counts: Counts, rank: int, by: int) -> Counts:
    return (*counts[:rank], counts[rank] + by, *counts[rank + 1 :])


def is_all_melds(counts: Counts, has_runs: bool) -> bool:
    opened_last = opened_before = 0
    for count in counts:
        free = count - opened_last - opened_before
        if free < 0 or (free % 3 and not has_runs):
            return False
        opened_last, opened_before = free % 3, opened_last
    return opened_last == opened_before == 0


@cache
def is_complete(counts: Counts, has_runs: bool) -> bool:
    """Whether one suit is all melds, or melds and a pair."""
    if sum(counts) % 3 != 2:
        return is_all_melds(counts, has_runs)
    pairs = [rank for rank, count in enumerate(counts) if count >= 2]
    return any(is_all_melds(changed(counts, rank, -2), has_runs) for rank in pairs)


def ordinary_waits(held: dict[str, int]) -> set[str]:
    counts = tuple(held.values())
    suits = {suit: counts[9 * at : 9 * at + 9] for at, suit in enumerate(SUITS)}
    waits = set()
    for suit, own in suits.items():
        others = [name for name in SUITS if name != suit]
        pairs = sum(sum(suits[name]) % 3 == 2 for name in others) + (sum(own) % 3 == 1)
        if pairs == 1 and all(is_complete(suits[name], name != "c") for name in others):
            for rank, count in enumerate(own):
                if count < 4 and is_complete(changed(own, rank, 1), suit != "c"):
                    waits.add(f"{rank + 1}{suit}")
    return waits


def special_waits(held: dict[str, int], kinds: set[str]) -> set[str]:
    if kinds == ORPHANS:
        return ORPHANS
    if len(kinds) == 12 and kinds < ORPHANS:
        return ORPHANS - kinds
    if len(kinds) == 7 and max(held.values()) == 2:
        return {tile for tile in kinds if held[tile] == 1}
    return set()


def winning_tiles(names: list[str]) -> list[str]:
    held = dict.fromkeys(TILES, 0)
    for name in names:
        held[name] += 1
    return sorted(ordinary_waits(held) | special_waits(held, set(names)), key=TILES.index)


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        winners = winning_tiles(sys.stdin.readline().split())
        print(" ".join([str(len(winners)), *winners]) if winners else "Nooten")


if __name__ == "__main__":
    main()

"""Backtracking on a dict from tile to count.

The smallest tile left must open the pair, a triplet or a run. Take each out in place, search on,
and put it back: at most 3^5 calls a draw. Only draws next to a held tile, or that may complete
thirteen orphans, are tried.
"""

import sys

# Suits lie ten apart and honours three apart, so numbers in a row are always a legal run.
NUMBER = {f"{rank}{suit}": 10 * at + rank for at, suit in enumerate("msp") for rank in range(1, 10)}
NUMBER.update({f"{rank}c": 30 + 3 * rank for rank in range(1, 8)})
NAME = {number: name for name, number in NUMBER.items()}
ORPHANS = {number for name, number in NUMBER.items() if name[0] in "19" or name[1] == "c"}


def put(counts: dict[int, int], tiles: tuple[int, ...]) -> None:
    for tile in tiles:
        counts[tile] = counts.get(tile, 0) + 1


def take(counts: dict[int, int], tiles: tuple[int, ...]) -> None:
    for tile in tiles:
        if counts[tile] == 1:
            del counts[tile]
        else:
            counts[tile] -= 1


def splits(counts: dict[int, int], needs_pair: bool) -> bool:
    if not counts:
        return True
    first = min(counts)
    groups: list[tuple[int, ...]] = []
    if needs_pair and counts[first] >= 2:
        groups.append((first, first))
    if counts[first] >= 3:
        groups.append((first, first, first))
    if first + 1 in counts and first + 2 in counts:
        groups.append((first, first + 1, first + 2))
    for group in groups:
        take(counts, group)
        found = splits(counts, needs_pair and len(group) == 3)
        put(counts, group)
        if found:
            return True
    return False


def wins(counts: dict[int, int]) -> bool:
    is_seven_pairs = len(counts) == 7 and max(counts.values()) == 2
    return is_seven_pairs or counts.keys() == ORPHANS or splits(counts, True)


def winning_tiles(names: list[str]) -> list[str]:
    counts: dict[int, int] = {}
    put(counts, tuple([NUMBER[name] for name in names]))
    if ORPHANS.issuperset(counts):
        draws = set(NAME)
    else:
        draws = {tile + step for tile in counts for step in (-1, 0, 1)} & NAME.keys()
    winners = []
    for tile in sorted(draws):
        put(counts, (tile,))
        if counts[tile] <= 4 and wins(counts):
            winners.append(NAME[tile])
        take(counts, (tile,))
    return winners


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        winners = winning_tiles(sys.stdin.readline().split())
        print(" ".join([str(len(winners)), *winners]) if winners else "Nooten")


if __name__ == "__main__":
    main()

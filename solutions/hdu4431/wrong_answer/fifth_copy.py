"""Count-array search with a classic mistake: it draws a tile that is already held four times."""

import sys
from operator import itemgetter

NAMES = [f"{rank}{suit}" for suit in "mspc" for rank in range(1, 8 if suit == "c" else 10)]
INDEX = {name: index for index, name in enumerate(NAMES)}
OPENS_RUN = [name[1] != "c" and name[0] <= "7" for name in NAMES]
orphan_counts = itemgetter(0, 8, 9, 17, 18, 26, *range(27, 34))


def is_special(counts: list[int]) -> bool:
    if counts.count(2) == 7:
        return True
    orphans = orphan_counts(counts)
    return 0 not in orphans and 2 in orphans


def search(counts: list[int], tile: int, melds: int, has_pair: bool) -> bool:
    if melds == 4 and has_pair:
        return True
    while counts[tile] == 0:
        tile += 1
    found = False
    if counts[tile] >= 3:
        counts[tile] -= 3
        found = search(counts, tile, melds + 1, has_pair)
        counts[tile] += 3
    if not found and not has_pair and counts[tile] >= 2:
        counts[tile] -= 2
        found = search(counts, tile, melds, True)
        counts[tile] += 2
    if not found and OPENS_RUN[tile] and counts[tile + 1] and counts[tile + 2]:
        counts[tile] -= 1
        counts[tile + 1] -= 1
        counts[tile + 2] -= 1
        found = search(counts, tile, melds + 1, has_pair)
        counts[tile] += 1
        counts[tile + 1] += 1
        counts[tile + 2] += 1
    return found


def winning_tiles(names: list[str]) -> list[str]:
    counts = [0] * 35  # the spare zero is the neighbour of the first and of the last tile
    for name in names:
        counts[INDEX[name]] += 1
    may_be_special = counts.count(2) == 6 or sum(orphan_counts(counts)) == 13
    winners = []
    for tile in range(34):
        is_near = counts[tile - 1] or counts[tile] or counts[tile + 1]
        if is_near or may_be_special:
            counts[tile] += 1
            if (may_be_special and is_special(counts)) or search(counts, 0, 0, False):
                winners.append(NAMES[tile])
            counts[tile] -= 1
    return winners


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        winners = winning_tiles(sys.stdin.readline().split())
        print(" ".join([str(len(winners)), *winners]) if winners else "Nooten")


if __name__ == "__main__":
    main()

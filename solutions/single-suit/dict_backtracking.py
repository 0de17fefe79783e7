"""Backtracking on a dict from tile to count.

The smallest tile left must open the pair, a triplet or a run. Take each out in place, search on,
and put it back: at most 3^5 calls for each of the 9 draws.
"""


def splits(counts: dict[int, int], left: int) -> bool:
    if left == 0:
        return True
    first = min(tile for tile, count in counts.items() if count)
    groups = [(first, first, first), (first, first + 1, first + 2)]
    needs_pair = left % 3 == 2
    for group in [(first, first), *groups] if needs_pair else groups:
        if all(counts.get(tile, 0) >= group.count(tile) for tile in group):
            for tile in group:
                counts[tile] -= 1
            found = splits(counts, left - len(group))
            for tile in group:
                counts[tile] += 1
            if found:
                return True
    return False


def winning_tiles(hand: list[int]) -> list[int]:
    counts = {tile: hand.count(tile) for tile in range(1, 10)}
    winners = []
    for tile in counts:
        counts[tile] += 1
        if counts[tile] <= 4 and splits(counts, 14):
            winners.append(tile)
        counts[tile] -= 1
    return winners


def main() -> None:
    hand = [int(word) for word in input().split()]
    print(*winning_tiles(hand) or [0])


if __name__ == "__main__":
    main()

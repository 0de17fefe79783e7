"""Depth-first search over an array of counts.

Walk the array to the first tile that is left, and try a triplet, the pair and a run there: at
most 3^5 calls for each of the 9 draws.
"""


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
    if not found and tile <= 7 and counts[tile + 1] and counts[tile + 2]:
        for member in range(tile, tile + 3):
            counts[member] -= 1
        found = search(counts, tile, melds + 1, has_pair)
        for member in range(tile, tile + 3):
            counts[member] += 1
    return found


def winning_tiles(hand: list[int]) -> list[int]:
    counts = [hand.count(tile) for tile in range(10)]
    winners = []
    for tile in range(1, 10):
        counts[tile] += 1
        if counts[tile] <= 4 and search(counts, 1, 0, False):
            winners.append(tile)
        counts[tile] -= 1
    return winners


def main() -> None:
    hand = [int(word) for word in input().split()]
    print(*winning_tiles(hand) or [0])


if __name__ == "__main__":
    main()

"""Recursion on a sorted list.

The smallest tile must open the pair, a triplet or a run. Take each off the front in turn and
recurse on a copy of the rest: at most 3^5 calls for each of the 9 draws.
"""


def splits(tiles: list[int]) -> bool:
    if not tiles:
        return True
    first = tiles[0]
    copies = tiles.count(first)
    needs_pair = len(tiles) % 3 == 2
    if needs_pair and copies >= 2 and splits(tiles[2:]):
        return True
    if copies >= 3 and splits(tiles[3:]):
        return True
    if first + 1 in tiles and first + 2 in tiles:
        rest = tiles[1:]
        rest.remove(first + 1)
        rest.remove(first + 2)
        return splits(rest)
    return False


def winning_tiles(hand: list[int]) -> list[int]:
    return [tile for tile in range(1, 10) if hand.count(tile) < 4 and splits(sorted([*hand, tile]))]


def main() -> None:
    hand = [int(word) for word in input().split()]
    print(*winning_tiles(hand) or [0])


if __name__ == "__main__":
    main()

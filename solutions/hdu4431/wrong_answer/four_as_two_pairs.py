"""List recursion with a classic mistake: four alike count as two of the seven pairs."""

import sys

# Suits lie ten apart and honours three apart, so numbers in a row are always a legal run.
NUMBER = {f"{rank}{suit}": 10 * at + rank for at, suit in enumerate("msp") for rank in range(1, 10)}
NUMBER.update({f"{rank}c": 30 + 3 * rank for rank in range(1, 8)})
NAME = {number: name for name, number in NUMBER.items()}
ORPHANS = {number for name, number in NUMBER.items() if name[0] in "19" or name[1] == "c"}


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


def wins(tiles: list[int]) -> bool:
    kinds = set(tiles)
    is_seven_pairs = tiles[::2] == tiles[1::2]
    return is_seven_pairs or kinds == ORPHANS or splits(tiles)


def winning_tiles(names: list[str]) -> list[str]:
    hand = sorted([NUMBER[name] for name in names])
    if ORPHANS.issuperset(hand):
        draws = set(NAME)
    else:
        draws = {tile + step for tile in hand for step in (-1, 0, 1)} & NAME.keys()
    return [
        NAME[tile] for tile in sorted(draws) if hand.count(tile) < 4 and wins(sorted([*hand, tile]))
    ]


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        winners = winning_tiles(sys.stdin.readline().split())
        print(" ".join([str(len(winners)), *winners]) if winners else "Nooten")


if __name__ == "__main__":
    main()

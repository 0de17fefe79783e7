"""The trusted solver: a greedy sweep, with no search.

Three like runs use the same tiles as three triplets. So once the pair is chosen, a rank that
holds n tiles must open exactly n mod 3 runs, and one sweep decides the hand.
"""


def is_all_melds(counts: list[int]) -> bool:
    opened_last = opened_before = 0
    for count in counts:
        free = count - opened_last - opened_before
        if free < 0:
            return False
        opened_last, opened_before = free % 3, opened_last
    return opened_last == opened_before == 0


def changed(counts: list[int], rank: int, by: int) -> list[int]:
    return [*counts[:rank], counts[rank] + by, *counts[rank + 1 :]]


def wins(counts: list[int]) -> bool:
    pairs = [rank for rank, count in enumerate(counts) if count >= 2]
    return any(is_all_melds(changed(counts, rank, -2)) for rank in pairs)


def winning_tiles(hand: list[int]) -> list[int]:
    counts = [hand.count(tile) for tile in range(10)]
    return [tile for tile in range(1, 10) if counts[tile] < 4 and wins(changed(counts, tile, 1))]


def main() -> None:
    hand = [int(word) for word in input().split()]
    print(*winning_tiles(hand) or [0])


if __name__ == "__main__":
    main()

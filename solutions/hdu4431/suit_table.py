"""Table lookup, one suit at a time.

A hand is packed into one integer, four bits to a tile. Every way to fill one suit with melds and
at most one pair is built once, about 22,000 in all. A draw wins if its own suit is then in that
table and the other three already are, with one pair between them: at most 18 lookups a hand.
"""

import sys

NAMES = [f"{rank}{suit}" for suit in "mspc" for rank in range(1, 8 if suit == "c" else 10)]
UNIT = {name: 16**index for index, name in enumerate(NAMES)}
NAME_OF_UNIT = {unit: name for name, unit in UNIT.items()}
ONES = sum(UNIT.values())  # the lowest bit of every count
ORPHANS = sum(unit for name, unit in UNIT.items() if name[0] in "19" or name[1] == "c")
NOT_ORPHANS = (ONES - ORPHANS) * 15
SUIT_MASK = 16**9 - 1
RANK_UNITS = [16**rank for rank in range(9)]


def pairs_by_filling(has_runs: bool) -> dict[int, int]:
    """For each complete filling of a suit, how many pairs it has: 0 or 1."""

    def extended(fillings: set[int], groups: list[int]) -> set[int]:
        sums = {filling + group for filling in fillings for group in groups}
        return {counts for counts in sums if not (counts + 0x333333333) & 0x888888888}  # no five

    melds = [3 * unit for unit in RANK_UNITS]
    melds += [0x111 * unit for unit in RANK_UNITS[:7]] if has_runs else []
    fillings, latest = {0}, {0}
    for _ in range(4):
        latest = extended(latest, melds)
        fillings |= latest
    table = dict.fromkeys(fillings, 0)
    table.update(dict.fromkeys(extended(fillings, [2 * unit for unit in RANK_UNITS]), 1))
    return table


NUMBERS, HONOURS = pairs_by_filling(True), pairs_by_filling(False)
SUITS = [(0, NUMBERS), (36, NUMBERS), (72, NUMBERS), (108, HONOURS)]
INCOMPLETE = 10  # counted in place of a suit's pairs


def ordinary_waits(hand: int) -> int:
    """The winning tiles, packed as a hand is."""
    pairs = [table.get(hand >> shift & SUIT_MASK, INCOMPLETE) for shift, table in SUITS]
    total = sum(pairs)
    waits = 0
    for (shift, table), own in zip(SUITS, pairs):
        needed = 1 - (total - own)
        if needed >= 0:
            counts = hand >> shift & SUIT_MASK
            waits |= sum([u for u in RANK_UNITS if table.get(counts + u) == needed]) << shift
    return waits & ONES


def special_waits(hand: int) -> int:
    odd = hand & ONES
    if not odd & (odd - 1) and not hand & (4 * ONES | 2 * odd):
        return odd  # six pairs and a single
    if not hand & NOT_ORPHANS:
        missing = ORPHANS & ~(hand | hand >> 1 | hand >> 2)
        if not missing & (missing - 1):
            return missing or ORPHANS
    return 0


def winning_tiles(names: list[str]) -> list[str]:
    hand = sum(map(UNIT.__getitem__, names))
    waits = ordinary_waits(hand) | special_waits(hand)
    winners = []
    while waits:
        lowest = waits & -waits
        winners.append(NAME_OF_UNIT[lowest])
        waits -= lowest
    return winners


def main() -> None:
    lines = []
    for _ in range(int(sys.stdin.readline())):
        winners = winning_tiles(sys.stdin.readline().split())
        lines.append(f"{len(winners)} {' '.join(winners)}" if winners else "Nooten")
    print("\n".join(lines))


if __name__ == "__main__":
    main()

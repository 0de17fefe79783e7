"""Table lookup, one suit at a time.

A hand is packed into one integer, four bits to a tile. Every way to fill one suit with melds and
at most one pair is built once. A draw wins if its own suit is then in that table and the other
three already are, with one pair between them: at most 22 lookups a hand.
"""

import sys
from itertools import combinations_with_replacement

NAMES = [f"{rank}{suit}" for suit in "mspc" for rank in range(1, 8 if suit == "c" else 10)]
UNIT = {name: 16**index for index, name in enumerate(NAMES)}
ONES = sum(UNIT.values())  # the lowest bit of every count
FOURS = 4 * ONES
ORPHANS = sum(unit for name, unit in UNIT.items() if name[0] in "19" or name[1] == "c")
NOT_ORPHANS = 15 * (ONES - ORPHANS)
SUIT = 16**9 - 1
RANKS = [16**rank for rank in range(9)]
TRIPLETS = [3 * rank for rank in RANKS]
RUNS = [0x111 * rank for rank in RANKS[:7]]
INCOMPLETE = 10  # counted in place of a suit's pairs


def pairs_by_filling(melds: list[int]) -> dict[int, int]:
    """For each complete filling of a suit, how many pairs it has: 0 or 1."""
    fillings = set(map(sum, combinations_with_replacement([0, *melds], 4)))
    table = dict.fromkeys(fillings, 0)
    for rank in RANKS:
        table.update(dict.fromkeys(map((2 * rank).__add__, fillings), 1))
    return table


NUMBERS, HONOURS = pairs_by_filling(TRIPLETS + RUNS), pairs_by_filling(TRIPLETS)


def completing(counts: int, table: dict[int, int]) -> int:
    draws = 0
    for rank in RANKS:
        if counts + rank in table:
            draws += rank
    return draws


def waits_of(hand: int) -> int:
    """The winning tiles, packed as a hand is."""
    m, s, p, c = hand & SUIT, hand >> 36 & SUIT, hand >> 72 & SUIT, hand >> 108
    m_pairs, s_pairs = NUMBERS.get(m, INCOMPLETE), NUMBERS.get(s, INCOMPLETE)
    p_pairs, c_pairs = NUMBERS.get(p, INCOMPLETE), HONOURS.get(c, INCOMPLETE)
    # A suit can take the draw if the others are complete, with at most one pair between them.
    least = m_pairs + s_pairs + p_pairs + c_pairs - 1
    waits = 0
    if m_pairs >= least:
        waits |= completing(m, NUMBERS)
    if s_pairs >= least:
        waits |= completing(s, NUMBERS) << 36
    if p_pairs >= least:
        waits |= completing(p, NUMBERS) << 72
    if c_pairs >= least:
        waits |= completing(c, HONOURS) << 108

    odd = hand & ONES
    if not odd & (odd - 1) and not hand & (FOURS | 2 * odd):  # six pairs and a single
        waits |= odd
    elif not hand & NOT_ORPHANS:
        missing = ORPHANS & ~(hand | hand >> 1 | hand >> 2)
        if not missing & (missing - 1):
            waits |= missing or ORPHANS
    return waits and waits & ONES & ~(hand >> 2)  # no fifth copy


def names_in(tiles: int) -> list[str]:
    names: list[str] = []
    while tiles:
        name = NAMES[tiles.bit_length() // 4]
        names.insert(0, name)
        tiles -= UNIT[name]
    return names


def winning_tiles(names: list[str]) -> list[str]:
    return names_in(waits_of(sum(map(UNIT.__getitem__, names))))


def main() -> None:
    unit_of = {name.encode(): unit for name, unit in UNIT.items()}.__getitem__
    read_line = sys.stdin.buffer.readline
    waits = [waits_of(sum(map(unit_of, read_line().split()))) for _ in range(int(read_line()))]
    line_of = {0: "Nooten"}
    for tiles in set(waits) - {0}:  # there are few different answers
        names = names_in(tiles)
        line_of[tiles] = f"{len(names)} {' '.join(names)}"
    print("\n".join(map(line_of.__getitem__, waits)))


if __name__ == "__main__":
    main()

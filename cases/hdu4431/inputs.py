"""What an input of hdu4431 is: a count T, then T hands of 13 tiles."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from random import Random

MOST_HANDS = 20_000
RANKS = {"m": 9, "s": 9, "p": 9, "c": 7}
TILES = [f"{rank}{suit}" for suit, size in RANKS.items() for rank in range(1, size + 1)]
ORPHANS = [tile for tile in TILES if tile[0] in "19" or tile[1] == "c"]
BY_SUIT = {suit: [tile for tile in TILES if tile[1] == suit] for suit in RANKS}
# Every hand in one suit with eight or nine winning tiles, up to mirroring.
MANY_SIDED = [
    *("1112345678999", "2223456677778", "2223445566777", "2223344556777", "2223334567888"),
    *("1233334567888", "1113334567888", "1112345666678", "1112223456777"),
]

Hand = list[str]
Maker = Callable[[Random], Hand]


def generate(rng: Random) -> str:
    """A few hands of any kind."""
    makers = [dealt, ready, ready, near_ready, one_suit, crowded, many_sided, two_waits, *SPECIAL]
    return as_text([legal(rng, rng.choice(makers)) for _ in range(rng.randint(1, 4))])


def random_file(rng: Random) -> str:
    return full_file(rng, [dealt])


def ready_file(rng: Random) -> str:
    return full_file(rng, [ready, ready, ready, near_ready])


def one_suit_file(rng: Random) -> str:
    return full_file(rng, [one_suit, one_suit, one_suit, crowded, many_sided])


def full_file(rng: Random, makers: list[Maker]) -> str:
    """The most hands allowed. One in ten is a special hand or a near miss of one."""
    kinds = (SPECIAL if rng.random() < 0.1 else makers for _ in range(MOST_HANDS))
    return as_text([legal(rng, rng.choice(kind)) for kind in kinds])


def legal(rng: Random, make: Maker) -> Hand:
    """Thirteen of a maker's tiles, shuffled. Counted only then, so some wait for a fifth copy."""
    while True:
        hand = rng.sample(make(rng), 13)
        if max(map(hand.count, hand)) <= 4:
            return hand


def dealt(rng: Random) -> Hand:
    return TILES * 4


def one_suit(rng: Random) -> Hand:
    return BY_SUIT[rng.choice("mspmspc")] * 4


def crowded(rng: Random) -> Hand:
    """A few neighbouring kinds, which may lie across the border of two suits."""
    kinds = rng.randint(4, 7)
    low = rng.randint(0, len(TILES) - kinds)
    return TILES[low : low + kinds] * 4


def ready(rng: Random) -> Hand:
    """A pair and four melds, from one suit or from several."""
    tiles = [tile for suit in rng.sample("mspc", rng.randint(1, 4)) for tile in BY_SUIT[suit]]
    hand = [rng.choice(tiles)] * 2
    for _ in range(4):
        low = rng.choice(tiles)
        is_run = low[1] != "c" and low[0] <= "7" and rng.random() < 0.7
        hand += in_a_row(low) if is_run else [low] * 3
    return hand


def many_sided(rng: Random) -> Hand:
    """A hand with many winning tiles, or one that is a tile away from it."""
    suit, is_mirrored = rng.choice("msp"), rng.random() < 0.5
    ranks = [10 - int(rank) if is_mirrored else int(rank) for rank in rng.choice(MANY_SIDED)]
    hand = [f"{rank}{suit}" for rank in ranks]
    return hand + rng.sample(BY_SUIT[suit], rng.randint(0, 1))


def two_waits(rng: Random) -> Hand:
    """Two pairs, each beside melds of its suit, so that winning tiles lie in two suits."""
    hand = []
    for suit, melds in zip(rng.sample("mspc", 2), rng.choice([(0, 3), (1, 2)])):
        tiles = BY_SUIT[suit]
        hand += [rng.choice(tiles)] * 2
        for _ in range(melds):
            low = rng.choice(tiles[:7])
            hand += in_a_row(low) if suit != "c" and rng.random() < 0.8 else [low] * 3
    return hand


def terminals(rng: Random) -> Hand:
    """Only the tiles of thirteen orphans: as pairs, as triplets, or as they come."""
    kinds = rng.sample(ORPHANS, 7)
    return rng.choice([kinds * 2, kinds[:4] * 3 + kinds[4:5] * 2, ORPHANS * 2])


def near_ready(rng: Random) -> Hand:
    """A winning hand, but for one false run: of honours, across suits, or from 9 round to 1."""
    suit = rng.choice("msp")
    false_runs = [
        in_a_row(rng.choice(BY_SUIT["c"][:5])),
        in_a_row(rng.choice("89") + suit),
        [rank + suit for rank in rng.choice(["891", "912"])],
        [rank + rng.choice("msp") for rank in rng.choice(["123", "456", "555", "789"])],
    ]
    return ready(rng)[:-3] + rng.choice(false_runs)


def seven_pairs(rng: Random) -> Hand:
    """In one suit, such a hand often wins as melds too."""
    return rng.sample(rng.choice([TILES, BY_SUIT[rng.choice("mspc")]]), 7) * 2


def near_seven_pairs(rng: Random) -> Hand:
    """Four alike in place of two pairs, or one tile swapped."""
    kinds = seven_pairs(rng)[:7]
    return [*kinds[1:], kinds[1]] * 2 if rng.random() < 0.7 else swapped(rng, kinds * 2)


def thirteen_orphans(rng: Random) -> Hand:
    return [*ORPHANS, rng.choice(ORPHANS)]


def near_thirteen_orphans(rng: Random) -> Hand:
    return swapped(rng, thirteen_orphans(rng))


SPECIAL: list[Maker] = [
    seven_pairs,
    near_seven_pairs,
    thirteen_orphans,
    near_thirteen_orphans,
    terminals,
]


def in_a_row(low: str) -> Hand:
    return TILES[TILES.index(low) :][:3]


def swapped(rng: Random, hand: Hand) -> Hand:
    return [*rng.sample(hand, len(hand) - 1), rng.choice(TILES)]


def every_input() -> Iterator[str]:
    """Every hand in one suit, for each of m, s and p; every hand of honours alone; and every
    hand within one tile of a thirteen-orphans wait. Each is in one fixed, shuffled order.
    No other hand of mixed suits is tried.
    """
    rng = Random(0)
    for tiles in BY_SUIT.values():
        for hand in combinations_with_replacement(tiles, 13):
            if max(map(hand.count, tiles)) <= 4:
                yield as_text([rng.sample(hand, 13)])
    waits = {tuple(sorted(hand)) for hand in one_tile_swapped(ORPHANS, ORPHANS)}
    near = {tuple(sorted(hand)) for wait in waits for hand in one_tile_swapped([*wait], TILES)}
    for hand in sorted(near):
        yield as_text([rng.sample(hand, 13)])


def one_tile_swapped(hand: Hand, tiles: list[str]) -> Iterator[Hand]:
    return ([*hand[:at], tile, *hand[at + 1 :]] for at in range(13) for tile in tiles)


def validate(text: str) -> None:
    count, *lines = text.rstrip().split("\n")
    if not (
        count.strip().isascii() and count.strip().isdecimal() and 1 <= int(count) <= MOST_HANDS
    ):
        raise ValueError(f"line 1: T must be from 1 to {MOST_HANDS}, not {count[:40]!r}")
    if len(lines) != int(count):
        raise ValueError(f"T is {int(count)}, but {len(lines)} lines follow")
    known = set(TILES)
    for number, line in enumerate(lines, start=2):
        hand = line.split()
        if len(hand) != 13:
            raise ValueError(f"line {number}: a hand has 13 tiles, not {len(hand)}")
        for tile in hand:
            if tile not in known:
                raise ValueError(f"line {number}: {tile!r} is not a tile")
            if hand.count(tile) > 4:
                raise ValueError(f"line {number}: {tile} is held {hand.count(tile)} times")


def as_text(hands: list[Hand]) -> str:
    return "\n".join([str(len(hands)), *map(" ".join, hands)]) + "\n"

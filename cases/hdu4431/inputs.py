"""What an input of hdu4431 is: a count T, then T hands of 13 tiles."""

from collections.abc import Callable
from random import Random

MOST_HANDS = 20_000
RANKS = {"m": 9, "s": 9, "p": 9, "c": 7}
TILES = [f"{rank}{suit}" for suit, size in RANKS.items() for rank in range(1, size + 1)]
ORPHANS = [tile for tile in TILES if tile[0] in "19" or tile[1] == "c"]
BY_SUIT = {suit: [tile for tile in TILES if tile[1] == suit] for suit in RANKS}

Hand = list[str]
Maker = Callable[[Random], Hand]


def generate(rng: Random) -> str:
    """A few hands of any kind."""
    makers = [dealt, ready, ready, near_ready, one_suit, crowded, *SPECIAL]
    return as_text([legal(rng, rng.choice(makers)) for _ in range(rng.randint(1, 10))])


def random_file(rng: Random) -> str:
    return full_file(rng, [dealt])


def ready_file(rng: Random) -> str:
    return full_file(rng, [ready, ready, ready, near_ready])


def one_suit_file(rng: Random) -> str:
    return full_file(rng, [one_suit, one_suit, crowded])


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


SPECIAL: list[Maker] = [seven_pairs, near_seven_pairs, thirteen_orphans, near_thirteen_orphans]


def in_a_row(low: str) -> Hand:
    return TILES[TILES.index(low) :][:3]


def swapped(rng: Random, hand: Hand) -> Hand:
    return [*rng.sample(hand, len(hand) - 1), rng.choice(TILES)]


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

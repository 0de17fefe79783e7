"""What an input of single-suit is: one line of 13 tiles."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from random import Random

TILES = range(1, 10)
DECK = [tile for tile in TILES for _ in range(4)]
# Every hand in one suit with eight or nine winning tiles, up to mirroring.
MANY_SIDED = [
    *("1112345678999", "2223456677778", "2223445566777", "2223344556777", "2223334567888"),
    *("1233334567888", "1113334567888", "1112345666678", "1112223456777"),
]


def generate(rng: Random) -> str:
    """Any kind of hand."""
    return rng.choice([dealt, ready, ready, crowded, many_sided, pairs])(rng)


def dealt(rng: Random) -> str:
    """Thirteen tiles off a shuffled deck."""
    return as_text(rng.sample(DECK, 13))


def ready(rng: Random) -> str:
    """A winning hand with one tile taken out."""
    while True:
        hand = [rng.choice(TILES)] * 2
        for _ in range(4):
            low = rng.choice(TILES)
            hand += [low, low + 1, low + 2] if low <= 7 and rng.random() < 0.7 else [low] * 3
        rng.shuffle(hand)
        hand.pop()
        # Checked only now, so that some hands wait for a fifth copy.
        if all(hand.count(tile) <= 4 for tile in hand):
            return as_text(hand)


def crowded(rng: Random) -> str:
    """A hand of few kinds, which has many fours and many ways to split."""
    kinds = rng.randint(4, 7)
    low = rng.randint(1, 10 - kinds)
    chosen = range(low, low + kinds) if rng.random() < 0.7 else rng.sample(TILES, kinds)
    return as_text(rng.sample([tile for tile in DECK if tile in chosen], 13))


def many_sided(rng: Random) -> str:
    """A hand with many winning tiles, or one that is a tile or two away from it."""
    hand = [int(tile) for tile in rng.choice(MANY_SIDED)]
    if rng.random() < 0.5:
        hand = [10 - tile for tile in hand]
    rng.shuffle(hand)
    for _ in range(rng.randint(0, 2)):
        hand = [*hand[1:], rng.choice([tile for tile in TILES if hand[1:].count(tile) < 4])]
    return as_text(hand)


def pairs(rng: Random) -> str:
    """Seven pairs but for one tile; two of the pairs may be alike."""
    return as_text(rng.sample(rng.sample([*TILES, *TILES], 7) * 2, 13))


def every_input() -> Iterator[str]:
    """Every hand, each with its tiles in one fixed, shuffled order."""
    rng = Random(0)
    for hand in combinations_with_replacement(TILES, 13):
        if max(map(hand.count, TILES)) <= 4:
            yield as_text(rng.sample(hand, 13))


def validate(text: str) -> None:
    words = text.split()
    if len(text.strip().splitlines()) != 1 or text.startswith("\n"):
        raise ValueError("the hand must be the first and only line")
    if len(words) != 13:
        raise ValueError(f"a hand has 13 tiles, not {len(words)}")
    for word in words:
        if word not in map(str, TILES):
            raise ValueError(f"{word!r} is not a tile from 1 to 9")
        if words.count(word) > 4:
            raise ValueError(f"the tile {word} is held {words.count(word)} times; the deck has 4")


def as_text(hand: list[int]) -> str:
    return " ".join(map(str, hand)) + "\n"

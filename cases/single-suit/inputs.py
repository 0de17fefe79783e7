"""What an input of single-suit is: one line of 13 tiles."""

from random import Random

TILES = range(1, 10)
DECK = [tile for tile in TILES for _ in range(4)]


def generate(rng: Random) -> str:
    """Any kind of hand."""
    return rng.choice([dealt, ready, crowded])(rng)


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

"""What a legal input is. Generated cases and `judge fuzz` come from here."""

from random import Random


def generate(rng: Random) -> str:
    n = rng.randint(1, rng.choice([5, 200]))
    values = [rng.randint(-1000, 1000) for _ in range(n)]
    return f"{n}\n{' '.join(map(str, values))}\n"


def validate(text: str) -> None:
    n, *values = map(int, text.split())
    if not 1 <= n <= 200 or len(values) != n:
        raise ValueError(f"n is {n}, and there are {len(values)} values")
    if any(abs(value) > 1000 for value in values):
        raise ValueError("a value is out of range")

"""Find primes, and numbers with many divisors."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_PRODUCT = math.prod(SMALL_PRIMES)


@lru_cache(maxsize=2**16)
def is_prime(number: int) -> bool:
    """Miller and Rabin's test. These bases make it exact below 3 * 10^24."""
    if number < 2 or math.gcd(number, _PRODUCT) > 1:
        return number in SMALL_PRIMES
    halvings = ((number - 1) & (1 - number)).bit_length() - 1
    for base in SMALL_PRIMES[: 4 if number < 3_215_031_751 else None]:
        power = pow(base, (number - 1) >> halvings, number)
        if power == 1:
            continue
        for _ in range(halvings):
            if power == number - 1:
                break
            power = power * power % number
        else:
            return False
    return True


def primes_among(numbers: Iterable[int]) -> Iterator[int]:
    return filter(is_prime, numbers)


def with_many_divisors(limit: int) -> int:
    """Each step takes the prime that gains the most divisors for its size."""
    powers, value = dict.fromkeys(SMALL_PRIMES, 0), 1
    for _ in range(60):
        if fitting := [prime for prime in powers if value * prime <= limit]:
            best = max(fitting, key=lambda prime: math.log(1 + 1 / (powers[prime] + 1), prime))
            powers[best], value = powers[best] + 1, value * best
    return value

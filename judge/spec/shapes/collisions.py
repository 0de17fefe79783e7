"""Lists of integers that make a standard hash table take linear time for each key."""

from itertools import chain, cycle, islice, pairwise

# The numbers of buckets that libstdc++'s unordered_map goes through as it grows.
_BUCKETS = (13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061)
_SET_RUN = 10  # the slots that Python's set tries side by side


def for_unordered_map(low: int, high: int, rows: int) -> list[int]:
    """Multiples of a number of buckets, after enough other keys to make the table that large."""

    def multiples(buckets: int) -> range:
        first = -(-max(low, 1) // buckets) * buckets
        return range(first, min(high + 1, first + buckets * (buckets // 2)), buckets)

    def work(step: tuple[int, int]) -> int:
        before, buckets = step
        keys, left = len(multiples(buckets)), rows - before
        return left * min(keys, left // 2) if left > 0 else 0

    before, buckets = max(pairwise(_BUCKETS), key=work)
    others = (key for key in range(max(low, 1), high + 1) if key % buckets)
    keys = chain(islice(others, before + 1), cycle(multiples(buckets) or [high]))
    return list(islice(keys, rows))


def for_python(low: int, high: int, rows: int, *, is_set: bool) -> list[int]:
    """Keys that fill the slots which a search for 1 tries, and then 1 again and again."""
    sizes = [8 * 4**power for power in range(8)] if is_set else [2**power for power in range(3, 22)]
    # A table has this size while it holds more than `least` keys, and at most `most`.
    least, most = (0.16, 0.59) if is_set else (0.34, 0.66)
    fitting = [size for size in sizes if size < high and size * least + 2 <= rows * 0.6]
    if not fitting or low > 1:
        return for_unordered_map(low, high, rows)
    size, slot = fitting[-1], 1
    keys = dict.fromkeys([size + 1])
    wanted = int(min(max(rows // 2, size * least + 2), size * most))
    while len(keys) < wanted:
        run = range(slot, slot + (_SET_RUN if is_set and slot + _SET_RUN <= size else 1))
        keys |= dict.fromkeys(key if key > 1 else key + size for key in run)
        slot = (5 * slot + 1) % size
    return list(islice(chain(islice(keys, wanted), cycle([1])), rows))

from hypothesis import given
from hypothesis import strategies as st

from judge.reduce.ddmin import ddmin
from judge.reduce.text import TextShrinker


@given(
    st.integers(1, 200).flatmap(
        lambda n: st.tuples(st.just(n), st.sets(st.integers(0, n - 1), min_size=1, max_size=4))
    )
)
def test_only_the_needed_items_are_kept(case):
    count, needed = case
    assert ddmin(range(count), needed.issubset) == sorted(needed)


def test_one_item_among_many_takes_few_attempts():
    attempts = []
    assert ddmin(range(20_000), lambda kept: attempts.append(1) or 12_066 in kept) == [12_066]
    assert len(attempts) < 50


def smallest(text, fails):
    seen = [text]

    def attempt(candidate):
        rows = [line.split() for line in candidate.decode().splitlines()]
        try:
            return fails(rows) and not seen.append(candidate)
        except (ValueError, IndexError):
            return False

    TextShrinker(text, attempt).shrink()
    return seen[-1]


def test_counts_fall_with_what_they_count():
    def arrays(rows):
        (n,), a, b = rows
        return int(n) == len(a) == len(b) and ("70", "71") in zip(a, b, strict=True)

    def lines(rows):
        (_, m), *edges = rows
        return int(m) == len(edges) and {len(edge) for edge in edges} == {2} and ["8", "9"] in edges

    def string(rows):
        (n,), (word,) = rows
        return int(n) == len(word) and "xy" in word

    a, b = (" ".join(map(str, range(start, start + 99))) for start in (0, 1))
    assert smallest(f"99\n{a}\n{b}\n".encode(), arrays) == b"1\n70\n71\n"
    assert (
        smallest(b"500 20\n" + b"".join(b"%d %d\n" % (n, n + 1) for n in range(20)), lines)
        == b"0 1\n8 9\n"
    )
    assert smallest(b"9\nabcxydefg\n", string) == b"2\nxy\n"

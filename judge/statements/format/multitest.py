"""Put the format of one test into that of a file of tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from judge.statements.format.outline import Item, Outline, Repeat, Row
from judge.statements.formulas.tree import Symbol
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

_MAX_SENTINEL = 10


class Multitest(NamedTuple):
    """What the statement says of the tests in a file."""

    are_several: bool = False
    ends_at_eof: bool = False
    sentinel: tuple[str, ...] = ()  # the samples' last line, if the statement says that one ends it


def multitest_of(sentences: Sequence[Sentence], samples: Sequence[bytes]) -> Multitest:
    own = [each for each in sentences if each.role in (Role.INPUT, Role.CONSTRAINTS)]

    def says(*kinds: str) -> bool:
        return any(sentence.has_phrase(*kinds) for sentence in own)

    several = says("tests", "test_count", "test_limit", "overall")
    return Multitest(several, says("until_eof"), last_line(samples) * says("until_sentinel"))


def last_line(samples: Sequence[bytes]) -> tuple[str, ...]:
    """If all the samples have the same."""
    lines = {sample.strip().rpartition(b"\n")[2] for sample in samples}
    words = tuple(lines.pop().decode(errors="replace").split()) if len(lines) == 1 else ()
    return words if len(words) <= _MAX_SENTINEL and '"' not in "".join(words) else ()


def stated_files(outline: Outline, multitest: Multitest) -> Iterator[Outline]:
    """The readings that the statement supports."""
    if any(isinstance(part, Repeat) and part.is_tests for part in outline):
        yield outline
        return
    if multitest.sentinel:
        yield from _until(outline, multitest.sentinel)
    if multitest.are_several:
        yield from _counted(outline)
    if multitest.ends_at_eof:
        yield from _until(outline, ())
    yield outline  # "each test" may mean each file
    if multitest.are_several and not multitest.sentinel:
        yield from _until(outline, ())
        yield from _counted((Row((Item((Symbol("tests"),)),)), *outline))


def guessed_files(outline: Outline, samples: Sequence[bytes]) -> Iterator[Outline]:
    yield from _counted(outline)
    if set(sentinel := last_line(samples)) in ({"0"}, {"-1"}, {"#"}):
        yield from _until(outline, sentinel)
    yield from _until(outline, ())


def _until(outline: Outline, sentinel: tuple[str, ...]) -> Iterator[Outline]:
    last = outline[-1]
    if isinstance(last, Repeat) and last.count is None:
        if outline[:-1]:
            yield (*outline[:-1], replace(last, sentinel=sentinel))
        else:
            yield (replace(last, sentinel=sentinel, is_tests=True),)
    else:
        yield (Repeat(None, outline, is_tests=True, sentinel=sentinel),)


def _counted(outline: Outline) -> Iterator[Outline]:
    head, *body = outline
    if not isinstance(head, Row) or not body:
        return
    for item in head.items:
        if isinstance(item, Item) and item.count is None:
            count, first = item.symbols[0], body[0]
            is_each = isinstance(first, Repeat) and first.count in (count, None)
            rest = (*first.body, *body[1:]) if is_each and isinstance(first, Repeat) else body
            yield head, Repeat(count, tuple(rest), is_tests=True)

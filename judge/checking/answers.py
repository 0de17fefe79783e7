"""Divide an output into the answers to its tests, and each into its fixed part and the rest."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from judge.checking.numbers import NUMBER
from judge.model.checking import Comparison, Extent, FixedPart
from judge.model.problem import Blob
from judge.storage.blobs import read_all, read_at

EXTENTS = (
    *map(Extent, range(6)),
    *(Extent(lines, is_counted=True) for lines in (1, 2)),
    Extent(is_listed=True),
)
_LABEL = re.compile(rb"\s*(case|test|data ?set|scenario) *#? *\d+ *:", re.IGNORECASE)


class Line(NamedTuple):
    offset: int  # of its first token
    tokens: list[bytes]
    is_labelled: bool  # it began as "Case #2:" does, which is not among its tokens


class Answer(NamedTuple):
    """To one test."""

    lines: Sequence[Line]
    keyword: tuple[bytes, ...]  # as it was printed

    @property
    def rest(self) -> list[list[bytes]]:
        """The tokens after the keyword, by line."""
        lines = [line.tokens for line in self.lines]
        return list(filter(None, [lines[0][len(self.keyword) :], *lines[1:]])) if lines else []

    @property
    def offset(self) -> int | None:
        return self.lines[0].offset if self.lines else None

    @property
    def number(self) -> bytes | None:
        return next((line[0] for line in self.rest), None)

    def fixed(self, part: FixedPart) -> list[bytes]:
        return [*self.keyword, *filter(None, [self.number] * bool(part.number))]

    def free(self, part: FixedPart) -> list[list[bytes]]:
        lines = self.rest
        return list(filter(None, [lines[0][bool(part.number) :], *lines[1:]])) if lines else []


def lines_of(output: Blob) -> list[Line]:
    """Without the blank ones."""
    lines, is_labelled = [], False
    for found in re.finditer(rb"\S[^\n]*", read_all(output)):
        label = _LABEL.match(found[0])
        text, is_labelled = (
            found[0][label.end() if label else 0 :].lstrip(),
            is_labelled or bool(label),
        )
        if text:
            lines.append(Line(found.end() - len(text), text.split(), is_labelled))
            is_labelled = False
    return lines


def test_count(given: Blob, part: FixedPart) -> int | None:
    """None if the input does not say."""
    if not part.has_tests:
        return 1
    first = read_at(given, 0, 40).partition(b"\n")[0].strip()
    return int(first) if part.is_count_first and first.isdigit() else None


class Splitter:
    def __init__(self, part: FixedPart, ignores_case: bool = False) -> None:
        self._fold: Callable[[bytes], bytes] = bytes.lower if ignores_case else bytes
        keywords = (tuple(self._fold(word.encode()).split()) for word in part.keywords)
        self._keywords = sorted(keywords, key=len, reverse=True)

    def keyword_of(self, line: Line) -> tuple[bytes, ...]:
        """A number is a keyword only on a line of its own."""
        for keyword in self._keywords:
            start = tuple(line.tokens[: len(keyword)])
            is_alone = len(line.tokens) == len(keyword)
            if tuple(map(self._fold, start)) == keyword and (is_alone or not _is_numeric(start)):
                return start
        return ()

    def whole(self, lines: Sequence[Line]) -> Answer:
        """As the answer to one test. A number that more follows is no keyword."""
        keyword = self.keyword_of(lines[0]) if lines else ()
        return Answer(lines, () if _is_numeric(keyword) and lines[1:] else keyword)

    def marked(self, lines: Sequence[Line]) -> list[Answer]:
        """The lines that are answers wherever they stand. A lone 0 may be part of any."""
        answers = (Answer([line], self.keyword_of(line)) for line in lines)
        return [own for own in answers if own.keyword not in ((), (b"0",))]

    def split(self, lines: Sequence[Line], extent: Extent, count: int) -> list[Answer] | None:
        """None unless that gives so many answers."""
        answers = list(self._answers(lines, extent))
        is_whole = sum(len(answer.lines) for answer in answers) == len(lines)
        return answers if is_whole and len(answers) == count else None

    def _answers(self, lines: Sequence[Line], extent: Extent) -> Iterator[Answer]:
        start = 0
        while start < len(lines):
            keyword = self.keyword_of(lines[start])
            if (end := self._end(lines, start, keyword, extent)) is None or end > len(lines):
                return
            yield Answer(lines[start:end], keyword)
            start = end

    def _end(
        self, lines: Sequence[Line], start: int, keyword: tuple[bytes, ...], extent: Extent
    ) -> int | None:
        if extent == Extent():
            if not self._begins_a_test(lines[start]):
                return None
            later = range(start + 1, len(lines))
            return next((at for at in later if self._begins_a_test(lines[at])), len(lines))
        if keyword:  # where only some tests have one, it is their whole answer
            return start + 1
        if not (extent.is_counted or extent.is_listed):
            return start + extent.lines
        if len(head := lines[start].tokens) > 1 or not head[0].isdigit() or len(head[0]) > 9:
            return None
        return start + 1 + (bool(int(head[0])) if extent.is_listed else int(head[0]) * extent.lines)

    def _begins_a_test(self, line: Line) -> bool:
        return line.is_labelled or bool((own := self.keyword_of(line)) and not _is_numeric(own))


def _is_numeric(tokens: Sequence[bytes]) -> bool:
    return bool(tokens) and all(map(NUMBER.fullmatch, tokens))


def has_free_part(given: Blob, answer: Blob, how: Comparison) -> bool:
    """Whether another output might be right too."""
    if (part := how.fixed_part) is None:
        return False
    splitter, lines = Splitter(part, how.ignores_case), lines_of(answer)
    if test_count(given, part) == 1:
        return bool(splitter.whole(lines).free(part))
    return any(Answer([line], splitter.keyword_of(line)).rest for line in lines)

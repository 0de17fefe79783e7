"""Collect the numbers and words that programs and a statement name."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from judge.spec.edits import Dictionary

if TYPE_CHECKING:
    from judge.statements.statement import Statement

_MAX_NUMBERS, _MAX_WORDS, _MAX_WORD_LENGTH = 200, 200, 40
_NUMBER = re.compile(
    r"(?<![\w.])(?:0[xX](?P<hex>[0-9a-fA-F]{1,16})"
    r"|(?P<digits>\d[\d_']{0,24})[uUlL]*"
    r"(?:(?P<sign>[eE]|\s*\*\*\s*|\^\{?|\s*<<\s*)(?P<power>\d\d?)(?!\d)\}?)?"
    r"(?:\s*\+\s*(?P<more>\d\d?)(?![\d.]))?)"
)
_QUOTED = re.compile(r'"([^"\n]*)"|\'([^\'\n]*)\'|[“«「]([^”»」\n]*)[”»」]')
_NOT_A_WORD = re.compile(r"%[-\d.]*l*[dfsciu]|\\[nt0]|^__main__$")  # a format, or an escape


def dictionary_of(
    sources: Iterable[str], statement: "Statement | None", samples: Iterable[bytes]
) -> Dictionary:
    """The sources come first, as they name what the programs really test for."""
    texts, words = list(sources), list[str]()
    if statement:
        prose, literals = _read(statement)
        texts.append(prose)
        words += literals
    quoted = ("".join(groups) for text in texts for groups in _QUOTED.findall(text))
    phrases = [*(_NOT_A_WORD.sub("", phrase) for phrase in quoted), *words]
    tokens = (token for sample in samples for token in sample.decode(errors="replace").split())
    words = [word for phrase in phrases for word in (phrase.strip(), *phrase.split())]
    words += [token for token in tokens if not token.isdigit()][: _MAX_WORDS // 10]
    numbers = (number for text in texts for number in _numbers_in(text))
    return Dictionary(
        tuple(dict.fromkeys(numbers))[:_MAX_NUMBERS],
        tuple(word for word in dict.fromkeys(words) if 0 < len(word) <= _MAX_WORD_LENGTH)[
            :_MAX_WORDS
        ],
    )


def _read(statement: "Statement") -> tuple[str, list[str]]:
    """Its prose, and the words that it sets as code or in capitals."""
    from judge.statements.markup.document import SpanKind
    from judge.statements.sections import SAMPLE_ROLES, Role

    told = (part for part in statement.sections if part.role not in (*SAMPLE_ROLES, Role.OTHER))
    blocks = [block for section in told for block in section.blocks]
    prose = "\n".join(block.text for block in blocks)
    code = [span.text for block in blocks for span in block.spans if span.kind is SpanKind.CODE]
    return prose, code + re.findall(r"\b[A-Z]{2,}\b", prose)


def _numbers_in(text: str) -> Iterator[int]:
    for found in _NUMBER.finditer(text):
        if found["hex"]:
            yield int(found["hex"], 16)
            continue
        yield (value := int(re.sub("[_']", "", found["digits"])))
        if found["power"] and value <= 10:
            sign, power = found["sign"].strip(), int(found["power"])
            base = {"e": 10, "E": 10, "<<": 2}.get(sign)
            yield (value := value * base**power if base else value**power)
        if found["more"]:
            yield value + int(found["more"])

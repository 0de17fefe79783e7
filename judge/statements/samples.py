"""Take the samples from a statement's sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.statements.lexicon.lexicon import any_word
from judge.statements.markup.document import BlockKind
from judge.statements.sections import SAMPLE_ROLES, Role, Section

_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE = re.compile(r"(\b[^\W\d_]{2,}\b.*?){3}|[。、\uff0c]|[^\W\d_]{2} .*[a-z\d][.:]$")


class Sample(NamedTuple):
    input: bytes
    output: bytes | None


def samples_in(sections: list[Section]) -> list[Sample]:
    found = list(_texts(sections))
    inputs = [text for role, text in found if role is Role.SAMPLE_INPUT]
    outputs: list[bytes | None] = [text for role, text in found if role is Role.SAMPLE_OUTPUT]
    if len(inputs) != len(outputs):  # which belongs to which is not certain
        outputs = [None] * len(inputs)
    samples = (Sample(*pair) for pair in zip(inputs, outputs, strict=True) if pair[0].strip())
    return list(dict.fromkeys(samples))


def _texts(sections: list[Section]) -> Iterator[tuple[Role, bytes]]:
    told = " ".join(b.text for own in sections if own.role is Role.OUTPUT for b in own.blocks)
    waiting: list[Role] = []  # a table has both its heads before its cells
    for section in (section for section in sections if section.role in SAMPLE_ROLES):
        boxes = [block.text for block in section.blocks if block.kind is BlockKind.PREFORMATTED]
        if section.role is Role.SAMPLES:
            waiting = [Role.SAMPLE_INPUT, Role.SAMPLE_OUTPUT] * (len(boxes) // 2)
            waiting *= len(boxes) % 2 == 0
        else:
            waiting = [*(role for role in waiting[-1:] if role is not section.role), section.role]
            if not boxes and (lines := _lines(section)):
                is_output = section.role is Role.SAMPLE_OUTPUT
                boxes = ["\n".join(_before_remarks(lines, told) if is_output else lines)]
        if boxes:
            is_table = len(boxes) >= len(waiting)
            yield from ((role, b"\n") for role in waiting[:-1] if not is_table)
            roles, waiting = waiting if is_table else waiting[-1:], []
            yield from zip(roles, map(_as_file, boxes), strict=False)


def _lines(section: Section) -> list[str]:
    """Without the label of a button that copies the sample."""
    button, lines = any_word("copy"), [block.text.rstrip() for block in section.blocks]
    while lines and (not lines[0] or button.fullmatch(lines[0].strip().lower())):
        del lines[0]
    return lines


def _before_remarks(lines: list[str], told: str) -> Iterator[str]:
    """Copied text does not show where an output ends and its explanation begins."""
    kinds, is_after_gap = _kinds(lines[0]), False
    for line in lines:
        words = _WORD.findall(line)
        is_told = bool(words) and " ".join(words[:2]) in told
        is_prose = _SENTENCE.search(line[:200]) and not _SENTENCE.search(lines[0][:200])
        if not is_told and (is_prose or (is_after_gap and not _kinds(line) <= kinds)):
            return
        kinds, is_after_gap = kinds | _kinds(line), not line
        yield line


def _kinds(line: str) -> set[str]:
    return {"letter" for sign in line if sign.isalpha()}


def _as_file(text: str) -> bytes:
    lines = text.replace("\xa0", " ").strip("\n").rstrip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines).encode(errors="replace")

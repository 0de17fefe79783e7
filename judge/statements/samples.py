"""Take the samples from a statement's sections."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from judge.statements.lexicon.lexicon import any_word
from judge.statements.markup.copied import starts_a_remark
from judge.statements.markup.document import BlockKind
from judge.statements.sections import SAMPLE_ROLES, Role, Section

_SENTENCE = re.compile(r"(\b[^\W\d_]{2,}\b.*?){3}|[\u3001-\u9fff]|[^\W\d_]{2} .*[a-z\d][.:]$")
# A box may only say where a large sample is to be found.
_ELSEWHERE = re.compile(r"\A.{0,80}(\w\.in\b|[\u4e00-\u9fff]{4})")


class Sample(NamedTuple):
    input: bytes
    output: bytes | None


def samples_in(sections: list[Section], *, is_copied: bool) -> list[Sample]:
    told = " ".join(b.text for own in sections if own.role is Role.OUTPUT for b in own.blocks)
    found = list(_texts(sections, told, is_copied))
    if any(is_boxed for *_, is_boxed in found):  # a translation may repeat the headings
        found = [own for own in found if own[2] or not _is_prose(own[1], told)]
    inputs = [_as_file(text) for role, text, _ in found if role is Role.SAMPLE_INPUT]
    answers = [(text, is_boxed) for role, text, is_boxed in found if role is Role.SAMPLE_OUTPUT]
    # An empty output that is copied leaves only its explanation.
    are_prose = all(_is_prose(text, told) for text, _ in answers)
    outputs = [
        _as_file(text) if is_boxed or are_prose or not _is_prose(text, told) else None
        for text, is_boxed in answers
    ]
    is_open_ended = answers and not answers[-1][1] and sections[-1].role is Role.SAMPLE_OUTPUT
    if is_open_ended and _has_foreign_line(answers[-1][0], [own[1] for own in found[:-1]], told):
        outputs[-1] = None
    if len(inputs) != len(outputs):  # which belongs to which is not certain
        outputs = [None] * len(inputs)
    samples = (Sample(*pair) for pair in zip(inputs, outputs, strict=True) if pair[0].strip())
    return [own for own in dict.fromkeys(samples) if not _ELSEWHERE.search(own.input.decode())]


def _is_prose(text: str, told: str) -> bool:
    """Its first line is a sentence, and none that the Output section asks for."""
    line = text.strip().partition("\n")[0].strip()[:200]
    return bool(_SENTENCE.search(line)) and line not in told


def _has_foreign_line(answer: str, other_samples: list[str], told: str) -> bool:
    """Nothing shows where the last answer ends and the rest of a copied page begins."""
    first, *later = answer.strip().split("\n")
    known = set("".join([first, *other_samples]))
    unasked = (line for line in later if line.strip() not in told)
    return any(sign.isalpha() and sign not in known for line in unasked for sign in line)


def _texts(sections: list[Section], told: str, is_copied: bool) -> Iterator[tuple[Role, str, bool]]:
    """Each with whether it stood in a box of its own."""
    waiting: list[Role] = []  # a table has both its heads before its cells
    for section in (section for section in sections if section.role in SAMPLE_ROLES):
        boxes = [block.text for block in section.blocks if block.kind is BlockKind.PREFORMATTED]
        if section.role is Role.SAMPLES:
            roles = [Role.SAMPLE_INPUT, Role.SAMPLE_OUTPUT] * (len(boxes) // 2)
            yield from (
                (*pair, True) for pair in zip(roles, boxes, strict=False) if len(boxes) % 2 == 0
            )
            continue
        waiting = [*(role for role in waiting[-1:] if role is not section.role), section.role]
        lines = [] if boxes else _lines(section)
        if lines and section.role is Role.SAMPLE_OUTPUT:
            lines = list(_before_remarks(lines, told, is_copied))
        if texts := boxes or ["\n".join(lines)] * bool(lines):
            texts = [""] * (len(waiting) - len(texts)) + texts
            yield from ((*pair, bool(boxes)) for pair in zip(waiting, texts, strict=False))
            waiting = []


def _lines(section: Section) -> list[str]:
    """Without the label of a button that copies the sample."""
    button, lines = any_word("copy"), [block.text for block in section.blocks]
    labels = takewhile(lambda line: not line or button.fullmatch(line), map(_bare, lines))
    return lines[len(list(labels)) :]


def _bare(line: str) -> str:
    return line.strip().lower()


def _before_remarks(lines: list[str], told: str, is_copied: bool) -> Iterator[str]:
    """Copied text does not show where an output ends and its explanation begins."""
    footer = any_word("footer")
    has_letters, is_after_gap, is_prose = False, False, _is_prose(lines[0], "")
    for at, line in enumerate(lines):
        has_new_letters = (
            not has_letters and any(map(str.isalpha, line)) and line.strip() not in told
        )
        if at and (footer.search(line.lower()) or (is_copied and starts_a_remark(lines, at))):
            return
        if at and ((_is_prose(line, told) and not is_prose) or (is_after_gap and has_new_letters)):
            return
        has_letters, is_after_gap = has_letters or any(map(str.isalpha, line)), not line.strip()
        yield line


def _as_file(text: str) -> bytes:
    lines = text.replace("\xa0", " ").strip("\n").rstrip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines).encode(errors="replace")

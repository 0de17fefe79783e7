"""A statement: its sections, its samples and its limits."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from judge.model.functions import Function
from judge.statements.functions.examples import read_examples
from judge.statements.lexicon.lexicon import any_word, lexicons
from judge.statements.markup.copied import has_copied_formulas, with_single_formulas
from judge.statements.markup.document import Block, BlockKind, line_of
from judge.statements.markup.reader import read_document
from judge.statements.samples import Sample, samples_in
from judge.statements.sections import SAMPLE_ROLES, Role, Section, split_sections

# Of "2000/1000 MS (Java/Others)", the last number is meant.
_AMOUNT = r"[^\d\n]{0,30}\n?[^\d\n]{0,12}?(?:[\d.]+ ?/ ?)?(?P<amount>\d[\d,]{0,9}(?:\.\d+)?) ?"
_SECONDS, _MEGABYTES = (0.05, 600), (1, 65536)  # what is plausible
_MAX_PROSE, _COST_OF_A_BLOCK = 12_000, 25  # in characters, for each kind of section


class Statement(NamedTuple):
    sections: list[Section]
    samples: list[Sample]
    seconds: float | None = None
    memory_mb: float | None = None
    is_cut: bool = False  # it was too long to be read whole
    function: Function | None = None  # if its examples are calls


NO_STATEMENT = Statement([], [])


def read_statement(page: str) -> Statement:
    document = read_document(page)
    if examples := read_examples(document.blocks):
        kept = list(_within_budget(examples.sections))
        is_cut = kept != examples.sections or (document.is_cut and not kept[-1].blocks)
        return Statement(kept, examples.samples, is_cut=is_cut, function=examples.function)
    sections = split_sections(document.blocks)
    is_copied = has_copied_formulas("\n".join(block.text for block in _lines(document.blocks)))
    samples = samples_in(sections, is_copied=is_copied)
    if document.is_cut and sections and sections[-1].role in SAMPLE_ROLES:
        del samples[-1:]
    # A page's header may stand beside the text, and so come after it.
    told = (Role.INPUT, Role.OUTPUT)
    apart = {id(block) for own in sections if own.role in told for block in own.blocks}
    lines = (block.text.strip() for block in document.blocks if id(block) not in apart)
    text = unicodedata.normalize("NFKC", "\n".join(line for line in lines if 0 < len(line) < 200))
    seconds = _limit(text.lower(), "time_limit", _SECONDS)
    memory_mb = _limit(text.lower(), "memory_limit", _MEGABYTES)
    sections = list(map(_with_single_formulas, sections)) if is_copied else sections
    kept = list(_within_budget(sections))
    return Statement(kept, samples, seconds, memory_mb, document.is_cut or kept != sections)


def _within_budget(sections: list[Section]) -> Iterator[Section]:
    """Prose takes far longer to read than markup does."""
    rooms = dict.fromkeys(Role, _MAX_PROSE)
    for section in sections:
        if section.role not in (*SAMPLE_ROLES, Role.OTHER):
            costs = [0, *accumulate(len(own.text) + _COST_OF_A_BLOCK for own in section.blocks)]
            kept = bisect(costs, rooms[section.role]) - 1
            rooms[section.role] -= costs[kept]
            section = section._replace(blocks=section.blocks[:kept])
        yield section


def _lines(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.kind is BlockKind.LINE]


def _with_single_formulas(section: Section) -> Section:
    if section.role in SAMPLE_ROLES or _lines(section.blocks) != section.blocks:
        return section
    lines = with_single_formulas([block.text for block in section.blocks])
    return section._replace(blocks=list(map(line_of, lines)))


def _limit(text: str, label: str, plausible: tuple[float, float]) -> float | None:
    units = {name: size for own in lexicons() for name, size in own.units[label].items()}
    names = "|".join(sorted(units, key=len, reverse=True))
    pattern = rf"(?:{any_word(label).pattern}){_AMOUNT}(?P<unit>{names})(?![a-z])"
    for found in re.finditer(pattern, text):
        limit = float(found["amount"].replace(",", "")) * units[found["unit"]]
        if plausible[0] <= limit <= plausible[1]:
            return limit
    return None

"""Divide a document at its headings."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from judge.statements.lexicon.lexicon import any_word, lexicons
from judge.statements.markup.document import Block, BlockKind, Span, SpanKind


class Role(Enum):
    """The values are the keys of a lexicon's [headings]."""

    STORY = "story"
    INPUT = "input"
    OUTPUT = "output"
    CONSTRAINTS = "constraints"
    SUBTASKS = "subtasks"
    SAMPLES = "samples"
    SAMPLE_INPUT = "sample_input"
    SAMPLE_OUTPUT = "sample_output"
    NOTES = "notes"
    OTHER = "other"  # it says nothing of the input, as the author's name or an editorial


SAMPLE_ROLES = Role.SAMPLES, Role.SAMPLE_INPUT, Role.SAMPLE_OUTPUT
_IN_A_SAMPLE = {Role.INPUT: Role.SAMPLE_INPUT, Role.OUTPUT: Role.SAMPLE_OUTPUT}
_MAX_HEADING = 50
_TITLE_END = re.compile(r"[^:\uff1a】]{1,30}[:\uff1a】]")
_DECORATION = re.compile(r"^(\d+\.|\w、)|[\W\d_]")


class Section(NamedTuple):
    role: Role
    blocks: list[Block]
    languages: frozenset[str] = frozenset()  # in which its heading is one


def split_sections(blocks: list[Block]) -> list[Section]:
    sections = [Section(Role.STORY, [])]
    for block in _without_stream_names(blocks):
        if heading := _heading(block):
            if heading.role in _IN_A_SAMPLE and _heads_a_sample(heading, sections):
                heading = heading._replace(role=_IN_A_SAMPLE[heading.role])
            sections.append(heading)
        elif block.kind is not BlockKind.HEADING:
            sections[-1].blocks.append(block)
        elif sections[-1].role in (Role.STORY, Role.INPUT, Role.CONSTRAINTS, Role.SUBTASKS):
            sections[-1].blocks.append(block)  # it divides that section
        else:
            sections.append(Section(Role.NOTES, [block]))
    return _in_one_language([section for section in sections if _is_kept(section)])


def _is_kept(section: Section) -> bool:
    return section.role in SAMPLE_ROLES or any(block.text.strip() for block in section.blocks)


def _without_stream_names(blocks: list[Block]) -> Iterator[Block]:
    """A page's header may say "input", and then "standard input"."""
    stream, skipped = any_word("stream"), set()
    filled = [at for at, block in enumerate(blocks) if block.text.strip()]
    for at, following in zip(filled, [*filled[1:], filled[-1]] if filled else (), strict=True):
        own, after = (blocks[each].text.strip().lower()[:_MAX_HEADING] for each in (at, following))
        if stream.fullmatch(after) and _titled(own):
            skipped |= {at, following}
        elif stream.fullmatch(own.partition(":")[2].strip()):
            skipped.add(at)
    return (block for at, block in enumerate(blocks) if at not in skipped)


def _heading(block: Block) -> Section | None:
    """A heading may have its section's first words on its own line, after a colon."""
    if block.kind in (BlockKind.PREFORMATTED, BlockKind.TABLE_ROW):
        return None
    if len(block.text) <= _MAX_HEADING and (whole := _titled(block.text)):
        return whole
    first = block.spans[0].text
    if (title := _TITLE_END.match(first)) and (section := _titled(title[0])):
        rest = Span(SpanKind.TEXT, first[title.end() :].lstrip()), *block.spans[1:]
        is_a_remark = section.role in (Role.NOTES, Role.OTHER, Role.STORY, Role.SUBTASKS)
        return None if is_a_remark else section._replace(blocks=[block._replace(spans=rest)])
    return None


def _titled(text: str) -> Section | None:
    text = unicodedata.normalize("NFKC", text).strip().lower()
    # A sample's line may have the word "input" among its numbers.
    if not (title := _DECORATION.sub("", text)) or len(re.findall(r"\d+", text)) > 2:
        return None
    found = [
        (Role(role), lexicon.name)
        for lexicon in lexicons()
        for role, pattern in lexicon.headings.items()
        if pattern.fullmatch(title)
    ]
    return Section(found[0][0], [], frozenset(name for _, name in found)) if found else None


def _heads_a_sample(heading: Section, before: list[Section]) -> bool:
    """The samples' own headings may be just "Input" and "Output" again."""
    for section in reversed(before):
        if section.languages and not section.languages & heading.languages:
            continue
        if section.role is Role.SAMPLES:
            return True
        if section.role is heading.role and any(_is_prose(block) for block in section.blocks):
            return any(each.role is Role.OUTPUT for each in before)
    return False


def _is_prose(block: Block) -> bool:
    return bool(block.text.strip())


def _in_one_language(sections: list[Section]) -> list[Section]:
    """Of a page that has its statement in two."""
    inputs = [section.languages for section in sections if section.role is Role.INPUT]
    names = [own.name for own in lexicons() if any(own.name in each for each in inputs)]
    if not names or all(names[0] in each for each in inputs):
        return sections
    kept, is_own = [], True
    for section in sections:
        is_own = names[0] in section.languages if section.languages else is_own
        kept += [section] * is_own
    return kept

"""Begin a function problem's spec, and add what only such statements say."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.model.functions import Base, Function
from judge.spec.errors import IllegalInput, SpecError
from judge.statements import observations
from judge.statements.draft import Draft
from judge.statements.facts.reader import add_facts
from judge.statements.format.outline import Unreadable
from judge.statements.functions.arguments import calls_of
from judge.statements.functions.layout import ArgumentLayout
from judge.statements.functions.lengths import Lengths
from judge.statements.functions.references import References
from judge.statements.functions.text import marked_lines, with_references
from judge.statements.lexicon.lexicon import any_word
from judge.statements.sections import Role, Section
from judge.statements.sentences import sentences_of
from judge.statements.statement import Statement


def function_drafts(
    statement: Statement, samples: Sequence[bytes], function: Function
) -> Iterator[Draft]:
    """With their facts. In the second, no two lengths are taken for one."""
    told = (own for own in statement.sections if own.role in (Role.STORY, Role.CONSTRAINTS))
    sections = [(own.role, list(marked_lines(own.blocks))) for own in told]
    text = "\n".join(line for _, lines in sections for line in lines)
    try:
        calls = calls_of(function, samples, text)
    except Unreadable:
        return
    arguments = [argument for call in calls for argument in call.arguments]
    sections = [
        (
            role,
            [
                with_references(own, arguments, text) if role is Role.CONSTRAINTS else own
                for own in lines
            ],
        )
        for role, lines in sections
    ]
    constraints = [line for role, lines in sections if role is Role.CONSTRAINTS for line in lines]
    for lengths in (Lengths(constraints), Lengths([])):
        layout = ArgumentLayout(calls, lengths, text)
        references = References(layout, lengths)
        blocks = [
            Section(role, list(filter(None, map(references.block, own)))) for role, own in sections
        ]
        with suppress(SpecError, IllegalInput):
            draft = Draft(layout.layout, samples)
            if sentences := sentences_of(statement._replace(sections=blocks)):
                add_facts(draft, sentences, ())
            else:
                observations.add_domains(draft)
            _add_implied(draft, layout, text)
            yield draft


def _add_implied(draft: Draft, layout: ArgumentLayout, text: str) -> None:
    for name in layout.even_strings:
        is_said = any(f"|{name}| = " in rule or f" = |{name}|" in rule for rule in draft.rules)
        if not (is_said or draft.add(f"|{name}[i]| = |{name}[1]|")):
            draft.quote(f"the strings of {name} have one length")
    trees = [own.name for own in layout.arguments.values() if own.base is Base.TREE]
    for line in (line for line in text.split("\n") if any_word("search_tree").search(line.lower())):
        for name in trees:
            any(draft.add(f"{name} is {order}", source=line) for order in ("increasing", "sorted"))
    for line in (
        line for line in text.split("\n") if trees and any_word("tree_shape").search(line.lower())
    ):
        draft.quote(line.replace("`", ""))
    for found in filter(
        None, (re.fullmatch(r"(\w+) in (\w+)", rule) for rule in list(draft.rules))
    ):
        member, among = (draft.fields(name)[0] for name in found.groups())
        if member.high == math.inf and among.high - among.low < math.inf:
            draft.add(f"{among.low} <= {member.name} <= {among.high}")
    # JSON allows an empty list and an empty string, but few problems do.
    for name in dict.fromkeys(own.name for own in draft.spec.fields if own.is_hidden and own.name):
        if draft.fields(name)[0].low < 1 and not _may_be_zero(draft, name):
            draft.add(f"1 <= {name}")


def _may_be_zero(draft: Draft, name: str) -> bool:
    return any(re.match(rf"0 <= (\S+, )*{re.escape(name)}(?![\w|])", rule) for rule in draft.rules)

"""Begin a function problem's spec, and read its statement's facts into that."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.model.functions import Function
from judge.spec.errors import IllegalInput, SpecError
from judge.statements import observations
from judge.statements.draft import Draft
from judge.statements.facts.reader import add_facts
from judge.statements.format.outline import Unreadable
from judge.statements.functions.arguments import calls_of
from judge.statements.functions.implied import add_implied
from judge.statements.functions.layout import ArgumentLayout
from judge.statements.functions.lengths import Lengths, told_lengths
from judge.statements.functions.references import References
from judge.statements.functions.text import marked_lines, with_references
from judge.statements.sections import Role, Section
from judge.statements.sentences import sentences_of
from judge.statements.statement import Statement


def function_drafts(
    statement: Statement, samples: Sequence[bytes], function: Function
) -> Iterator[Draft]:
    """In the second, no two lengths are taken for one."""
    story, constraints = (
        list(
            marked_lines([b for own in statement.sections if own.role is role for b in own.blocks])
        )
        for role in (Role.STORY, Role.CONSTRAINTS)
    )
    text = "\n".join([*story, *constraints])
    try:
        calls = calls_of(function, samples, text)
    except Unreadable:
        return
    arguments = [argument for call in calls for argument in call.arguments]
    constraints = [with_references(line, arguments, text) for line in constraints]
    told = list(told_lengths(arguments, story, constraints))
    for lengths in (Lengths([*told, *constraints]), Lengths([])):
        layout = ArgumentLayout(calls, lengths, text)
        references = References(layout, lengths)
        sections = [
            Section(role, list(filter(None, map(references.block, lines))))
            for role, lines in ((Role.STORY, story), (Role.CONSTRAINTS, constraints))
        ]
        with suppress(SpecError, IllegalInput):
            draft = Draft(layout.layout, samples)
            if sentences := sentences_of(statement._replace(sections=sections)):
                add_facts(draft, sentences, ())
            else:
                observations.add_domains(draft)
            add_implied(draft, layout, story, constraints)
            yield draft

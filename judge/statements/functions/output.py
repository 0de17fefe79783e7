"""Read the rules for a function's answer: a tolerance, any order, or several answers."""

import re
from collections.abc import Sequence

from judge.model.checking import Checking, Comparison, FixedPart, Mode, Setting
from judge.statements.output.tolerance import tolerance_of
from judge.statements.sections import Role
from judge.statements.sentences import Sentence, sentences_of
from judge.statements.statement import Statement

_SITES_TOLERANCE = 1e-5
_STRING = re.compile(rb'"(?:\\.|[^"\\])*"')
_ITEM, _LIST = re.compile(r"-?\w+"), re.compile(r"\[\[.*?\]\]|\[.*?\]")


def read_answer_rules(statement: Statement) -> Checking:
    sentences = sentences_of(statement)
    comparison, stated = Comparison(), dict[Setting, str]()
    answers = (_STRING.sub(b"", answer or b"") for _, answer in statement.samples)
    if tolerance := tolerance_of(sentences):
        comparison = comparison._replace(tolerance=tolerance.value, error_kind=tolerance.kind)
        stated[Setting.TOLERANCE] = tolerance.sentence.text
    elif any(b"." in answer for answer in answers):
        comparison, stated[Setting.TOLERANCE] = comparison._replace(tolerance=_SITES_TOLERANCE), ""
    story = [own for own in sentences if own.role is not Role.NOTES]
    notes = [own for own in sentences if own.role is Role.NOTES and own.has_word("also_right")]
    in_any_order = _first_with(story, "returns_any_order")
    if not (in_any_order or _first_with(story, "names_an_order")):
        has_lists = all(answer.startswith(b"[") for _, answer in statement.samples if answer)
        in_any_order = _first_with(story, "returns_all") if has_lists else None
    if in_any_order and not _has_other_items(statement):
        notes = []
    if statement.function and statement.function.is_design:
        notes += filter(None, [_first_with(story, "returns_random")])
    if sentence := _first_with(story, "returns_any") or next(iter(notes), None):
        comparison = comparison._replace(fixed_part=FixedPart())
    elif sentence := in_any_order:
        comparison = comparison._replace(
            mode=Mode.UNORDERED_LINES,
            fixed_part=FixedPart(),
            sorts_each_line=bool(_first_with(story, "returns_sets")),
        )
    stated |= {Setting.COMPARE: sentence.text} if sentence else {}
    return Checking(comparison, stated=tuple(stated.items()))


def _has_other_items(statement: Statement) -> bool:
    """Whether an answer that the notes allow is more than an example's in another order."""
    known = [sorted(_ITEM.findall(answer.decode())) for _, answer in statement.samples if answer]
    notes = (
        block.text for own in statement.sections if own.role is Role.NOTES for block in own.blocks
    )
    return any(
        sorted(_ITEM.findall(own)) not in known for note in notes for own in _LIST.findall(note)
    )


def _first_with(sentences: Sequence[Sentence], word: str) -> Sentence | None:
    return next((sentence for sentence in sentences if sentence.has_word(word)), None)

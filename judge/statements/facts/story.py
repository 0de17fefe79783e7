"""Tell which sentences bind every input, and what the others may still promise."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from judge.statements.draft import Draft
from judge.statements.formulas.tree import Number
from judge.statements.sections import Role
from judge.statements.sentences import Sentence


class Scope(Enum):
    INPUT = auto()  # it holds of every input
    SUBTASK = auto()  # of some inputs
    STORY = auto()  # it may be about something else


def with_scopes(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Scope]]:
    """A sentence such as "For 30% of the data:" sets the scope of those below it."""
    marked: tuple[Sentence, Scope] | None = None
    for sentence in sentences:
        if scope := _marked_scope(sentence):
            marked = sentence, scope
        if marked and (marked[0].role is not sentence.role or not _reaches(marked[0], sentence)):
            marked = None
        if sentence.is_in_table and sentence.role is not Role.INPUT:
            yield sentence, Scope.STORY if sentence.role is Role.STORY else Scope.SUBTASK
        elif marked:
            yield sentence, marked[1]
        elif sentence.role is Role.SUBTASKS:
            yield sentence, Scope.SUBTASK
        elif sentence.role in (Role.INPUT, Role.CONSTRAINTS) or _is_a_guarantee(sentence):
            yield sentence, Scope.INPUT
        else:
            yield sentence, Scope.STORY


def _reaches(heading: Sentence, sentence: Sentence) -> bool:
    return sentence.block == heading.block or heading.text.endswith(":")


def _marked_scope(sentence: Sentence) -> Scope | None:
    for phrase in sentence.phrases:
        if phrase.kind == "all_data" or phrase.value("share") == Number("100"):
            return Scope.INPUT
        if phrase.kind == "share" or (phrase.kind == "subtask" and not phrase.span.start):
            return Scope.SUBTASK
    is_listed = sentence.role in (Role.CONSTRAINTS, Role.NOTES) and sentence.has_phrase("subtask")
    return Scope.SUBTASK if is_listed else None


def _is_a_guarantee(sentence: Sentence) -> bool:
    if not sentence.has_phrase("guarantee") or sentence.has_phrase("remark"):
        return False
    if sentence.role is Role.NOTES and sentence.has_word("example"):
        return False
    return sentence.has_word("told_guarantee") and not sentence.has_word("follows")


def is_a_plain_fact(sentence: Sentence) -> bool:
    return sentence.role is Role.STORY and not sentence.has_word("hedge")


def add_story_guesses(draft: Draft, story: Sequence[Sentence]) -> None:
    """A word of the story may be about a list that it does not name, unless a sample refutes it."""
    story = [own for own in story if own.role is Role.STORY and not own.has_phrase("permission")]
    plain = list(filter(is_a_plain_fact, story))
    scopes = (
        own for own in draft.spec.scopes if own.parent and not own.is_tests and not own.is_kind
    )
    rows = [[field.name for field in scope.fields if not field.is_hidden] for scope in scopes]

    def lacks(*words: str) -> bool:
        return not any(word in rule for rule in draft.rules for word in words)

    if lacks("permutation", "distinct") and any(own.has_word("told_permutation") for own in story):
        for name in (row[0] for row in rows if len(row) == 1):
            draft.guess(f"{name} is a permutation")
    if any(own.has_word("told_distinct") for own in plain):
        for row in filter(None, rows):
            if lacks("permutation", "distinct", "graph", "tree", "creasing"):
                options = [f"{row[0]} is distinct", f"({', '.join(row[:2])}) are distinct"]
                any(draft.guess(rule) for rule in options[: len(row)])
    for sentence in plain:
        if sentence.has_word("told_promise") and lacks("creasing", "sorted", "no three"):
            draft.quote(sentence.text)


def add_told_lengths(draft: Draft, sentences: Sequence[Sentence]) -> None:
    """A gloss such as "n, the length of the string" holds if the samples bear it out."""
    sizes = [own for own in draft.layout.declarations if not own.depth and own.sentence >= 0]
    # Several samples of several lengths leave no doubt, whatever the gloss calls it.
    sizes = [
        own
        for own in sizes
        if sentences[own.sentence].has_word("size") or len(set(draft.seen(own.name))) > 2
    ]
    sizes.sort(key=lambda own: draft.fields(own.name)[0].is_size)
    for field in (own for own in draft.spec.fields if own.length and own.length.high == math.inf):
        for size in sizes if draft.tokens else ():
            if draft.add(f"|{field.name}| = {size.name}", source=sentences[size.sentence].text):
                break

"""Follow what a sentence is about, from one phrase to the next."""

import math
from collections.abc import Callable, Iterator

from judge.statements.facts.context import Context
from judge.statements.format.declarations import Values
from judge.statements.formulas.tree import (
    Chain,
    Node,
    Operation,
    Reference,
    Symbol,
    Unparsed,
    is_constant,
    symbols_in,
)
from judge.statements.phrases import GLOSSED, LINE_KINDS, UNREAD, Phrase
from judge.statements.sections import Role

_SKIPPED = {"filler", "overall", "resume", "guarantee"}


def with_subjects(context: Context) -> Iterator[Phrase]:
    """Each phrase of the sentence, and each of their adjectives, once its subject is set."""
    phrases = context.sentence.phrases
    if first := next((own for own in phrases if _is_a_subject(own, context)), None):
        if first.kind not in ("items", "each_of", "letters_of", "length", "strings"):
            _set_subject(first, context, is_added=False)  # its adjectives may come before it
    before = ""
    for phrase in phrases:
        if _is_a_subject(phrase, context):
            is_added = before == phrase.kind and phrase.kind in ("names", "sum", "length")
            if phrase.kind != "names" or before != "values":
                _set_subject(phrase, context, is_added=is_added)
        elif phrase.kind == "relation" and not first and not phrase.is_in_gloss:
            context.set_subjects(_bounded_by(phrase.nodes()[0]))
        elif phrase.kind in (UNREAD, GLOSSED) and not phrase.is_in_gloss:
            context.set_subjects([Unparsed()])
        yield phrase
        yield from phrase.within("traits", "unit")
        is_a_joint = (
            phrase.kind in _SKIPPED and len(phrase.text) < 5 and phrase.text not in ("is", "are")
        )
        before = before if is_a_joint and before != "values" else phrase.kind


def _bounded_by(node: Node) -> list[Node]:
    terms = node.terms if isinstance(node, Chain) else ()
    return [
        item
        for term in terms[: 1 + (len(terms) > 2 or is_constant(terms[0][0]))]
        for item in term
        if not is_constant(item)
    ]


def _declared(phrase: Phrase, context: Context) -> Values | None:
    values = (own for line in context.lines for own in line.values)
    return next((own for own in values if own.phrase is phrase), None)


def _is_a_subject(phrase: Phrase, context: Context) -> bool:
    if phrase.kind in ("values", "permutation"):
        return bool(_declared(phrase, context) or _names_after(phrase, context))
    if phrase.kind == "names":
        return not phrase.is_in_gloss and not all(map(context.is_an_index, phrase.nodes()))
    if phrase.kind in ("occurs", "letter_count", "starts_with", "ends_with"):
        return phrase.has("of")
    return phrase.kind in _SUBJECTS and not phrase.is_in_gloss


def _names_after(phrase: Phrase, context: Context) -> list[Node]:
    phrases = context.sentence.phrases
    following = phrases[phrases.index(phrase) + 1 :][:1]
    return [node for own in following if own.kind == "names" for node in own.nodes()]


def _set_subject(phrase: Phrase, context: Context, *, is_added: bool) -> None:
    before = context.subjects * is_added
    if phrase.kind in ("values", "permutation"):
        values = _declared(phrase, context)
        context.set_subjects(values.names if values else _names_after(phrase, context))
        context.are_together |= phrase.has("pair") and phrase.value("count") is not None
        context.are_counted = bool(values and values.size and not phrase.has("pair"))
        context.are_together &= not context.are_counted
    elif phrase.has("of") or phrase.kind == "names":
        context.set_subjects(phrase.nodes("of" if phrase.has("of") else ""))
    if phrase.kind in _SUBJECTS:
        _SUBJECTS[phrase.kind](phrase, context)
    context.subjects = [*before, *context.subjects]


def _set_names(context: Context, names: list[str]) -> None:
    context.set_subjects([Reference(name) for name in names] or [Unparsed()])


def _strings(phrase: Phrase, context: Context) -> None:
    if phrase.has("of"):
        return
    names = [name for name in context.draft.layout.names if name in context.strings]
    current = [name for name in context.names if name in context.strings]
    is_of_all = phrase.kind == "sum" or phrase.skeleton.lexicon.word("several_strings").search(
        phrase.text
    )
    nearest = context.nearest(names) or context.nearest(context.draft.layout.names[-1:])
    _set_names(
        context,
        current
        if phrase.kind == "length" and current and not is_of_all
        else names
        if is_of_all and names
        else nearest,
    )


def _length(phrase: Phrase, context: Context) -> None:
    _strings(phrase, context)
    context.strings.update(name for name in context.names if context.may_be_a_string(name))
    context.set_subjects(context.measures)


def _letter_at(phrase: Phrase, context: Context) -> None:
    """As in "the third letter of s"."""
    named, place = phrase.nodes("of"), phrase.value("place")
    symbol = named[0] if named else None
    if isinstance(symbol, Symbol) and place:
        context.subjects = [Symbol(symbol.name, (*symbol.subscripts, place))]
        if context.is_an_index(place) and place not in symbol.subscripts:
            context.set_subjects([symbol])
            context.are_letters = True


def _letters(phrase: Phrase, context: Context) -> None:
    _strings(phrase, context)
    context.are_letters = True


def _sum(phrase: Phrase, context: Context) -> None:
    _strings(phrase, context)
    layout, terms = context.draft.layout, context.measures
    is_overall = context.sentence.has_phrase("overall", "tests") and bool(layout.tests)
    depths = [layout.declaration(name).depth for name in context.names] or [0] * len(terms)
    totals = []
    for term, depth in zip(terms, depths, strict=False):
        for _ in range(depth + 1 if is_overall else min(depth, 1)):
            term = Operation("sum", (term,))
        totals.append(term)
    if not is_overall and layout.tests and len(totals) == 1 and not any(depths):
        totals = [Operation("sum", (terms[0],))]
    is_each = phrase.has("each") or not totals[1:]
    context.set_subjects(totals if is_each else [Operation("+", tuple(totals))])


def _items(phrase: Phrase, context: Context) -> None:
    """As in "all the numbers"."""
    layout = context.draft.layout
    numbers = [name for name in layout.names if name not in context.strings]
    fields = (context.draft.fields(name)[0] for name in numbers)
    unbounded = [field.name for field in fields if field.high == math.inf]
    if unbounded and context.sentence.has_phrase("between", "at_most", "less_than"):
        told = [n for n in unbounded if layout.declaration(n).sentence <= context.sentence.number]
        if not context.sentence.has_phrase(*LINE_KINDS) and told:
            return _set_names(context, told)
    if context.sentence.role is Role.INPUT and (context.lists or context.names[1:]):
        return None
    lists = [name for name in numbers if layout.declaration(name).depth]
    is_possessed = context.lists and phrase.span.start > 0
    return _set_names(context, context.lists if is_possessed else context.nearest(lists or numbers))


def _all_values(phrase: Phrase, context: Context) -> None:
    _set_names(
        context, [name for name in context.draft.layout.names if name not in context.strings]
    )


def _test_count(phrase: Phrase, context: Context) -> None:
    _set_names(context, [name for name in [context.draft.layout.tests] if name])


def _noun(phrase: Phrase, context: Context) -> None:
    """As in "all the heights": the one list whose line has that word."""
    stem = phrase.tokens("noun_word")[0].text.lower().removesuffix("s").removesuffix("ie")
    layout = context.draft.layout
    for line in reversed(context.lines):
        names = [n for own in line.names for n in _field_names(own, context)]
        lists = [name for name in names if layout.declaration(name).depth]
        is_before = line.sentence < context.sentence.number
        if is_before and lists and any(word.startswith(stem) for word in line.words):
            _set_names(context, lists if len(lists) == 1 or stem in ("point", "pair") else [])
            context.are_together = True
            return
    _set_names(context, [])


def _field_names(node: Node, context: Context) -> list[str]:
    return [name for symbol in symbols_in(node) for name in context.names_of(symbol)]


def _keep(phrase: Phrase, context: Context) -> None:
    pass


_SUBJECTS: dict[str, Callable[[Phrase, Context], None]] = {
    "strings": _strings,
    "length": _length,
    "letters_of": _letters,
    "letter_at": _letter_at,
    "sum": _sum,
    "items": _items,
    "all_values": _all_values,
    "test_count": _test_count,
    "noun": _noun,
    "each_of": _keep,
}

"""Follow what a sentence is about, from one phrase to the next."""

import math
from collections.abc import Callable, Iterator

from judge.statements.facts.context import Context
from judge.statements.format.lines import Values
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

# These take their meaning from the subject before them.
_REFERRING = {"items", "each_of", "letters_of", "length", "strings", "some"}
_LISTED = {"names", "sum", "length"}  # "and" may join several of these
_MAY_NAME_ITS_SUBJECT = {"occurs", "letter_count", "starts_with", "ends_with"}


def with_subjects(context: Context) -> Iterator[Phrase]:
    """Each phrase of the sentence, and each of their adjectives, once its subject is set."""
    phrases = context.sentence.phrases
    first = next((own for own in phrases if _is_a_subject(own, context)), None)
    if first and first.kind not in _REFERRING:
        _set_subject(first, context, is_added=False)  # its adjectives may come before it
    before = ""
    for phrase in phrases:
        if _is_a_subject(phrase, context):
            if phrase.kind != "names" or before != "values":
                _set_subject(phrase, context, is_added=before == phrase.kind in _LISTED)
        elif phrase.kind == "relation" and not first and not phrase.is_in_gloss:
            context.set_subjects(_bounded_by(phrase.nodes()[0]))
        elif phrase.kind in (UNREAD, GLOSSED) and not phrase.is_in_gloss:
            context.set_subjects([Unparsed()])
        yield phrase
        yield from phrase.within("traits", "unit")
        is_a_joint = phrase.skeleton.lexicon.word("and").fullmatch(phrase.text)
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
    if _declared(phrase, context):
        return True
    if phrase.kind in ("values", "permutation"):
        return bool(_names_after(phrase, context)) and not phrase.is_in_gloss
    if phrase.kind == "names":
        return not phrase.is_in_gloss and not all(map(context.is_an_index, phrase.nodes()))
    if phrase.kind in _MAY_NAME_ITS_SUBJECT:
        return phrase.has("of")
    return phrase.kind in _SUBJECTS and not phrase.is_in_gloss


def _names_after(phrase: Phrase, context: Context) -> list[Node]:
    phrases = context.sentence.phrases
    following = phrases[phrases.index(phrase) + 1 :][:1]
    return [node for own in following if own.kind == "names" for node in own.nodes()]


def _set_subject(phrase: Phrase, context: Context, *, is_added: bool) -> None:
    before = context.subjects * is_added
    values = _declared(phrase, context)
    if values or phrase.kind in ("values", "permutation"):
        context.set_subjects(values.names if values else _names_after(phrase, context))
        context.are_together |= phrase.has("pair") and phrase.value("count") is not None
        context.are_counted = bool(values and values.size and not phrase.has("pair"))
        context.are_together &= not context.are_counted
    elif phrase.has("of") or phrase.kind == "names":
        context.set_subjects(phrase.nodes("of" if phrase.has("of") else ""))
    if phrase.kind in _SUBJECTS and not values:
        _SUBJECTS[phrase.kind](phrase, context)
    context.subjects = [*before, *context.subjects]


def _set_names(context: Context, names: list[str]) -> None:
    context.set_subjects([Reference(name) for name in names] or [Unparsed()])


def _strings(phrase: Phrase, context: Context) -> None:
    if phrase.has("of"):
        return
    names = [name for name in context.draft.layout.names if name in context.strings]
    current = [name for name in context.names if name in context.strings]
    several = phrase.skeleton.lexicon.word("several_strings")
    if phrase.kind == "sum" or several.search(phrase.text):
        chosen = names
    else:
        chosen = current if phrase.kind == "length" and current else context.nearest(names)
    # A string of digits looks like a number in the samples.
    others = [name for name in context.draft.layout.names if context.may_be_a_string(name)]
    _set_names(context, chosen or others[-1:])


def _length(phrase: Phrase, context: Context) -> None:
    _strings(phrase, context)
    single = (name for name in context.names if name not in context.lists)
    context.strings.update(filter(context.may_be_a_string, single))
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
    (_count_of if phrase.has("noun_word") else _strings)(phrase, context)
    layout, terms = context.draft.layout, context.measures
    depths = [layout.declaration(name).depth for name in context.names] or [0] * len(terms)
    is_each = phrase.has("each") or not terms[1:]
    # One value of a test can only be added up over the tests.
    is_overall = context.sentence.has_phrase("overall", "tests") or (is_each and not any(depths))
    is_overall &= bool(layout.tests)
    totals = []
    for term, depth in zip(terms, depths, strict=False):
        for _ in range(depth + 1 if is_overall else min(depth, 1)):
            term = Operation("sum", (term,))
        totals.append(term)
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
    """As in "all the heights": the one list whose line has that word, or the only one."""
    if phrase.nodes() and not context.lines:  # as in "all the pairs (a_i, b_i)"
        context.set_subjects(phrase.nodes())
        return
    words = (token.text.lower() for token in phrase.tokens("noun_word"))
    stem = "".join(words).removesuffix("s").removesuffix("ie")
    layout = context.draft.layout
    options = []
    for line in (own for own in context.lines if own.sentence <= context.sentence.number):
        names = [name for own in line.names for name in _field_names(own, context)]
        if lists := [name for name in names if layout.declaration(name).depth]:
            options.append((any(word.startswith(stem) for word in line.words), lists))
    named = [lists for has_word, lists in options if has_word]
    is_of_points = context.sentence.has_word("point")
    lists = named[-1] if named else options[0][1] if len(options) == 1 and is_of_points else []
    if lists[1:] and is_of_points:
        _set_names(context, _coordinates(lists))
        context.are_together = True
    else:
        _set_names(context, lists if len(lists) == 1 else [])


def _count_of(phrase: Phrase, context: Context) -> None:
    """As in "the total number of monsters": the one size on the first line with that word."""
    word = "".join(token.text.lower() for token in phrase.tokens("noun_word"))
    line = next((line for line in context.lines if word in line.words), None)
    names = [name for node in (line.names if line else ()) for name in _field_names(node, context)]
    sizes = [name for name in names if context.draft.fields(name)[0].is_size]
    _set_names(context, sizes if len(names) == 1 else [])


def _coordinates(row: list[str]) -> list[str]:
    """A point may have a weight on its line too."""
    named = [name for name in row if name.lower() in ("x", "y", "z")]
    return named or (row if len(row) == 2 else [])


def _field_names(node: Node, context: Context) -> list[str]:
    return [name for symbol in symbols_in(node) for name in context.names_of(symbol)]


def _some(phrase: Phrase, context: Context) -> None:
    if not phrase.has("of"):
        _items(phrase, context)
    context.is_existential = True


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
    "some": _some,
    "each_of": _keep,
}

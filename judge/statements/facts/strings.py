"""What words say of strings: how often a letter comes, and where it stands."""

from collections.abc import Iterator
from itertools import pairwise, product

from judge.spec.layout import Field
from judge.statements.facts.context import UNREADABLE, Claim, Context, claim
from judge.statements.facts.lists import limit_of, repeats
from judge.statements.facts.numbers import Predicate
from judge.statements.formulas.tree import Literal, Node, Number
from judge.statements.phrases import Phrase


def texts_of(nodes: list[Node]) -> list[str]:
    return [node.text for node in nodes if isinstance(node, Literal | Number)]


def each_string(field: Field) -> str:
    """What stands before the place of a letter."""
    return field.name + "[i]" * any(not scope.is_tests for scope in field.scope.path[1:])


def _strings(context: Context) -> list[Field]:
    """The subjects, or else the only string."""
    every = [field for field in context.draft.spec.fields if field.alphabet]
    return [field for field in context.fields if field.alphabet] or (every if not every[1:] else [])


def _counts(letters: list[str], limit: str | None, context: Context) -> Iterator[Claim]:
    lists = [own for own in context.fields if own.is_number and own.name in context.lists]
    if limit and lists and all(letter.lstrip("-").isdigit() for letter in letters):
        for field, letter in product(lists, letters):
            each = f"count({field.name} = {letter})"
            yield claim(f"sum({each}) {limit}" if field.scope.lists[1:] else f"{each} {limit}")
        return
    if not limit or not _strings(context) or any(len(letter) > 1 for letter in letters):
        yield UNREADABLE
        return
    for field in _strings(context):
        for letter in letters:
            each = f'count({field.name}, "{letter}")'
            readings = [[f"{each} {limit}"], [f"sum({each}) {limit}"]]
            is_of_each = each_string(field) == field.name or (
                field.name in context.names and context.sentence.phrases[0].kind == "names"
            )
            yield Claim(readings if is_of_each else readings[::-1])


def _letter_count(phrase: Phrase, context: Context) -> Iterator[Claim]:
    yield from _counts(texts_of(phrase.nodes("letters")), limit_of(phrase, context), context)
    counts = [own for own in context.sentence.phrases if own.kind == "letter_count"]
    exact = {
        letter: limit[2:]
        for own in counts
        for letter in texts_of(own.nodes("letters"))
        if (limit := limit_of(own, context) or "").startswith("=")
    }
    for field in _strings(context) if phrase is counts[-1] else ():
        if exact.keys() == set(field.alphabet) and each_string(field) == field.name:
            yield claim(f"|{field.name}| = {' + '.join(exact.values())}")


def _occurs(phrase: Phrase, context: Context) -> Iterator[Claim]:
    if context.literals:
        yield from _counts(context.literals, limit_of(phrase, context), context)
    else:
        yield repeats(phrase, context)


def _at_an_end(phrase: Phrase, context: Context) -> Iterator[Claim]:
    text = "".join(texts_of(phrase.nodes("text")))
    sign = "!=" if phrase.has("not") else "="
    if not _strings(context) or (phrase.has("not") and text[1:]):
        yield UNREADABLE
    for field in _strings(context):
        is_at_end = phrase.kind == "ends_with"
        places = [
            f"|{field.name}|{at + 1 - len(text) or ''}" if is_at_end else at + 1
            for at in range(len(text))
        ]
        pairs = zip(places, text, strict=True)
        yield claim(*(f'{each_string(field)}[{at}] {sign} "{letter}"' for at, letter in pairs))


def _no_leading_zeros(phrase: Phrase, context: Context) -> Iterator[Claim]:
    """No number is ever written with one."""
    for field in (field for field in _strings(context) if "0" in field.alphabet):
        rule = f'{each_string(field)}[1] != "0"'
        yield Claim([[rule], [f"{rule} or |{field.name}| = 1"]])


def _same_length(phrase: Phrase, context: Context) -> Iterator[Claim]:
    names = [name for name in context.names if name in context.strings]
    names = names if names[1:] else [n for n in context.draft.layout.names if n in context.strings]
    rules = [f"|{a}| = |{b}|" for a, b in pairwise(names)]
    lists = [name for name in names if context.draft.layout.declaration(name).depth]
    yield claim(*rules) if not lists or names[1:] else UNREADABLE


def _balanced(phrase: Phrase, context: Context) -> Iterator[Claim]:
    yield claim(*(f"{field.name} is balanced" for field in _strings(context)))


PREDICATES: dict[str, Predicate] = {
    "letter_count": _letter_count,
    "occurs": _occurs,
    "starts_with": _at_an_end,
    "ends_with": _at_an_end,
    "no_leading_zeros": _no_leading_zeros,
    "same_length": _same_length,
    "balanced": _balanced,
}

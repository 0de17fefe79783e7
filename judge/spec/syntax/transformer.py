"""Build a node of the syntax tree for each rule of the grammar, under the rule's name."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lark import Token, Transformer, v_args

from judge.spec.expressions.nodes import (
    And,
    Arithmetic,
    Bars,
    Call,
    Chain,
    Expr,
    If,
    In,
    Name,
    Negative,
    Number,
    Operator,
    Or,
    Sign,
    Text,
    times,
)
from judge.spec.syntax.tree import (
    AlphabetDomain,
    Array,
    BinaryTrees,
    Clause,
    Constraint,
    Decimals,
    End,
    Header,
    Literal,
    Notation,
    Part,
    Property,
    Repetition,
    Row,
    SetDomain,
    Statement,
    Until,
    Value,
)

Values = tuple[Expr, ...]
Subjects = tuple[tuple[str, ...], bool]  # the names, and whether they are in brackets

_MAX_DIGITS = 10_000
# A range, a formula, or half of a quotation.
_NOT_ONE_WORD = re.compile(r"""\w\.\.+\w|^\w+\.\.+$|^\.\.+\w+$|^-?\d+[*^e]\d|^["'].|."$""")


@v_args(inline=True)
class ToTree(Transformer[Token, Any]):
    """Its methods raise ValueError with the cause."""

    def row_line(self, statement: Statement, comment: str = "") -> tuple[Statement, str]:
        return statement, str(comment)

    constraint_line = domain_line = property_line = repetition_line = header_line = row_line

    def header(self, notation: str) -> Header:
        return Header(Notation(str(notation)))

    def repetition(
        self, count: Expr | None, unit: str, until: Until | None, row: Row | None
    ) -> Repetition:
        if count is None:
            example = f"'t {unit}{' until ...' * bool(until)}:'"
            raise ValueError(f"name their number, as in {example}, and add '1 <= t <= 100'")
        return Repetition(count, str(unit), until, row)

    def row(self, *kinds: tuple[Part, ...]) -> Row:
        return Row(kinds)

    def kind(self, *parts: Part | tuple[Part, ...]) -> tuple[Part, ...]:
        return sum((part if isinstance(part, tuple) else (part,) for part in parts), ())

    def value(self, name: str) -> Value:
        return Value(str(name))

    def literal(self, token: Token) -> Literal:
        if not (text := _unquoted(token)).strip():
            raise ValueError("a space cannot be a value")
        return Literal(text)

    def array(self, name: str, count: Expr, until: Until | None) -> Array:
        return Array((Value(str(name)),), count, until)

    def grid(self, name: str, *counts: Expr) -> Array:
        array = Array((Value(str(name)),), counts[-1])
        for count in reversed(counts[:-1]):
            array = Array((array,), count, is_grid=True)
        return array

    def group(self, *children: Any) -> Array | tuple[Part, ...]:
        *parts, count, until = children
        return tuple(parts) if count is None else Array(tuple(parts), count, until)

    def until_end(self, end: str) -> End:
        return End(end.upper())

    def until_sentinel(self, *words: Literal) -> tuple[str, ...]:
        return tuple(word.text for word in words)

    def subjects(self, *children: Any) -> Subjects:
        return children[-1], len(children) > 1

    def names(self, *names: str) -> tuple[str, ...]:
        return tuple(map(str, names))

    def alphabet_domain(self, subjects: Subjects, alphabet: str) -> AlphabetDomain:
        return AlphabetDomain(subjects[0], alphabet[1:-1])

    def set_domain(self, subjects: Subjects, *members: Token) -> SetDomain:
        if not members:
            raise ValueError("its set is empty")
        has_names = any(member.isalnum() for member in members)
        for member in (member for member in members if member.type != "QUOTED"):
            is_range = not members[1:] and re.fullmatch(r"\w+-\w+", member)
            if is_range or _NOT_ONE_WORD.search(member) or (has_names and member in ("..", "...")):
                raise ValueError(
                    f"'{member}' is not one value of a set; write a range as 1 <= x <= 9, "
                    f'letters as [a-z], and a word as "{member}"'
                )
        return SetDomain(subjects[0], tuple(map(_unquoted, members)))

    def decimals(self, subjects: Subjects, verb: str, at_most: str | None, count: str) -> Decimals:
        return Decimals(subjects[0], int(count), is_padded=not at_most)

    def binary_tree(self, subjects: Subjects, verb: str) -> BinaryTrees:
        return BinaryTrees(subjects[0])

    def property(self, subjects: Subjects, *rest: Token | Clause) -> Property:
        words = tuple(word.lower() for word in rest if isinstance(word, str))
        return Property(*subjects, words, tuple(own for own in rest if isinstance(own, Clause)))

    def clause(self, preposition: str, arguments: Values, suffix: str | None) -> Clause:
        words = [word for word in re.findall(r"\w+", preposition) if word != "and"]
        return Clause(" ".join(words), arguments, " ".join((suffix or "").split()))

    def constraint(self, test: Expr) -> Constraint:
        return Constraint(test)

    def if_then(self, guard: Expr, then: Expr) -> Constraint:
        return Constraint(If(guard, then))

    def then_if(self, then: Expr, guard: Expr) -> Constraint:
        return Constraint(If(guard, then))

    def either(self, *parts: Expr) -> Or:
        return Or(parts)

    def both(self, *parts: Expr) -> And:
        return And(parts)

    def chain(self, *children: Any) -> Chain:
        signs = (Sign("=" if sign == "==" else sign) for sign in children[1::2])
        return Chain(children[::2], tuple(signs))

    def membership(self, values: Values, negation: str | None, lists: Values) -> In:
        return In(values, lists, is_negated=bool(negation))

    def range(self, values: Values, first: Expr, second: Expr | None, last: Expr) -> Chain:
        if second and not (isinstance(first, Number) and second == Number(first.value + 1)):
            raise ValueError("a range goes up in steps of 1; for other steps, add a rule with %")
        return Chain(((first,), values, (last,)), (Sign.AT_MOST, Sign.AT_MOST))

    def parity(self, values: Values, words: str) -> Chain:
        remainders = tuple(Arithmetic(Operator.REMAINDER, value, Number(2)) for value in values)
        return Chain((remainders, (Number(int(words.endswith("odd"))),)), (Sign.EQUAL,))

    def values(self, *values: Expr) -> Values:
        return values

    def arithmetic(self, left: Expr, operator: str, right: Expr) -> Expr:
        return Arithmetic(Operator(operator), left, right)

    def multiplication(self, left: Expr, right: Expr) -> Expr:
        return times(left, right)

    def power(self, base: Expr, exponent: Expr | None = None) -> Expr:
        return Arithmetic(Operator.POWER, base, exponent) if exponent else base

    def negative(self, sign: str, operand: Expr) -> Expr:
        return Negative(operand)

    def text(self, token: Token) -> Text:
        return Text(_unquoted(token))

    def bars(self, operand: Expr) -> Bars:
        return Bars(operand)

    def name(self, name: str, *places: Expr) -> Name:
        return Name(str(name), places)

    def call(self, name: str, arguments: Values | Expr) -> Call:
        return Call(str(name), arguments if isinstance(arguments, tuple) else (arguments,))

    def number(self, text: str) -> Number:
        if len(text.lower().partition("e")[2]) > 6 or len(text) > _MAX_DIGITS:
            raise ValueError(f"{text[:20]} is too large")
        value = Fraction(Decimal(text.replace("_", "").replace(",", "")))
        return Number(int(value) if value.denominator == 1 else value, str(text))


def _unquoted(token: Token) -> str:
    return token[1:-1] if token.type == "QUOTED" else str(token)

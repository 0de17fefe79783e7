"""Print a syntax tree, so that parsing the text gives the same tree again."""

import re
from collections.abc import Iterable
from typing import assert_never

from judge.spec.expressions.nodes import (
    Aggregate,
    And,
    Apply,
    Arithmetic,
    Bars,
    Call,
    Chain,
    Comparison,
    Expr,
    FieldValue,
    If,
    In,
    Item,
    Letter,
    Member,
    Name,
    Negative,
    Number,
    Operator,
    Or,
    Position,
    Text,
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
    Line,
    Literal,
    Part,
    Property,
    Repetition,
    Row,
    SetDomain,
    Statement,
    Until,
    Value,
)

# How tightly each node binds. One that binds too loosely for its place gets brackets.
_IF, _OR, _AND, _TEST, _SUM, _PRODUCT, _FACTOR, _ATOM = range(8)


def print_lines(lines: Iterable[Line]) -> str:
    def printed(line: Line) -> str:
        parts = [print_statement(line.statement)] if line.statement else []
        return " " * line.indent + "  ".join([*parts, line.comment]).strip()

    return "\n".join(map(printed, lines))


def print_statement(statement: Statement) -> str:
    match statement:
        case Header(notation):
            return f"{notation.value}:"
        case BinaryTrees(names):
            return f"{', '.join(names)} is a binary tree"
        case Row(kinds):
            return " | ".join(map(_parts, kinds))
        case Repetition(count, unit, until, row):
            head = f"{print_expr(count)} {unit}{_until(until)}:"
            return f"{head} {print_statement(row)}" if row else head
        case AlphabetDomain(names, letters):
            return f"{', '.join(names)} in [{letters}]"
        case SetDomain(names, words):
            members = (word if re.fullmatch(r"-?\d+", word) else _quoted(word) for word in words)
            return f"{', '.join(names)} in {{{', '.join(members)}}}"
        case Decimals(names, count, is_padded):
            return f"{', '.join(names)} has {'' if is_padded else 'at most '}{count} decimals"
        case Constraint(test):
            return print_expr(test)
        case Property(names, is_tuple, words, clauses):
            subject = f"({', '.join(names)})" if is_tuple else " ".join(names)
            return " ".join([subject, *words, *map(_clause, clauses)])
    assert_never(statement)


def print_expr(expr: Expr, place: int = _IF) -> str:
    """It also prints what analysis makes of a formula, for messages."""
    binding, text = _printed(expr)
    return f"({text})" if binding < place else text


def _printed(expr: Expr) -> tuple[int, str]:
    match expr:
        case If(guard, then):
            return _IF, f"if {print_expr(guard)} then {print_expr(then)}"
        case Or(parts):
            return _OR, " or ".join(print_expr(part, _AND) for part in parts)
        case And(parts):
            return _AND, " and ".join(print_expr(part, _TEST) for part in parts)
        case Chain(terms, signs):
            pairs = zip(signs, terms[1:], strict=True)
            rest = "".join(f" {sign.value} {_values(term)}" for sign, term in pairs)
            return _TEST, _values(terms[0]) + rest
        case Comparison(sign, left, right):
            return _printed(Chain(((left,), (right,)), (sign,)))
        case In(values, lists, is_negated):
            return _TEST, f"{_values(values)} {'not ' * is_negated}in {_values(lists)}"
        case Member(value, items, is_negated):
            return _printed(In((value,), (items,), is_negated))
        case Arithmetic(Operator.POWER, left, right):
            return _FACTOR, f"{print_expr(left, _ATOM)}^{print_expr(right, _FACTOR)}"
        case Arithmetic(operator, left, right):
            own = _SUM if operator in (Operator.ADD, Operator.SUBTRACT) else _PRODUCT
            return own, f"{print_expr(left, own)} {operator.value} {print_expr(right, own + 1)}"
        case Negative(operand):
            return _FACTOR, f"-{print_expr(operand, _FACTOR)}"
    return _ATOM, _atom(expr)


def _atom(expr: Expr) -> str:
    match expr:
        case Number(value, text):
            if text or not -(10**30) < value < 10**30:
                return text or "a huge number"
            return f"{float(value):g}" if value % 1 else f"{int(value):,}"
        case Text(text):
            return _quoted(text)
        case Bars(operand):
            return f"|{print_expr(operand)}|"
        case Name(name, places):
            return name + _places(places)
        case Call(name, arguments):
            return f"{name}({_values(arguments)})"
        case FieldValue(field):
            return field.name
        case Position(scope):
            return "i" if scope is scope.lists[0] else "j"
        case Item(items, _, places):
            return items.field.name + _places(places)
        case Letter(string, place):
            return print_expr(string) + _places([place])
        case Apply(function, arguments):
            return f"{function.value}({_values(arguments)})"
        case Aggregate(reducer, operand):
            return f"{reducer.value}({print_expr(operand)})"
    raise TypeError(f"{type(expr).__name__} has no written form")


def _values(values: Iterable[Expr]) -> str:
    return ", ".join(map(print_expr, values))


def _places(places: Iterable[Expr]) -> str:
    return "".join(f"[{print_expr(place)}]" for place in places)


def _clause(clause: Clause) -> str:
    return f"{clause.preposition} {_values(clause.arguments)} {clause.suffix}".rstrip()


def _parts(parts: Iterable[Part]) -> str:
    return " ".join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case Value(name):
            return name
        case Literal(text):
            return text if re.fullmatch(r"-?[0-9]+", text) else _quoted(text)
        case Array((inner,), count, is_grid=True):
            return _part(inner).replace("[", f"[{print_expr(count)}][", 1)
        case Array((Value(name),), count, until):
            return f"{name}[{print_expr(count)}]{_until(until)}"
    return f"({_parts(part.parts)})[{print_expr(part.count)}]{_until(part.until)}"


def _until(until: Until | None) -> str:
    if until is None:
        return ""
    return f" until {until.value if isinstance(until, End) else _parts(map(Literal, until))}"


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'

"""Write a formula's arithmetic in the notation of a spec."""

from collections.abc import Callable

from judge.statements.formulas.tree import (
    Literal,
    Node,
    Number,
    Operation,
    Reference,
    Series,
    Symbol,
    any_item,
)

_SUM, _PRODUCT, _NEGATION, _POWER, _ATOM = range(5)
_LEVELS = {"+": _SUM, "-": _SUM, "^": _POWER} | dict.fromkeys(("*", "/", "//", "%", ""), _PRODUCT)


class Untranslatable(Exception):
    pass


def written(node: Node, name_of: Callable[[Symbol], str], least: int = _SUM) -> str:
    """`name_of` gives the empty string for a symbol that it does not know."""
    text, level = _written(node, name_of)
    return f"({text})" if level < least else text


def _written(node: Node, name_of: Callable[[Symbol], str]) -> tuple[str, int]:
    match node:
        case Number(text):
            return text.lstrip("0") if text.isdigit() and int(text[:9]) else text, _ATOM
        case Reference(name):
            return name, _ATOM
        case Literal(text) if (text and not set(text) & set(' "#')) or text == "#":
            return f'"{text}"', _ATOM
        case Symbol() if name := name_of(node):
            return name, _PRODUCT if "*" in name and "[" not in name else _ATOM
        case Series((Symbol() as first,)):
            return _written(any_item(first), name_of)
        case Operation("abs", (inner,)):
            return f"|{written(inner, name_of)}|", _ATOM
        case Operation("-", (inner,)):
            return f"-{written(inner, name_of, _POWER)}", _NEGATION
        case Operation("^", (base, power)):
            return f"{written(base, name_of, _ATOM)}^{written(power, name_of, _ATOM)}", _POWER
        case Operation(sign, (first, *others)) if sign in _LEVELS:
            level = _LEVELS[sign]
            rest = (written(each, name_of, level + 1) for each in others)
            between = " % " if sign == "%" else sign or "*"
            return between.join([written(first, name_of, level), *rest]), level
        case Operation(function, operands):
            return f"{function}({', '.join(written(each, name_of) for each in operands)})", _ATOM
    raise Untranslatable

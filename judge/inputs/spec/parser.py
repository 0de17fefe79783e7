"""Parse arithmetic and conditions. Nothing here runs a user's text as code."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import product

from judge.inputs.spec.model import QUOTED, Expr, apply, number

NAME = r"[^\W\d]\w*'*"
KEYWORDS = ("if", "then", "or", "and", "not", "in")
IMPLIED = "implied"  # marks a comparison that follows from its chain
_TOKEN = re.compile(rf"\s*(\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?|{NAME}|{QUOTED}|<=|>=|!=|==|\*\*|\S)")
_MAX_TOKENS = 200
_FLIPPED = {">": "<", ">=": "<="}
# What each function is with one value, and with more.
_CALLS = {
    "min": ("least", "min"),
    "max": ("most", "max"),
    "sum": ("sum", ""),
    "abs": ("abs", ""),
    "len": ("abs", ""),
    "gcd": ("", "gcd"),
    "count": ("sum", "count"),
    "distinct": ("variety", ""),
}
FUNCTIONS = tuple(_CALLS)


class Parser:
    """Its methods raise ValueError with the cause."""

    def __init__(self, text: str) -> None:
        self._tokens = ["^" if token == "**" else token for token in _TOKEN.findall(text)][::-1]
        if len(self._tokens) > _MAX_TOKENS:
            raise ValueError(f"it has more than {_MAX_TOKENS} words and signs")

    def whole(self) -> Expr:
        expr = self._sum()
        self._expect("")
        return expr

    def tests(self) -> list[Expr]:
        """The parts of a rule, each of which must hold."""
        guard = None
        if self._take("if"):
            guard = self._either()
            self._expect("then")
        rule = self._either()
        guard = self._either() if guard is None and self._take("if") else guard
        self._expect("")
        parts = list(rule.args) if rule.op == "and" else [rule]
        return [Expr("if", (guard, part), part.leaf) if guard else part for part in parts]

    def _either(self) -> Expr:
        options = [self._all()]
        while self._take("or"):
            options.append(self._all())
        return apply("or", *options) if options[1:] else options[0]

    def _all(self) -> Expr:
        tests = list(self._chain())
        while self._take("and"):
            tests += self._chain()
        return apply("and", *tests) if tests[1:] else tests[0]

    def _chain(self) -> Iterator[Expr]:
        """Each comparison in a chain such as `1 <= a, b < n`."""
        terms, signs = [self._list()], []
        if self._take("not"):
            self._expect("in")
            yield from (apply("not in", *pair) for pair in product(terms[0], self._list()))
            return
        while sign := self._take("<=", ">=", "!=", "==", "<", ">", "="):
            signs.append("=" if sign == "==" else sign)
            terms.append(self._list())
        if not signs:
            found = f" before '{self._tokens[-1]}'" if self._tokens else ""
            raise ValueError(f"a comparison such as <= is missing{found}")
        if {"<", "<="} & set(signs) and {">", ">="} & set(signs):
            raise ValueError("its comparisons must all point the same way")
        for first, last in ((a, b) for b in range(len(terms)) for a in range(b)):
            between, is_implied = set(signs[first:last]), last > first + 1
            if is_implied and "!=" in between:
                continue
            # 1 <= l <= r <= n also bounds l by n, which is known when l is made.
            sign = next(s for s in ("<", ">", "<=", ">=", "!=", "=") if s in between)
            for pair in product(terms[first], terms[last]):
                sides = pair[::-1] if sign in _FLIPPED else pair
                yield Expr(_FLIPPED.get(sign, sign), sides, IMPLIED if is_implied else None)

    def _take(self, *tokens: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in tokens else ""

    def _expect(self, token: str) -> None:
        if (found := self._tokens.pop() if self._tokens else "") != token:
            wanted = f"'{token}' is missing" if token else "a sign is missing"
            raise ValueError(f"{wanted} before '{found}'" if found else f"{wanted} at the end")

    def _list(self) -> list[Expr]:
        terms = [self._sum()]
        while self._take(","):
            terms.append(self._sum())
        return terms

    def _sum(self) -> Expr:
        expr = self._product()
        while sign := self._take("+", "-"):
            expr = apply(sign, expr, self._product())
        return expr

    def _product(self) -> Expr:
        expr = self._factor()
        while True:
            following = self._tokens[-1] if self._tokens else ""
            is_name = re.fullmatch(NAME, following) and following not in KEYWORDS
            is_implied = following == "(" or (expr.op == "number" and is_name)
            if not (sign := "*" if is_implied else self._take("*", "/", "%")):
                return expr
            expr = apply(sign, expr, self._factor())

    def _factor(self) -> Expr:
        if self._take("-"):
            return apply("-", 0, self._factor())
        base = self._atom()
        return apply("^", base, self._factor()) if self._take("^") else base

    def _atom(self) -> Expr:
        token = self._tokens.pop() if self._tokens else ""
        if token in ("(", "|"):
            expr = self._sum()
            self._expect(")" if token == "(" else "|")
            return expr if token == "(" else apply("abs", expr)
        if token[:1].isdigit():
            return _literal(token)
        if re.fullmatch(QUOTED, token):
            return Expr("text", leaf=token[1:-1])
        if not re.fullmatch(NAME, token):
            where = f"before '{token}'" if token else "at the end"
            raise ValueError(f"a number or a name is missing {where}")
        if token in _CALLS and self._take("("):
            return self._call(token)
        name, places = Expr("name", leaf=token), []
        while self._take("["):
            places.append(self._sum())
            self._expect("]")
        return apply("item", name, *places) if places else name

    def _call(self, name: str) -> Expr:
        is_of_letters = "".join(self._tokens[-2:-4:-1]).startswith(',"')
        args = [self._either()] if name == "count" and not is_of_letters else self._list()
        self._expect(")")
        if not (op := _CALLS[name][len(args) > 1]) or (name == "count" and args[2:]):
            raise ValueError(f"{name}() has the wrong number of values")
        return apply(op, *args)


def _literal(token: str) -> Expr:
    exponent = token.lower().partition("e")[2]
    if len(exponent) > 6 or not token.isascii():
        raise ValueError(f"{token[:20]} is too large, or not a number")
    value = Fraction(Decimal(token.replace("_", "")))
    literal = number(int(value) if value.denominator == 1 else value)
    # 1.00 shows how many decimals its field has.
    decimals = (
        0 if exponent and value.denominator == 1 else -int(Decimal(token).as_tuple().exponent)
    )
    return literal._replace(args=(number(decimals),)) if decimals > 0 else literal

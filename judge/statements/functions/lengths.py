"""Which of the lengths and numbers in a list of constraints are one and the same."""

import re
from collections.abc import Iterator, Sequence

from judge.statements.functions.arguments import Argument
from judge.statements.functions.text import INDEX, NAME

_RELATION = re.compile(r"\s*(<=|>=|==|!=|<|>|=)\s*")
_TERM = re.compile(rf"{NAME}(?:{INDEX})*\.length|{NAME}|\d+")
_ARITHMETIC = re.compile(rf"({NAME}) ?[-+] ?(\d|{NAME})|\d ?\* ?({NAME})|({NAME}) ?\* ?\d")


def canonical(term: str) -> str:
    """Any row stands for all."""
    return re.sub(INDEX, "[i]", term)


def chain_of(line: str) -> list[str]:
    """Its terms, with the signs between them."""
    return _RELATION.split(line.replace("`", "").rstrip(". "))


def told_lengths(
    arguments: Sequence[Argument], story: Sequence[str], constraints: Sequence[str]
) -> Iterator[str]:
    """Equations for the n and m that the constraints bound, but only the story explains."""
    listed, told = "\n".join(constraints), "\n".join(story)
    lengths, names = Lengths(constraints), [own.name for own in arguments]
    free = [
        name for name in "nm" if re.search(rf"(?<![\w.])(?<!\w ){name}\b|[=<,] {name}\b", listed)
    ]
    free = [
        own
        for own in free
        if own not in names and not lengths.equal_to(own)[1:] and own not in lengths.inverses
    ]
    sides = (
        f"{own.name}{'[i]' * level}.length"
        for own in arguments
        for level in range(own.depth + own.is_text)
    )
    unnamed = [side for side in sides if not re.search(pattern_of(side), listed)]
    grid = re.search(r"\b([nm]) ?[x\xd7*] ?([nm])\b", told)
    inner = next((side for side in unnamed if "[" in side), "")
    if grid and inner:
        pairs = zip(grid.groups(), (inner.replace("[i]", ""), inner), strict=True)
        yield from (f"{name} == {side}" for name, side in pairs if name in free)
    elif len(free) == 1:
        yield from (f"{free[0]} == {side}" for side in unnamed if "[" not in side)
    elif len(free) == len(unnamed):
        in_order = sorted(free, key=lambda name: f"{told}`{name}`".index(f"`{name}`"))
        yield from (f"{name} == {side}" for name, side in zip(in_order, unnamed, strict=True))


def pattern_of(length: str) -> str:
    """It matches with any index."""
    return r"\b" + re.escape(length).replace(r"\[i\]", r"\[\w\]")


class Lengths:
    def __init__(self, lines: Sequence[str]) -> None:
        self._classes: dict[str, list[str]] = {}
        self.formulas: dict[str, str] = {}  # as n - 1, for edges.length
        self.inverses: dict[str, str] = {}  # and edges.length + 1, for n
        for chain in map(chain_of, lines):
            for left, sign, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False):
                if sign in ("==", "=") and ".length" in "".join(chain):
                    self._equate(left, right, is_alone=len(chain) == 3)

    def equal_to(self, term: str) -> list[str]:
        """With itself. A term is there twice if two of its rows are said to be equal."""
        return self._classes.get(canonical(term), [canonical(term)])

    def _equate(self, left: str, right: str, *, is_alone: bool) -> None:
        if _TERM.fullmatch(left) and _TERM.fullmatch(right):
            own, other = self.equal_to(left), self.equal_to(right)
            merged = own if own is other else own + other
            # Two lists of the same fixed length need not share a name for it.
            self._classes |= {term: merged for term in merged if not term.isdigit()}
        for length, formula in ((left, right), (right, left)):
            if is_alone and _ARITHMETIC.fullmatch(formula) and _TERM.fullmatch(length):
                self.formulas[canonical(length)] = formula
                if shift := re.fullmatch(rf"({NAME}) ?([-+]) ?(\d)", formula):
                    sign = "+" if shift[2] == "-" else "-"
                    self.inverses.setdefault(shift[1], f"({length} {sign} {shift[3]})")
                elif factor := re.fullmatch(rf"(\d) ?\* ?({NAME})", formula):
                    self.inverses.setdefault(factor[2], f"({length} // {factor[1]})")

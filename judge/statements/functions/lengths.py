"""Which of the lengths and numbers in a list of constraints are one and the same."""

import re
from collections.abc import Sequence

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


class Lengths:
    def __init__(self, lines: Sequence[str]) -> None:
        self._classes: dict[str, list[str]] = {}
        self.formulas: dict[str, str] = {}  # as n - 1, for edges.length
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

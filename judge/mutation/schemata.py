"""Mutant schemata: many mutants in one source, of which the program's last argument chooses one."""

from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Node

from judge.mutation.mutants import Mutant
from judge.mutation.rewriting import (
    Rewriting,
    Wrapper,
    is_condition,
    is_in_a_function,
    is_statement,
)
from judge.mutation.syntax import (
    DIALECTS,
    JUMPS,
    Dialect,
    ancestors,
    is_field,
    parse,
    part,
    text,
)

ORIGINAL = 0  # the number that chooses no mutant; the others count from 1

_C_SUPPORT = b'#include "judge_support.h"\n'
_JAVA_SUPPORT = b"""
class Judge_ {
    static final String[] words = System.getProperty("sun.java.command").split(" ");
    static final int mutant = Integer.parseInt(words[words.length - 1]);
}
"""


class Schemata:
    def __init__(self, source: bytes, language: str) -> None:
        self._source, self._dialect = source, DIALECTS[language]
        self._root = parse(source, language)[0]

    def can_switch(self, mutant: Mutant) -> bool:
        """Types, sizes and the like are fixed when a program is compiled."""
        return self._site_of(mutant) is not None

    def rewriting(self, mutants: Sequence[Mutant]) -> Rewriting:
        """A variant's number is that of its mutant."""
        by_site: dict[Node, dict[int, bytes]] = defaultdict(dict)
        for number, mutant in enumerate(mutants, start=ORIGINAL + 1):
            if site := self._site_of(mutant):
                by_site[site][number] = mutant.within(site.start_byte, site.end_byte)
        sites = sorted(by_site, key=lambda site: (site.start_byte, -site.end_byte))
        wrappers = [_switch(site, by_site[site], self._dialect) for site in sites]
        support = _JAVA_SUPPORT if self._dialect.is_java else _C_SUPPORT
        return Rewriting(self._source, self._dialect, support, wrappers)

    def _site_of(self, mutant: Mutant) -> Node | None:
        """The least statement or expression around the edit that can be chosen at run time."""
        if (inner := self._root.descendant_for_byte_range(mutant.start, mutant.end)) is None:
            return None
        for node in (inner, *ancestors(inner)):
            if is_statement(node) or is_condition(node) or self._is_value(node):
                is_one_line = node.start_point[0] == node.end_point[0]
                return node if is_one_line and self._keeps_the_flow(node, mutant) else None
            if node.type.endswith(("_statement", "declaration", "_definition")):
                return None
        return None

    def _is_value(self, node: Node) -> bool:
        """The first value of a variable, or a step of a `for`."""
        if not (node.parent and is_in_a_function(node)) or node.has_error:
            return False
        if is_field(node, "update") or is_field(node, "initializer"):
            return not self._dialect.is_java and node.type != "declaration"
        return is_field(node, "value") and bool(_declared_type(node))

    def _keeps_the_flow(self, site: Node, mutant: Mutant) -> bool:
        """Java refuses a whole method if one path through it leaves a variable unset."""
        if not (self._dialect.is_java and is_statement(site)):
            return True
        start = text(site).partition(b" ")[0].partition(b"=")[0]
        is_decisive = site.type in JUMPS or site.children[0].type == "assignment_expression"
        return not is_decisive or mutant.within(site.start_byte, site.end_byte).startswith(start)


def _declared_type(value: Node) -> bytes:
    declarator = value.parent
    declaration = declarator and declarator.parent
    if not (declarator and declaration and declarator.type.endswith("_declarator")):
        return b""
    is_plain = declarator.children[0].type == "identifier" and not text(value).startswith(b"{")
    is_constant = text(declaration).startswith((b"static", b"const", b"final", b"auto", b"var"))
    return part(declaration, "type") if is_plain and not is_constant else b""


def _switch(site: Node, variants: dict[int, bytes], dialect: Dialect) -> Wrapper:
    chosen = b"Judge_.mutant" if dialect.is_java else b"judge_mutant"
    if is_statement(site):
        lines = {n: b"if (%b == %d) { %b } else" % (chosen, n, new) for n, new in variants.items()}
        return Wrapper(site, b"", b" }", b"{", lines)
    if is_condition(site):
        before, after = b"((", b") ? %b : %b)" % (dialect.true, dialect.false)
    else:
        before, after = b"(%b) (" % (_declared_type(site) or b"void"), b")"
    lines = {n: b"%b == %d ? %b%b%b :" % (chosen, n, before, v, after) for n, v in variants.items()}
    return Wrapper(site, before, after + b")", b"(", lines)

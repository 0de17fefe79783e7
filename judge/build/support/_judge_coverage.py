"""Instrument a Python script, to see which blocks a run reaches and how its comparisons come out.

A feature is a number: a probe's line, its place on that line, and a level. For a block, the level
says about how often it ran. For a comparison, it says how far apart the two sides were, so that a
search can keep the inputs that come nearer to a branch. Such a feature comes with the gap itself,
which a mutation may then close. fork_server.c does the same for C and C++.
"""

import ast
import operator
import struct
from itertools import islice, starmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FEATURE = struct.Struct("=Iq")
_LEVEL_BITS, _PLACE_BITS = 6, 6
_FIRST_DISTANCE = 32  # lower levels are of blocks and of outcomes
_OPERATORS = {
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
_EXTREMES = "min", "max"
_LEAVING = ast.If, ast.For, ast.While, ast.Try, ast.With  # what follows them is another block


def instrumented(source: bytes) -> "tuple[ast.Module, list[int]]":
    """The tree, and the probe of each block."""
    instrumenter = _Instrumenter()
    tree = instrumenter.visit(ast.parse(source))
    return ast.fix_missing_locations(tree), instrumenter.blocks


class _Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.blocks: list[int] = []
        self._places: dict[int, int] = {}

    def generic_visit(self, node: "Any") -> "Any":
        super().generic_visit(node)
        if isinstance(node, (ast.If, ast.While, ast.IfExp)):
            node.test = self._outcome(node.test)
        elif isinstance(node, ast.comprehension):
            node.ifs = list(map(self._outcome, node.ifs))
        for name in ("body", "orelse", "finalbody"):
            if isinstance(body := getattr(node, name, None), list):
                setattr(node, name, self._counted(body, isinstance(node, ast.Module)))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if node.ops[1:] or type(node.ops[0]) not in _OPERATORS:
            return node
        test = ast.Constant(_OPERATORS[type(node.ops[0])])
        return self._call("__compare__", node, test, node.left, node.comparators[0])

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """The larger of two values is a branch too."""
        self.generic_visit(node)
        is_pair = len(node.args) == 2 and not any(isinstance(a, ast.Starred) for a in node.args)
        if getattr(node.func, "id", "") in _EXTREMES and is_pair and not node.keywords:
            return self._call("__extreme__", node, node.func, *node.args)
        return node

    def _outcome(self, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.BoolOp):
            test.values = list(map(self._outcome, test.values))
            return test
        is_probed = getattr(getattr(test, "func", None), "id", "") == "__compare__"
        is_constant = isinstance(test, ast.Constant)
        return test if is_probed or is_constant else self._call("__outcome__", test, test)

    def _counted(self, body: "list[ast.stmt]", is_module: bool) -> "list[ast.stmt]":
        counted: list[ast.stmt] = []
        for before, statement in zip([None, *body], body):  # noqa: B905
            if isinstance(before, _LEAVING) or (before is None and not is_module):
                (counter,) = ast.parse(f"__counts__[{len(self.blocks)}] += 1").body
                counted.append(ast.increment_lineno(counter, statement.lineno - 1))
                self.blocks.append(self._probe(statement))
            counted.append(statement)
        return counted

    def _call(self, name: str, node: ast.expr, *arguments: ast.expr) -> ast.expr:
        call = ast.Call(
            ast.Name(name, ast.Load()), [ast.Constant(self._probe(node)), *arguments], []
        )
        return ast.copy_location(call, node)

    def _probe(self, node: "ast.expr | ast.stmt") -> int:
        place = self._places[node.lineno] = self._places.get(node.lineno, -1) + 1
        return (node.lineno << _PLACE_BITS | place % (1 << _PLACE_BITS)) << _LEVEL_BITS


def _distance_level(bits: int) -> int:
    """Exact for the nearest, and coarser further off."""
    return bits if bits < 4 else min(15, 4 + (bits - 4) // 3)


class Coverage:
    """Of the runs of one batch."""

    def __init__(self, blocks: "list[int]") -> None:
        self._blocks, self._counts, self._reported = blocks, [0] * len(blocks), 0
        self._features: dict[int, int] = {}  # with their gaps, in the order in which they came
        features, tests = self._features, vars(operator)
        levels = [_FIRST_DISTANCE + _distance_level(bits) for bits in range(64)]

        def measure(probe: int, left: "Any", right: "Any") -> None:
            kind = type(left)
            if kind is int and type(right) is int:
                gap = left - right
                features[probe + levels[gap.bit_length() & 63] + 16 * (gap < 0)] = gap
            elif kind is type(right) and kind in (str, list, tuple) and 1 < len(left) < 64:
                gap = abs(len(left) - len(right)) + sum(map(operator.ne, left, right))
                features[probe + _FIRST_DISTANCE + min(gap, 15)] = 0

        def compare(probe: int, test: str, left: "Any", right: "Any") -> "Any":
            result = tests[test](left, right)
            features[probe + (result is True)] = 0
            measure(probe, left, right)
            return result

        def extreme(probe: int, function: "Any", left: "Any", right: "Any") -> "Any":
            result = function(left, right)
            features[probe + (result is left)] = 0
            return result

        def outcome(probe: int, value: object) -> bool:
            features[probe + (result := bool(value))] = 0
            return result

        self.probes = {
            "__counts__": self._counts,
            "__compare__": compare,
            "__extreme__": extreme,
            "__outcome__": outcome,
        }

    def take(self) -> "tuple[int, bytes]":
        """Of the latest run: how many blocks it ran, and the features that are new."""
        counts, features = self._counts, self._features
        for probe, count in zip(self._blocks, counts):  # noqa: B905
            if count:
                features[probe + (count if count < 4 else min(count.bit_length() + 1, 12))] = 0
        steps, counts[:] = min(sum(counts), 2**32 - 1), [0] * len(counts)
        new = list(islice(reversed(features.items()), len(features) - self._reported))
        self._reported = len(features)
        pairs = ((feature % 2**32, gap * (abs(gap) < 2**63)) for feature, gap in new)
        return steps, b"".join(starmap(_FEATURE.pack, pairs))

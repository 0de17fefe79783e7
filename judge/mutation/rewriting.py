"""Put code around parts of a C, C++ or Java source, and take back what does not compile."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from judge.mutation.syntax import FUNCTIONS, JUMPS, Dialect, condition_of, enclosing, text

_ALL_HEADERS = re.compile(rb"^[ \t]*#[ \t]*include[ \t]*[<\"]bits/stdc\+\+\.h.*\n", re.MULTILINE)
_LAMBDAS = ("lambda_expression",)


@dataclass(eq=False)
class Wrapper:
    """Its text is `head`, the variants, `before`, the node and `after`."""

    node: Node
    before: bytes
    after: bytes
    head: bytes = b""
    variants: dict[int, bytes] = field(default_factory=dict)  # each gets a line of its own


class Rewriting:
    def __init__(
        self, source: bytes, dialect: Dialect, support: bytes, wrappers: list[Wrapper]
    ) -> None:
        """The wrappers call the `support` code. Each comes before those within it."""
        self.wrappers = wrappers
        self._source, self._support = source, support
        # Below this header, the precompiled one is still used. Above it, no macro is defined yet.
        header = _ALL_HEADERS.search(source)
        self._support_at = len(source) if dialect.is_java else header.end() if header else 0

    def text(self) -> bytes:
        return b"".join(piece for piece, _, _ in self._pieces())

    def drop(self, lines: Collection[int]) -> bool:
        """Drop the variants on these lines of the text or, if there are none, the wrappers.
        Returns whether there was anything to drop."""
        line, variants, wrappers = 1, [], set()
        for piece, wrapper, number in self._pieces():
            if wrapper and line in lines and number is not None:
                variants.append((wrapper, number))
            elif wrapper and line in lines:
                wrappers.add(wrapper)
            line += piece.count(b"\n")
        for wrapper, number in variants:
            del wrapper.variants[number]
        if not variants:
            self.wrappers = [each for each in self.wrappers if each not in wrappers]
        return bool(variants or wrappers)

    def _pieces(self) -> Iterator[tuple[bytes, Wrapper | None, int | None]]:
        """Each with its wrapper and the number of its variant, if it has them."""
        marks: list[tuple[int, int, Wrapper | None]] = [(self._support_at, 0, None)]
        for order, wrapper in enumerate(self.wrappers, start=1):
            marks += (
                (wrapper.node.start_byte, order, wrapper),
                (wrapper.node.end_byte, -order, wrapper),
            )
        done = 0
        for at, order, each in sorted(marks, key=lambda mark: mark[:2]):
            yield self._source[done:at], None, None
            done = at
            if each is None:
                yield self._support, None, None
            elif order < 0:
                yield each.after, each, None
            else:
                yield each.head + b"\n" * bool(each.variants), each, None
                for number, variant in each.variants.items():
                    yield variant + b"\n", each, number
                yield each.before, each, None
        yield self._source[done:], None, None


def is_statement(node: Node) -> bool:
    """Whether it is a simple one, which braces may be put around."""
    is_simple = node.type in ("expression_statement", *JUMPS) and text(node).endswith(b";")
    return is_simple and not node.has_error and is_in_a_function(node)


def is_condition(node: Node) -> bool:
    """Not a constant, since the compiler follows those."""
    parents = filter(None, (node.parent, node.parent and node.parent.parent))
    owner = next((each for each in parents if condition_of(each) == node), None)
    is_plain = not node.has_error and node.type not in ("true", "declaration")
    return bool(owner and owner.type.endswith("_statement") and is_plain) and is_in_a_function(node)


def is_in_a_function(node: Node) -> bool:
    return enclosing(node, *FUNCTIONS, *_LAMBDAS) is not None

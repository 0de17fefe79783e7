"""The names, numbers and words that a repair may use, and where each of them fits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from tree_sitter import Node

from judge.mutation.syntax import (
    ASSIGNMENTS,
    CALLS,
    DECLARATIONS,
    FUNCTIONS,
    LITERALS,
    SUBSCRIPTS,
    Dialect,
    ancestors,
    callee,
    constant,
    declared_name,
    enclosing,
    is_field,
    line_of,
    part,
    sign,
    text,
    walk,
)

STRINGS = "string", "string_literal", "char_literal", "character_literal"
_MAX_NAMES, _MAX_NUMBERS, _MAX_WORDS, _MAX_TERMS = 10, 5, 6, 5
_NO_CODE = (
    *("import_statement", "import_from_statement", "import_declaration", "preproc_include"),
    *("using_declaration", "global_statement", "nonlocal_statement", "decorator", "type"),
)
_SET_UP = b"__name__", b"setrecursionlimit", b"sync_with_stdio"
USUAL_MODULI = 998_244_353, 10**9 + 7
_PARAMETERS = "parameter_declaration", "formal_parameter"
_BINDING = "for_statement", "for_in_clause", *ASSIGNMENTS
_SEQUENCES = "list", "list_comprehension", "dictionary", "set", "string"
_MAKES_A_SEQUENCE = b"list", b"sorted", b"set", b"input", b"deque", b"split", b"defaultdict"


class Vocabulary:
    def __init__(self, nodes: Sequence[Node], dialect: Dialect, answers: Sequence[bytes]) -> None:
        self.dialect = dialect
        self._uses: dict[bytes, list[Node]] = defaultdict(list)
        for node in filter(is_variable, nodes):
            self._uses[text(node)].append(node)
        self._depths = {name: max(map(_depth, uses)) for name, uses in self._uses.items()}
        self._set_up = {
            line_of(node) for node in nodes if not node.children and text(node) in _SET_UP
        }
        self.functions = {callee(node) for node in nodes} - {b""}
        self.numbers = _common_numbers(nodes)
        self.moduli = list(dict.fromkeys(_moduli(nodes)))[:2]
        self.words = _words(nodes, answers)
        self._bound_in, self._terms_in = cache(self._names_bound_in), cache(_terms_in)

    def is_code(self, node: Node) -> bool:
        """Whether an edit of it may change what the program computes."""
        if enclosing(node, *_NO_CODE) or "comment" in node.type:
            return False
        return line_of(node) not in self._set_up

    def is_scalar(self, name: bytes) -> bool:
        return not self._depths.get(name)

    def names_at(self, node: Node, depth: int | None = 0) -> list[bytes]:
        """The variables in scope that take so many indexes, with the nearest first."""
        scopes = [node, *ancestors(node)]
        visible = dict.fromkeys(
            name
            for scope in scopes
            for name, start in self._bound_in(scope)
            if start < node.start_byte or (self.dialect.is_python and not _is_global(node))
        )
        fitting = (name for name in visible if depth in (None, self._depths.get(name, 0)))
        return sorted(fitting, key=lambda name: self._distance(name, node))[:_MAX_NAMES]

    def names_like(self, variable: Node) -> list[bytes]:
        """Python's lists need not be indexed, so there it counts only how this one is used."""
        if not self.dialect.is_python:
            return self.names_at(variable, self._depths.get(text(variable), 0))
        if not self._depths.get(text(variable)):
            return self.names_at(variable)
        return [name for name in self.names_at(variable, None) if self._depths.get(name)]

    def lists_at(self, node: Node) -> list[bytes]:
        return self.names_at(node, 1)

    def terms_at(self, node: Node) -> list[bytes]:
        """Such as `a[i]` and `len(s)`, from the lines around it."""
        *_, root = ancestors(node)
        names = {name for scope in ancestors(node) for name, _ in self._bound_in(scope)}
        terms = self._terms_in(enclosing(node, *FUNCTIONS) or root)
        near = sorted(terms, key=lambda term: abs(line_of(term) - line_of(node)))
        usable = (
            term
            for term in near[: 8 * _MAX_TERMS]
            if all(text(inner) in names for inner in walk(term) if is_variable(inner))
        )
        return list(dict.fromkeys(map(text, usable)))[:_MAX_TERMS]

    def _distance(self, name: bytes, node: Node) -> int:
        return min((abs(line_of(use) - line_of(node)) for use in self._uses[name]), default=99)

    def _names_bound_in(self, scope: Node) -> list[tuple[bytes, int]]:
        """Each with the place from which it is known."""
        if not self.dialect.is_python:
            return list(_declared_in(scope))
        if scope.type not in ("module", "lambda", *FUNCTIONS):
            clauses = (each for each in scope.children if each.type == "for_in_clause")
            return [(name, 0) for clause in clauses for name, _ in _bound_by(clause)]
        function = scope if scope.type != "module" else None
        parameters = scope.child_by_field_name("parameters")
        names = [(text(node), 0) for node in walk(parameters)] if parameters else []
        inner = (node for node in walk(scope) if node.type in _BINDING[::2] + ASSIGNMENTS)
        own = (node for node in inner if enclosing(node, *FUNCTIONS) == function)
        names += [pair for node in own for pair in _bound_by(node)]
        return [pair for pair in names if pair[0] in self._uses and pair[0] not in (b"_", b"self")]


def is_variable(node: Node) -> bool:
    """An identifier that is not called, and is no attribute or keyword."""
    parent = node.parent
    if node.type != "identifier" or parent is None or parent.type == "qualified_identifier":
        return False
    if parent.type in ("function_declarator", "dotted_name", "preproc_function_def"):
        return False
    is_named = is_field(node, "name") and parent.type not in (
        *("variable_declarator", "formal_parameter", "enhanced_for_statement", "preproc_def"),
        "default_parameter",
    )
    is_member = is_field(node, "attribute") or is_field(node, "field")
    return not (is_named or is_member or is_field(node, "function"))


def is_indexed(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type in SUBSCRIPTS and parent.named_children[0] == node


def _is_global(node: Node) -> bool:
    """Code in a function may use the names that come later."""
    return enclosing(node, *FUNCTIONS) is None


def _depth(use: Node) -> int:
    """How many indexes it takes, or 1 if it is used as another kind of container."""
    depth, node = 0, use
    while node.parent and (is_indexed(node) or _is_array(node)):
        depth, node = depth + 1, node.parent
    parent = use.parent
    if depth or parent is None:
        return depth
    value = parent.child_by_field_name("right") if is_field(use, "left") else None
    is_made = value and parent.type == "assignment" and _makes_a_sequence(value)
    is_iterated = is_field(use, "right") and parent.type in _BINDING[:2]
    has_members = parent.type in ("attribute", "field_expression", "method_invocation")
    return int(bool(is_made or is_iterated or has_members))


def _is_array(declarator: Node) -> bool:
    parent = declarator.parent
    is_within = parent is not None and parent.type in ("array_declarator", "pointer_declarator")
    return is_within and is_field(declarator, "declarator")


def _makes_a_sequence(value: Node) -> bool:
    is_repeated = sign(value) == b"*" and value.named_children[0].type in _SEQUENCES
    return is_repeated or value.type in _SEQUENCES or callee(value) in _MAKES_A_SEQUENCE


def _bound_by(node: Node) -> Iterator[tuple[bytes, int]]:
    if left := node.child_by_field_name("left"):
        targets = [left] if left.type == "identifier" else left.named_children
        if left.type not in ("subscript", "attribute"):
            yield from ((text(n), left.end_byte) for n in targets if n.type == "identifier")


def _declared_in(scope: Node) -> Iterator[tuple[bytes, int]]:
    declarations = [child for child in scope.children if child.type in DECLARATIONS]
    if scope.type in FUNCTIONS:
        head = scope.child_by_field_name("declarator") or scope.child_by_field_name("parameters")
        declarations += [node for node in walk(head or scope) if node.type in _PARAMETERS]
    elif scope.type in ("for_range_loop", "enhanced_for_statement"):
        declarations.append(scope)
    for declaration in declarations:
        declarators = declaration.children_by_field_name("declarator")
        for declarator in declarators or declaration.children_by_field_name("name"):
            if (name := declared_name(declarator)) and is_variable(name):
                yield text(name), declarator.end_byte
    for child in scope.children:
        if child.type == "preproc_def" and re.fullmatch(rb" *\d\w* *", part(child, "value")):
            yield part(child, "name"), child.end_byte


def _terms_in(scope: Node) -> list[Node]:
    return [
        node
        for node in walk(scope)
        if (node.type in SUBSCRIPTS and not is_indexed(node))
        or (node.type in CALLS and callee(node) in (b"len", b"strlen", b"size", b"length"))
        if len(text(node)) < 24 and not re.search(rb"\+\+|--|:|\n", text(node))
    ]


def _common_numbers(nodes: Sequence[Node]) -> list[bytes]:
    """Beside 0 and 1."""
    counts = Counter(text(node) for node in nodes if node.type in LITERALS)
    small = (digits for digits, _ in counts.most_common() if re.fullmatch(rb"[2-9]|\d\d+", digits))
    return list(small)[:_MAX_NUMBERS]


def _moduli(nodes: Sequence[Node]) -> Iterator[bytes]:
    for node in nodes:
        if node.type == "identifier" and text(node).lower() in (b"mod", b"modulo"):
            yield text(node)
        elif sign(node) in (b"%", b"%=") and len(right := part(node, "right")) < 12:
            value = constant(node.child_by_field_name("right"))
            yield from [right] * (value is None or value > 1000)
    for node in nodes:
        yield from (b"%d" % value for value in USUAL_MODULI if constant(node) == value)
    yield from (b"%d" % value for value in USUAL_MODULI)


def _words(nodes: Sequence[Node], answers: Sequence[bytes]) -> list[bytes]:
    """Those that the answers often have, and then those of the source."""
    lines = (line.strip() for answer in answers for line in answer[:200].splitlines())
    counts = Counter(line for line in lines if re.fullmatch(rb"[A-Za-z][\w !.:-]{0,24}|-1", line))
    quoted = Counter(text(node)[1:-1] for node in nodes if node.type in STRINGS)
    plain = (word for word, _ in quoted.most_common() if re.fullmatch(rb"[^\\\"'%{]{1,12}", word))
    printed = [word for word, _ in counts.most_common(_MAX_WORDS)]
    return list(dict.fromkeys([*printed, *list(plain)[:_MAX_WORDS]]))

"""Turn the text of a description into a Spec. docs/spec.md has the language."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from judge.inputs.spec.bounds import derive_bounds
from judge.inputs.spec.expressions import COMPARISONS, interval
from judge.inputs.spec.model import (
    NEWLINE,
    Condition,
    Expr,
    Field,
    Property,
    Scope,
    Spec,
    SpecError,
    apply,
    without_comment,
)
from judge.inputs.spec.names import Names, scope_of
from judge.inputs.spec.parser import IMPLIED, NAME, Parser
from judge.inputs.spec.properties import GRAPH_WORDS, ORDERS

MAX_LINES, _MAX_DEPTH = 500, 8
_AS_TYPED = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "\xd7": "*", "·": "*", "⋅": "*", "\u2212": "-", "\u2013": "-"}
    | {"\xa0": " ", "\u2009": " ", "\u3000": " ", "\u200b": "", "\t": "    "}
)
_NAMES = rf"\(?\s*(?P<names>{NAME}(?:(?:\s*,\s*|\s+){NAME})*?)\s*\)?"
_DOMAIN = re.compile(rf"{_NAMES}\s+in\s+(?:\[(?P<alphabet>.+)\]|\{{(?P<words>.+)\}})")
_TEST = re.compile(r"[<>=]|\snot\s+in\s")
_DECIMALS = re.compile(
    rf"{_NAMES}\s+ha(?:s|ve)\s+(?P<most>at most\s+)?(?P<count>\d\d?)\s+decimals?"
)
_REPEATS = re.compile(rf"{_NAMES}\s+repeats?\s+at\s+most\s+(?P<count>[1-9]\d{{0,8}})\s+times?")
_PROPERTY = re.compile(rf"{_NAMES}\s+(?:is|are|forms?)\s+(?P<words>.+)")
_REPETITION = re.compile(r"(?P<count>.+?)\s+(?P<word>lines?|times|tests?)\s*:\s*(?P<row>.*)")
_PART = re.compile(
    rf"\s*(?:\((?P<group>[^()]+)\)|(?P<name>{NAME}))(?:\[(?P<count>[^\]]+)\])?(?=\s|$)"
    r'|\s*(?:"(?P<quoted>[^"\s]+)"|(?P<literal>-?\d+|[-+*/?!]))(?=\s|$)'
)


def parse_spec(text: str, *, needs_bounds: bool = True) -> Spec:
    """Raises SpecError. Without `needs_bounds`, the result may serve only to check inputs."""
    lines = [without_comment(line).translate(_AS_TYPED).rstrip() for line in text.split(NEWLINE)]
    if len(lines) > MAX_LINES:
        raise SpecError(0, f"it has more than {MAX_LINES} lines")
    reader = _Reader(spec := Spec(Scope(), text))
    numbered = [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]
    rules = [(number, line.strip()) for number, line in numbered if _is_rule(line.strip())]
    reader.read_format([pair for pair in numbered if not _is_rule(pair[1].strip())])
    # What a field is must be known before it is compared.
    domains = [pair for pair in rules if _DOMAIN.fullmatch(pair[1])]
    reader.read_rules(domains)
    reader.resolve_counts()
    reader.read_rules([pair for pair in rules if pair not in domains])
    derive_bounds(spec, needs_bounds=needs_bounds)
    return spec


def _is_rule(line: str) -> bool:
    if _REPETITION.fullmatch(line):
        return False
    patterns = _DOMAIN, _DECIMALS, _REPEATS, _PROPERTY
    unquoted = re.sub(r'"[^"\s]*"', "", line)
    return bool(_TEST.search(unquoted)) or any(each.fullmatch(line) for each in patterns)


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SpecError(number, str(error)) from None
    except ArithmeticError:
        raise SpecError(number, "a number is too large, or is divided by zero") from None


class _Reader:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._names = Names()

    def read_format(self, lines: list[tuple[int, str]]) -> None:
        if not lines:
            raise SpecError(0, "it names nothing that the input holds, such as a line 'n m'")
        blocks = [(-1, self._spec.root)]  # each with the indentation of the line that opened it
        for number, line in lines:
            indent = len(line) - len(line.lstrip())
            while indent <= blocks[-1][0]:
                blocks.pop()
            scope = blocks[-1][1]
            with _on_line(number):
                if not (found := _REPETITION.fullmatch(line.strip())):
                    self._read_line(line.strip(), scope, number)
                    continue
                inner = self._repeated(found["count"], scope, number)
                inner.is_tests = found["word"].startswith("test")
                if found["row"]:
                    self._read_line(found["row"], inner, number)
                else:
                    blocks.append((indent, inner))
        for scope in (scope for scope in self._spec.scopes if not scope.items):
            raise SpecError(scope.line, "nothing is indented below it")

    def read_rules(self, lines: list[tuple[int, str]]) -> None:
        for number, line in lines:
            with _on_line(number):
                self._read_rule(line, number)

    def _read_rule(self, line: str, number: int) -> None:
        if found := _DOMAIN.fullmatch(line):
            for field in self._fields(found):
                self._set_domain(field, found["alphabet"], found["words"])
        elif found := _DECIMALS.fullmatch(line):
            for field in self._fields(found):
                field.decimals, field.is_padded = int(found["count"]), not found["most"]
        elif found := _REPEATS.fullmatch(line):
            for field in self._fields(found):
                self._add(Property("distinct", (field,), number, amount=int(found["count"])))
        elif not _TEST.search(line) and (found := _PROPERTY.fullmatch(line)):
            self._read_property(found, line.startswith("("), number)
        elif not sum(self._add_condition(test, number) for test in Parser(line).tests()):
            raise ValueError("it compares nothing that is in the input")

    def resolve_counts(self) -> None:
        for order, field in enumerate(self._spec.fields):
            field.order = order
        for scope in self._spec.scopes:
            with _on_line(scope.line):
                scope.count = self._names.in_count(scope)

    def _repeated(self, count: str, parent: Scope, number: int) -> Scope:
        if len(parent.path) > _MAX_DEPTH:
            raise ValueError(f"it is nested more than {_MAX_DEPTH} deep")
        parent.items.append(scope := Scope(parent, Parser(count).whole(), number))
        return scope

    def _read_line(self, text: str, scope: Scope, number: int) -> None:
        kinds = re.split(r"\s+\|\s+", text)
        if len(kinds) == 1:
            self._read_row(text, scope, number)
        else:
            scope.items.append(kind := Field("", scope, number, is_hidden=True))
            kind.low, kind.high = 0, len(kinds) - 1
            for at, row in enumerate(kinds):
                scope.items.append(option := Scope(scope, apply("=", kind.expr, at), number))
                self._read_row(row, option, number)
            starts = [option.items[0] for option in scope.children[-len(kinds) :]]
            if len({start for start in starts if isinstance(start, str)}) < len(kinds):
                raise ValueError('each kind must begin with a number or a "word" of its own')
        scope.items.append(NEWLINE)

    def _read_row(self, text: str, scope: Scope, number: int) -> None:
        position = 0
        while position < len(text):
            if not (part := _PART.match(text, position)):
                word = text[position:].split()[0]
                raise ValueError(f"'{word[:40]}' is not a name, an array such as a[n], or a rule")
            position = part.end()
            if word := part["quoted"] or part["literal"]:
                scope.items.append(word)
                continue
            home = self._repeated(part["count"], scope, number) if part["count"] else scope
            if part["group"]:
                self._read_row(part["group"].strip(), home, number)
            else:
                home.items.append(self._names.declare(Field(part["name"], home, number)))

    def _fields(self, found: re.Match[str]) -> list[Field]:
        return [field for name in re.findall(NAME, found["names"]) for field in self._names[name]]

    def _set_domain(self, field: Field, alphabet: str | None, words: str | None) -> None:
        if field.alphabet or field.words:
            raise ValueError(f"{field.name} has two 'in' rules")
        if words:
            listed = dict.fromkeys(word.strip('"') for word in re.split(r"[,\s]+", words.strip()))
            are_numbers = all(re.fullmatch(r"-?[1-9][0-9]{0,99}|0", word) for word in listed)
            field.words = tuple(map(int, listed)) if are_numbers else tuple(filter(None, listed))
            return
        spans = re.findall(r"([^\W_])-([^\W_])|(\S)", alphabet or "")
        ranges = (range(ord(first or only), ord(last or only) + 1) for first, last, only in spans)
        field.alphabet = "".join(dict.fromkeys(chr(code) for codes in ranges for code in codes))
        if not field.alphabet or len(field.alphabet) > 1000:
            raise ValueError("an alphabet has 1 to 1,000 characters, as in [a-z]")
        field.length = Field(f"|{field.name}|", field.scope, field.line, is_hidden=True, low=1)
        field.scope.items.insert(field.scope.items.index(field), field.length)

    def _read_property(self, found: re.Match[str], is_tuple: bool, number: int) -> None:
        said = re.findall(r"[\w-]+", found["words"].lower())
        words = {word for word in said if word not in ("a", "an", "and", "all", "pairwise")}
        choices = map(self._names.__getitem__, re.findall(NAME, found["names"]))
        groups = [group for group in product(*choices) if len({f.scope for f in group}) == 1]
        if words & {"tree", "graph", "forest", "dag", "connected", "simple", "acyclic"}:
            self._read_graph(groups, words, number)
            return
        if unknown := words - {"distinct", "permutation", *ORDERS}:
            known = ", ".join(["distinct", *ORDERS, "a permutation", "a tree", "a graph"])
            raise ValueError(f"'{min(unknown)}' is not known; a list can be {known}")
        if is_tuple and (words != {"distinct"} or not groups):
            raise ValueError("values in brackets must be on the same lines, and be distinct")
        for fields in groups if is_tuple else [(field,) for field in self._fields(found)]:
            for kind in sorted(words):
                self._add(Property(kind, fields, number))

    def _read_graph(self, groups: list[tuple[Field, ...]], words: set[str], number: int) -> None:
        if unknown := words - GRAPH_WORDS.keys():
            raise ValueError(f"'{min(unknown)}' is not known; there are {', '.join(GRAPH_WORDS)}")
        if not groups or len(groups[0]) > 2 or (len(groups[0]) == 1 and "tree" not in words):
            raise ValueError("name the two ends of its edges, as in 'u v is a tree'")
        traits = frozenset(trait for word in words for trait in GRAPH_WORDS[word].split())
        if "undirected" in words and "acyclic" in traits:
            traits = traits - {"acyclic", "directed"} | {"forest", "simple"}
        for fields in groups:
            self._add(Property("graph" if fields[1:] else "parents", fields, number, traits))

    def _add(self, rule: Property) -> None:
        if rule.scope.parent is None:
            raise ValueError(f"{rule.fields[0].name} is one value, not a list; see != and <")
        if rule.kind not in ("distinct", *ORDERS) and not all(f.is_number for f in rule.fields):
            raise ValueError(f"{rule.fields[0].name} must be a number for that")
        self._spec.properties.append(rule)

    def _add_condition(self, test: Expr, number: int) -> bool:
        if not any(part.op == "name" for part in test.walk()):
            return False
        readings = list(self._names.readings(test))
        if not readings and test.leaf != IMPLIED:
            raise ValueError("it compares values from lists that are not on the same lines")
        for reading in readings:
            scope = scope_of(reading, self._spec.root)
            self._spec.conditions.append(Condition(reading, scope, number))
            for part in (part for part in reading.walk() if part.op in COMPARISONS):
                _take_decimals(*part.args)
                _take_decimals(*part.args[::-1])
        return bool(readings)


def _take_decimals(own: Expr, other: Expr) -> None:
    """As x has two in `x <= 1.00`, but none in `x <= 2.5*10^4` or `x <= 1.5*n`."""
    is_product = any(part.op == "*" for part in other.walk())
    if other.fields or (is_product and interval(other)[0] % 1 == 0):
        return
    written = (part.args[0].leaf for part in other.walk() if part.op == "number" and part.args)
    if own.op == "field" and not own.leaf.is_hidden:
        own.leaf.decimals = max([own.leaf.decimals, *written])

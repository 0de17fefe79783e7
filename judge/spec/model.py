"""A spec, once it is analysed: the layout of an input, and the rules on its values."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from judge.spec.analysis.analyser import analyse
from judge.spec.layout import NEWLINE, Field, Role, Scope
from judge.spec.rules.base import Rule
from judge.spec.syntax.printer import print_lines
from judge.spec.syntax.tree import Line


@dataclass(eq=False, repr=False)
class Spec:
    text: str
    lines: Sequence[Line]
    root: Scope
    rules: Sequence[Rule]

    @cached_property
    def items(self) -> list[Field | Scope]:
        return list(self.root.walk())

    @cached_property
    def fields(self) -> list[Field]:
        return [item for item in self.items if isinstance(item, Field)]

    @cached_property
    def scopes(self) -> list[Scope]:
        return [item for item in self.items if isinstance(item, Scope)]

    @cached_property
    def rules_after(self) -> dict[Field | Scope, list[Rule]]:
        """The rules that can be checked as soon as each item is known."""
        rules = defaultdict(list)
        for rule in self.rules:
            rules[max(rule.needs, key=lambda item: item.order)].append(rule)
        return {item: rules[item] for item in self.items}

    @cached_property
    def rules_on(self) -> dict[Field, list[Rule]]:
        return {field: [own for own in self.rules if field in own.fields] for field in self.fields}

    @cached_property
    def drawing_rules(self) -> dict[Field, list[Rule]]:
        """Those that draw each field themselves."""
        pairs = self.rules_on.items()
        return {field: [r for r in rules if field in r.drawn_fields] for field, rules in pairs}

    @cached_property
    def distinct_fields(self) -> set[Field]:
        return {field for rule in self.rules if rule.is_distinct for field in rule.fields}

    @cached_property
    def is_one_line(self) -> bool:
        ends = [scope.items.count(NEWLINE) for scope in self.scopes]
        return not any(ends) and NEWLINE not in self.root.items[:-1]

    @cached_property
    def largest_size(self) -> int:
        """Of any count or length."""
        return int(max((field.high for field in self.fields if field.is_size), default=0))

    @cached_property
    def tests(self) -> Scope | None:
        """The tests, if a file has only them and their count or end, and may have just one."""
        match self.root.items:
            case [Field() as count, "\n", Scope(is_tests=True, until=None) as tests]:
                pass
            case [Field(role=Role.COUNT) as count, Scope(is_tests=True) as tests, *rest]:
                if rest[len(tests.sentinel) + bool(tests.sentinel) :]:
                    return None
            case _:
                return None
        return tests if tests.count == count.expr and count.low <= 1 else None

    def join_tests(self, tests: Sequence[bytes]) -> bytes:
        assert self.tests
        head = b"" if self.tests.until else b"%d\n" % len(tests)
        end = " ".join(self.tests.sentinel) + NEWLINE * bool(self.tests.sentinel)
        return b"".join([head, *tests, end.encode()])

    @cached_property
    def normal_form(self) -> str:
        """Its text without what has no meaning, such as comments."""
        return print_lines(
            Line(0, own.indent, own.statement) for own in self.lines if own.statement
        )

    def quote(self, line: int) -> str:
        return f"line {line}, {self.lines[line - 1].text}"

    def __reduce__(self) -> tuple[object, ...]:
        """A cluster's worker gets the text, which is far smaller than the rules."""
        return _received, (self.text,)


def parse_spec(text: str, *, needs_bounds: bool = True) -> Spec:
    """Raises SpecError. Without `needs_bounds`, the result may serve only to check inputs."""
    from judge.spec.syntax.parser import parse  # an exported package has no Lark

    return analysed(text, parse(text), needs_bounds=needs_bounds)


def analysed(text: str, lines: Sequence[Line], *, needs_bounds: bool = False) -> Spec:
    return Spec(text, lines, *analyse(lines, needs_bounds=needs_bounds))


@lru_cache(maxsize=8)
def _received(text: str) -> Spec:
    return parse_spec(text)

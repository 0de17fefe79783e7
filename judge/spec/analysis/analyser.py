"""Turn the lines of a spec into a layout and its rules."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from judge.spec.analysis import bounds
from judge.spec.analysis.chains import Test, tests_in
from judge.spec.analysis.decimals import take_decimals
from judge.spec.analysis.format import lay_out, not_sentinel
from judge.spec.analysis.names import Names, guarded
from judge.spec.errors import on_line
from judge.spec.expressions.intervals import always_holds, is_whole
from judge.spec.expressions.nodes import (
    Apply,
    Arithmetic,
    Comparison,
    Expr,
    Function,
    Number,
    Operator,
    Sign,
    at_most,
    is_multiple,
    less,
)
from judge.spec.layout import Field, Role, Scope, scope_of
from judge.spec.rules import domain
from judge.spec.rules.base import Rule
from judge.spec.rules.binary_tree import set_binary_tree
from judge.spec.rules.condition import Condition, Origin
from judge.spec.rules.phrase import Phrase
from judge.spec.rules.registry import condition_for, rules_in
from judge.spec.syntax.tree import (
    AlphabetDomain,
    BinaryTrees,
    Constraint,
    Decimals,
    Line,
    Property,
    SetDomain,
)

_NEVER = less(1, 0)


class _Conditional(NamedTuple):
    """`1 <= a <= n` gives 1 <= n only if the list a has an item."""

    condition: Condition
    assumes: tuple[Comparison, ...]


def analyse(lines: Sequence[Line], *, needs_bounds: bool) -> tuple[Scope, list[Rule]]:
    """Raises SpecError."""
    analyser = _Analyser(lines)
    # What a value is must be known before it is compared.
    analyser.read_domains()
    analyser.read_decimals()
    analyser.read_counts()
    analyser.read_rules()
    analyser.derive_bounds()
    if needs_bounds:
        bounds.require_bounds(analyser.fields)
    return analyser.root, [rule for rule in analyser.rules if _needs_check(rule)]


def _needs_check(rule: Rule) -> bool:
    return not isinstance(rule, Condition) or (
        rule.origin is not Origin.CHAIN and bool(rule.fields)
    )


class _Analyser:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._names = lines, Names()
        self.root = lay_out(lines, self._names)
        self.rules: list[Rule] = []
        self._conditionals: list[_Conditional] = []

    @property
    def fields(self) -> list[Field]:
        return [item for item in self.root.walk() if isinstance(item, Field)]

    @property
    def _scopes(self) -> list[Scope]:
        return [item for item in self.root.walk() if isinstance(item, Scope)]

    @property
    def _conditions(self) -> list[Condition]:
        return [rule for rule in self.rules if isinstance(rule, Condition)]

    def read_domains(self) -> None:
        for line in self._lines:
            with on_line(line.number):
                match line.statement:
                    case AlphabetDomain(names, letters):
                        for field in self._fields_named(names):
                            self.rules.append(domain.set_alphabet(field, letters, line.number))
                    case BinaryTrees(names):
                        for field in self._fields_named(names):
                            self.rules.append(set_binary_tree(field, line.number))
                    case SetDomain(names, words):
                        self._refuse_names_among_numbers(words)
                        for field in self._fields_named(names):
                            self.rules.append(domain.set_words(field, words, line.number))
        for order, item in enumerate(self.root.walk(), start=1):
            item.order = order

    def read_decimals(self) -> None:
        for line in self._lines:
            with on_line(line.number):
                match line.statement:
                    case Decimals(names, count, is_padded):
                        for field in self._fields_named(names):
                            field.decimals, field.is_padded = count, is_padded
                    case Constraint(test):
                        take_decimals(test, self._names)
        for field in (field for field in self.fields if field.alphabet or field.words):
            field.decimals = 0

    def read_counts(self) -> None:
        for scope in (scope for scope in self._scopes if not scope.is_kind):
            with on_line(scope.line):
                scope.count = count = self._names.count_of(scope)
                self._add(at_most(0, count), scope.line, Origin.CHAIN)
                if isinstance(count, Arithmetic) and count.operator is Operator.DIVIDE:
                    self._add(is_multiple(count.left, count.right), scope.line, Origin.RULE)
        for scope in (scope for scope in self._scopes if scope.sentinel):
            with on_line(scope.line):
                if test := not_sentinel(scope):
                    self._read_constraint(test, scope.line)

    def read_rules(self) -> None:
        for line in self._lines:
            with on_line(line.number):
                if isinstance(line.statement, Constraint):
                    self._read_constraint(line.statement.test, line.number)
        for line in self._lines:
            with on_line(line.number):
                if isinstance(written := line.statement, Property):
                    subjects = [self._names[name] for name in written.names]
                    resolve = partial(self._names.one_value, rows=subjects[0][0].scope)
                    self.rules += rules_in(Phrase(written, line.number, subjects, resolve))
        stated = list(self.rules)
        for rule in stated:
            with on_line(rule.line):
                rule.link(stated)
        for rule in stated:
            for test in rule.implied():
                self._add(test, rule.line, Origin.RULE, rule.fields[0].scope.parent)

    def derive_bounds(self) -> None:
        limits = [limit for own in self._conditions for limit in bounds.limits_of(own)]
        limits += [limit for own in self._conditionals for limit in bounds.limits_of(*own)]
        bounds.tighten(limits)
        if presumed := list(self._presumed(limits)):
            self.rules += presumed
            limits += [limit for own in presumed for limit in bounds.limits_of(own)]
            bounds.tighten(limits)
        for rule in self.rules:
            with on_line(rule.line):
                rule.verify()
        for condition in self._conditions:
            with on_line(condition.line):
                self._require_whole_gcd(condition.test)
        bounds.attach_bounds(limits)
        bounds.mark_sizes(self.fields, self._scopes)

    def _fields_named(self, names: Sequence[str]) -> list[Field]:
        fields = [field for name in names for field in self._names[name]]
        for field in (field for field in fields if field.is_hidden):
            raise ValueError(f"{field.name} is a count; bound it, as in 1 <= {field.name} <= 100")
        return fields

    def _refuse_names_among_numbers(self, words: Sequence[str]) -> None:
        others = [word for word in words if not domain.is_integer(word)]
        if 0 < len(others) < len(words) and all(word in self._names for word in others):
            raise ValueError(f"a set cannot name {others[0]}; write 'x = 1 or x = {others[0]}'")

    def _add(self, test: Expr, line: int, origin: Origin, within: Scope | None = None) -> None:
        scope = scope_of(test, self.root)
        scope = within if within and scope in within.path else scope
        self.rules.append(condition_for(test, scope, line, origin))

    def _read_constraint(self, written: Expr, line: int) -> None:
        if not self._names.named_in(written):
            raise ValueError("it compares nothing that is in the input")
        for test in tests_in(written, self._names):
            readings = list(map(guarded, self._names.readings(test.expr)))
            if not readings and not test.via:
                raise ValueError("it compares values from lists that are not on the same lines")
            for reading in readings:
                scope, origin = (
                    scope_of(reading, self.root),
                    Origin.CHAIN if test.via else Origin.STATED,
                )
                condition = condition_for(reading, scope, line, origin)
                if assumes := self._assumed_by(test, scope):
                    self._conditionals.append(_Conditional(condition, assumes))
                else:
                    self.rules.append(condition)

    def _assumed_by(self, test: Test, scope: Scope) -> tuple[Comparison, ...]:
        """What must hold for the values between its two sides to exist."""
        assumes: tuple[Comparison, ...] = ()
        for value in (value for value in test.via if self._names.named_in(value)):
            options = [
                bounds.has_rows(scope_of(own, self.root), scope)
                if guarded(own) is own
                else (_NEVER,)
                for own in self._names.readings(value)
            ]
            assumes += min(options, key=len, default=(_NEVER,))
        return assumes

    def _presumed(self, limits: Sequence[bounds.Limit]) -> Iterator[Condition]:
        """What a person means without saying it. In `1 <= u < v <= n <= 9`, n is at least 1 even
        if there is no u. And a list that runs until something ends it is not empty."""
        stated = {
            (limit.field, limit.bound.is_upper)
            for limit in limits
            if limit.condition.origin is Origin.STATED and not limit.bound.value.fields
            if limit.always_applies
        }
        for field in () if self.root.is_json else self.fields:
            if field.role is Role.COUNT and (field, False) not in stated:
                yield condition_for(at_most(1, field.expr), field.scope, field.line, Origin.RULE)
        for condition, assumes in self._conditionals:
            sides = {(field, bound.is_upper) for field, bound in condition.bounds}
            if all(map(always_holds, assumes)) or sides <= stated:
                continue
            is_open = any(math.inf == (f.high if is_upper else -f.low) for f, is_upper in sides)
            if is_open or len(condition.fields) == 1:
                yield condition_for(
                    _eased(condition.test), condition.scope, condition.line, Origin.RULE
                )

    def _require_whole_gcd(self, test: Expr) -> None:
        def without_exact_division(part: Expr) -> Expr | None:
            stated = {condition.test for condition in self._conditions}
            is_quotient = isinstance(part, Arithmetic) and part.operator is Operator.DIVIDE
            return (
                part.operands[0] if is_quotient and is_multiple(*part.operands) in stated else None
            )

        for part in test.walk():
            is_gcd = isinstance(part, Apply) and part.function is Function.GCD
            if is_gcd and not is_whole(part.replace(without_exact_division)):
                raise ValueError("gcd needs whole numbers; to round down, write n // 2 for n / 2")


def _eased(test: Expr) -> Expr:
    """`1 < n` only says that two different items fit, which an empty list does not need."""
    match test:
        case Comparison(Sign.LESS, Number(low), right) if low >= 1:
            return at_most(Number(low), right)
    return test

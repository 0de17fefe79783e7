"""Queries that depend on earlier ones: `x is a multiset, removed by y`.

Each query with x adds it. `removed by` and `read by` name values that must be present then, or
kinds of query that need something to be present. `filled by` names a list that it starts with.
In a `set`, only what is absent is added.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import Expr, FieldValue, Number, Text
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope, needed_by, scope_of
from judge.spec.rules.base import Rule
from judge.spec.rules.condition import value_count
from judge.spec.rules.distinct import Distinct
from judge.spec.rules.phrase import Phrase, require_alike
from judge.spec.sampling.base import Chance, ValueSampler
from judge.spec.sampling.column import Column

USAGE = "a multiset removed by y", "a set", "a stack", "a queue"
_REDRAWS = 60


class _Action(Enum):
    ADD = auto()
    REMOVE = auto()
    READ = auto()


class _Query(NamedTuple):
    action: _Action
    kind: Scope
    value: Field | None


def read(phrase: Phrase) -> Iterator[Rule]:
    if not (words := phrase.take("multiset", "set", "stack", "queue", "heap")):
        return
    added = list(phrase.each())
    queries = [_query(_Action.ADD, field.expr, added[0]) for field in added]
    for action, preposition in ((_Action.REMOVE, "removed by"), (_Action.READ, "read by")):
        queries += [_query(action, own, added[0]) for own in phrase.take_clause(preposition)]
    if len({query.kind for query in queries}) < len(queries):
        raise ValueError("a kind of query can do only one thing; give each its own name")
    takes_any = any(own.action is _Action.REMOVE and not own.value for own in queries)
    names_values = any(own.action is not _Action.ADD and own.value for own in queries)
    if (takes_any or words[0] not in ("set", "multiset")) and (names_values or "set" in words):
        raise ValueError("it is not known which values are left, so name only kinds of query")
    rows = added[0].scope.outer
    if initial := phrase.take_field("filled by"):
        require_alike(initial, added[0])
        is_list = initial.scope.parent and initial.scope.outer in rows.outer.path
        if not is_list or initial.order > rows.order:
            raise ValueError(f"{initial.name} must be a list that comes before the queries")
        yield from [Distinct(phrase.line, (initial,))] * ("set" in words)
    kind = queries[0].kind.count.fields[0]
    by_kind = {kind.kinds.index(query.kind): query for query in queries}
    container = _Container(kind, by_kind, initial, is_set="set" in words)
    yield Occupancy(phrase.line, (kind,), container)
    if names_values or container.is_set:
        yield Contents(phrase.line, tuple(own.value for own in queries if own.value), container)


def _query(action: _Action, named: Expr, added: Field) -> _Query:
    if not added.scope.is_kind or not added.scope.outer.parent:
        raise ValueError(f"{added.name} must be in one kind of query, as in 'q lines: 1 x | 2 y'")
    for scope in added.scope.count.fields[0].kinds:
        if isinstance(named, FieldValue) and named.field.scope is scope:
            require_alike(named.field, added)
            return _Query(action, scope, named.field)
        if isinstance(named, Number | Text) and scope.items[0] == str(named.value):
            return _Query(action, scope, None)
    raise ValueError(f"it names something that is not in the queries that have {added.name}")


class _Container(NamedTuple):
    kind: Field
    queries: dict[int, _Query]  # by the value of `kind`
    initial: Field | None
    is_set: bool

    def histories(self, instance: Instance) -> Iterator[tuple[list[Any], range]]:
        """For each list of queries: what is there at first, and its rows."""
        rows, initial = self.kind.scope, self.initial
        starts: list[list[Any]] = [[]] * instance.rows(rows.outer)
        if initial:
            values, spans = instance.scaled(initial), list(instance.spans(initial.scope))
            owners = instance.owners(initial.scope.outer, rows.outer)
            starts = [values[slice(*spans[owner])] for owner in owners]
        return zip(starts, (range(*span) for span in instance.spans(rows)), strict=True)


@dataclass(eq=False)
class Occupancy(Rule):
    """The kinds of the queries never need something of an empty container, or add to a full set."""

    container: _Container
    capacity: Expr | None = None

    def link(self, rules: Sequence[Rule]) -> None:
        added = [own.value for own in self.container.queries.values() if own.action is _Action.ADD]
        if self.container.is_set and len(added) == 1 and added[0] and not self.container.initial:
            capacity, rows = value_count(added[0], rules), self.fields[0].scope
            is_known = capacity and all(own.order < rows.order for own in needed_by(capacity))
            if capacity and is_known and scope_of(capacity, rows.path[0]) in rows.outer.path:
                self.capacity = capacity

    def holds(self, instance: Instance) -> bool:
        return next(self._misplaced(instance, instance.columns[self.fields[0]]), None) is None

    def repair(self, column: Column) -> None:
        queries = self.container.queries
        adding = [kind for kind, own in queries.items() if own.action is _Action.ADD]
        others = [kind for kind in range(column.highs[0] + 1) if kind not in adding]
        for row in self._misplaced(column.instance, column.values):
            column.values[row] = column.rng.choice(
                others if column.values[row] in adding else adding
            )

    def _misplaced(self, instance: Instance, kinds: list[int]) -> Iterator[int]:
        """Each row whose kind cannot come there. The caller may change it before going on."""
        actions = {kind: query.action for kind, query in self.container.queries.items()}
        outer = self.fields[0].scope.outer
        capacities = instance.column(self.capacity or Number(float("inf")), outer)
        for (start, rows), capacity in zip(
            self.container.histories(instance), capacities, strict=True
        ):
            size = len(start)
            for row in rows:
                action = actions.get(kinds[row])
                if action and (size >= capacity if action is _Action.ADD else not size):
                    yield row
                    action = actions.get(kinds[row])
                size += (action is _Action.ADD) - (action is _Action.REMOVE)


@dataclass(eq=False)
class Contents(Rule):
    container: _Container

    def holds(self, instance: Instance) -> bool:
        columns = {field: instance.scaled(field) for field in self.fields}
        return not any(self._wrong(instance, columns))

    @property
    def drawn_fields(self) -> tuple[Field, ...]:
        return self.fields

    def draw(self, instance: Instance, sampler: ValueSampler) -> None:
        for field in self.fields:
            instance.counts[field.scope] = instance.counts_of(field.scope)
            room = 2 * instance.rows(field.scope) if self.container.is_set else 1
            for own in filter(None, (field.length, field)):
                values = sampler.column(instance, own, room) if instance.rows(own.scope) else []
                if values is None:
                    raise IllegalInput(line=self.line)
                instance.store(own, values)
        columns = [Column(instance, field, sampler, is_distinct=False) for field in self.fields]
        self._correct(instance, columns, sampler)
        for column in columns:
            column.publish()

    def repair(self, column: Column) -> None:
        self._correct(column.instance, [column], column.chance)

    def _correct(self, instance: Instance, columns: list[Column], chance: Chance) -> None:
        changeable = {column.field: column for column in columns}
        values = {field: instance.scaled(field) for field in self.fields}
        values |= {column.field: column.values for column in columns}
        for query, row, present in self._wrong(instance, values):
            if query.value not in changeable or (query.action is not _Action.ADD and not present):
                raise IllegalInput(line=self.line)
            column = changeable[query.value]
            if query.action is not _Action.ADD:
                column.values[row] = present.any(chance)
                continue
            for tries in range(_REDRAWS):
                column.redraw(row, tries)
                if column.values[row] not in present:
                    break
            else:
                rest = column.outwards(row, column.values[row], 1) if column.lows else ()
                column.values[row] = next((v for v in rest if v not in present), column.values[row])

    def _wrong(
        self, instance: Instance, values: dict[Field, list[Any]]
    ) -> Iterator[tuple[_Query, int, "_Multiset"]]:
        """Each query whose value is wrong then. The caller may change it before going on."""
        container, next_row = self.container, dict.fromkeys(self.fields, 0)
        for start, rows in container.histories(instance):
            present = _Multiset(start)
            for kind in instance.columns[container.kind][rows.start : rows.stop]:
                if not (query := container.queries.get(kind)) or not query.value:
                    continue
                column, row = values[query.value], next_row[query.value]
                next_row[query.value] += 1
                is_there, adds = column[row] in present, query.action is _Action.ADD
                if (is_there and container.is_set) if adds else not is_there:
                    yield query, row, present
                if adds:
                    present.add(column[row])
                elif query.action is _Action.REMOVE:
                    present.remove(column[row])


class _Multiset:
    """It can also give a random member in constant time."""

    def __init__(self, values: list[Any]) -> None:
        self._counts: dict[Any, int] = {}
        self._seen: list[Any] = []  # the members, and some that were
        for value in values:
            self.add(value)

    def __bool__(self) -> bool:
        return bool(self._counts)

    def __contains__(self, value: Any) -> bool:
        return value in self._counts

    def add(self, value: Any) -> None:
        self._counts[value] = self._counts.get(value, 0) + 1
        self._seen.append(value)

    def remove(self, value: Any) -> None:
        if (count := self._counts.pop(value, 0)) > 1:
            self._counts[value] = count - 1

    def any(self, chance: Chance) -> Any:
        while self._seen[at := chance.pick(0, len(self._seen) - 1)] not in self:
            self._seen[at] = self._seen[-1]
            self._seen.pop()
        return self._seen[at]

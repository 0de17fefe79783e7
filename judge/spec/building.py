"""Build a legal input one field after the other, or repair one that was changed."""

import math
from functools import lru_cache

from judge.spec.errors import IllegalInput, InputTooLarge
from judge.spec.expressions.intervals import interval
from judge.spec.instance import MAX_VALUES, Instance
from judge.spec.layout import Field, Scope
from judge.spec.model import Spec
from judge.spec.sampling.base import Chance, ValueSampler
from judge.spec.sampling.column import Column

_ROUNDS = 40
_LEAST_ROWS, _LEAST_LETTERS = 50_000, 10**6  # that an input of any size may have
_VALUES_PER_SIZE = 20


def build_input(spec: Spec, sampler: ValueSampler) -> Instance:
    """Raises IllegalInput at a dead end."""
    instance = Instance(spec.root)
    for item in spec.items:
        sampler.check_time()
        if isinstance(item, Scope):
            instance.counts[item] = instance.counts_of(item)
            _limit_volume(instance.rows(item), item, sampler.size)
        elif item not in instance.columns:
            draw_field(spec, instance, item, sampler)
        meet_rules(spec, instance, item, sampler, _ROUNDS)
    return instance


def repair_input(spec: Spec, instance: Instance, chance: Chance, rounds: int) -> None:
    """Cut each list and string to its count, and repair each rule. Raises IllegalInput."""
    for item in spec.items:
        if isinstance(item, Scope):
            _cut_lists(instance, item)
        elif item.length:
            pairs = zip(instance.columns[item], instance.columns[item.length], strict=True)
            instance.store(item, [text[:length] for text, length in pairs])
        meet_rules(spec, instance, item, chance, rounds)


def draw_field(spec: Spec, instance: Instance, field: Field, sampler: ValueSampler) -> None:
    rules = spec.rules_on[field]
    for rule in spec.drawing_rules[field]:
        # A field that is known has passed its checks, and must stay as it is.
        if instance.columns.keys().isdisjoint(rule.drawn_fields):
            rule.draw(instance, sampler)
            return
    if not instance.rows(field.scope):
        instance.columns[field] = []
        return
    if field.length:
        _limit_volume(sum(instance.columns[field.length]), field, sampler.size)
    room = 1
    if field in spec.distinct_fields:
        room = 2 * max(instance.counts[field.scope]) * math.prod(rule.spacing for rule in rules)
    if (values := sampler.column(instance, field, room)) is None:
        raise IllegalInput(line=max((rule.line for rule in rules), default=field.line))
    instance.store(field, values)


def meet_rules(
    spec: Spec, instance: Instance, item: Field | Scope, chance: Chance, rounds: int
) -> None:
    """One repair may undo another, so it goes round the rules until all hold together."""
    rules, column = spec.rules_after[item], None
    step = holding = 0
    while holding < len(rules):
        rule, attempt = rules[step % len(rules)], step // len(rules)
        step, holding = step + 1, holding + 1
        if rule.holds(instance):
            continue
        if isinstance(item, Scope) or attempt == rounds:
            raise IllegalInput(line=rule.line)
        chance.check_time()
        is_distinct = any(own.is_distinct for own in rules)
        column = column or Column(instance, item, chance, is_distinct=is_distinct)
        column.attempt, holding = attempt, 0
        rule.repair(column)
        column.publish()
    if isinstance(item, Field) and item.length:  # its strings may now have other lengths
        instance.store(item, instance.columns[item])
        for rule in (rule for rule in spec.rules_after[item.length] if not rule.holds(instance)):
            raise IllegalInput(line=rule.line)


def _cut_lists(instance: Instance, scope: Scope) -> None:
    if (wanted := instance.counts_of(scope)) != instance.counts[scope]:
        pairs = list(zip(wanted, instance.counts[scope], strict=True))
        if any(want > have for want, have in pairs):
            raise IllegalInput(line=scope.line)
        instance.keep_rows(scope, [at < want for want, have in pairs for at in range(have)])


def _limit_volume(volume: int, item: Field | Scope, size: int) -> None:
    """A grid or 2^n items would otherwise be far larger than the size suggests."""
    least = _LEAST_ROWS if isinstance(item, Scope) else _LEAST_LETTERS
    if volume > least and volume > min(
        MAX_VALUES, _VALUES_PER_SIZE * max(size, _least_volume(item))
    ):
        raise InputTooLarge(line=item.line)


@lru_cache(maxsize=64)
def _least_volume(item: Field | Scope) -> int:
    """The rows or letters that it has in the smallest input that has any."""
    if isinstance(item, Field):
        return _least_volume(item.scope) * int(item.length.low if item.length else 1)
    return math.prod(int(max(1, interval(scope.count).low)) for scope in item.path)

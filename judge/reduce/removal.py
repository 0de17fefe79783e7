"""Lower a count in an input, and remove the same places from all that it counts."""

from judge.spec.expressions.nodes import Position
from judge.spec.expressions.solving import difference
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.model import Spec
from judge.spec.rules.base import Removal


def remove_items(spec: Spec, instance: Instance, removal: Removal) -> Instance:
    """Returns a copy, which may still need repair."""
    count, smaller = removal.counter, instance.copy()
    rules = [rule for rule in spec.rules if rule.shrinks_with(count)]
    for rule in rules:
        rule.shrink(smaller, removal)
    smaller.columns[count] = list(instance.columns[count])
    smaller.columns[count][removal.row] -= removal.size
    for scope in spec.scopes:
        offset = difference(scope.count, count.expr)
        if offset is not None and all(rule.fields[0].scope is not scope for rule in rules):
            _remove_rows(smaller, scope, removal, max(0, removal.start + min(int(offset), 0)))
    for field in spec.fields:
        if field.length and _is_at_least(field.length, count):
            pairs = zip(smaller.columns[field], removal.applies(smaller, field.scope), strict=True)
            end = removal.start + removal.size
            smaller.store(field, [s[: removal.start] + s[end:] if own else s for s, own in pairs])
    return smaller


def renumber_places(spec: Spec, instance: Instance, removal: Removal) -> Instance | None:
    """A copy in which the values that may be places still mean the same items, if there are any."""
    done = {f for rule in spec.rules if rule.shrinks_with(removal.counter) for f in rule.fields}
    places = [own for own in spec.fields if _is_place(own, removal.counter) and own not in done]
    renumbered = instance.copy()
    for field in places:
        first = removal.start + min(1, int(field.low))
        pairs = zip(instance.columns[field], removal.applies(instance, field.scope), strict=True)
        renumbered.columns[field] = [
            max(first, value - removal.size) if own and value > first else value
            for value, own in pairs
        ]
    return renumbered if places else None


def _remove_rows(instance: Instance, scope: Scope, removal: Removal, first: int) -> None:
    is_kept: list[bool] = []
    for applies, length in zip(
        removal.applies(instance, scope.outer), instance.counts[scope], strict=True
    ):
        start = min(first, length)
        size = min(removal.size, length - start) * applies
        is_kept += [True] * start + [False] * size + [True] * (length - start - size)
    instance.keep_rows(scope, is_kept)


def _is_at_least(length: Field, count: Field) -> bool:
    lower = [bound.value for bound in length.bounds if not bound.is_upper]
    return length is count or count.expr in lower


def _is_place(field: Field, count: Field) -> bool:
    """Whether it may be a position among the things that are counted."""
    uppers = (part for bound in field.bounds if bound.is_upper for part in bound.value.walk())
    counts = (part.scope.count if isinstance(part, Position) else part for part in uppers)
    is_bounded = any(difference(own, count.expr) is not None for own in counts)
    is_plain = not (field.is_size or field.words or field.decimals)
    return is_bounded and is_plain and count.scope in field.scope.path

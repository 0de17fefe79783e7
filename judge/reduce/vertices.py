"""Remove vertices from a graph in an input, keeping it the kind of graph that it is."""

from judge.inputs.spec.instance import Instance
from judge.inputs.spec.model import Property


def remove_vertices(
    instance: Instance, rule: Property, is_own: list[bool], start: int, size: int
) -> None:
    """In a connected graph, each is merged into a neighbour that stays."""
    assert rule.vertices and rule.scope.parent
    starts, ends = (list(instance.columns[field]) for field in rule.fields)
    kept, firsts = [True] * len(starts), instance.column(rule.vertices[0], rule.scope.parent)
    for own, first, (begin, stop) in zip(is_own, firsts, instance.spans(rule.scope), strict=True):
        gone, rows = range(first + start, first + start + size), range(begin, stop) if own else ()
        neighbours: dict[int, list[int]] = {}
        for at in rows:
            neighbours.setdefault(starts[at], []).append(ends[at])
            neighbours.setdefault(ends[at], []).append(starts[at])
        labels = {v: v - size * (v >= gone.stop) for v in neighbours if v not in gone}
        for vertex in (queue := list(labels) if "connected" in rule.traits else []):
            for other in (other for other in neighbours[vertex] if other not in labels):
                labels[other] = labels[vertex]
                queue.append(other)
        seen: set[tuple[int | None, int | None]] = set()
        for at in rows:
            u, v = labels.get(starts[at]), labels.get(ends[at])
            is_merged = starts[at] in gone or ends[at] in gone
            kept[at] = (
                u is not None
                and v is not None
                and not (is_merged and (u == v or {(u, v), (v, u)} & seen))
            )
            seen.add((u, v))
            if (
                kept[at]
                and u
                and v
                and "directed" not in rule.traits
                and (u < v) != (starts[at] < ends[at])
            ):
                u, v = v, u
            starts[at], ends[at] = u, v
    instance.columns[rule.fields[0]], instance.columns[rule.fields[1]] = starts, ends
    instance.keep_rows(rule.scope, kept)
    count = rule.scope.count
    if (
        count.op == "field"
        and count.leaf.scope is rule.scope.parent
        and count.leaf not in rule.vertices[1].fields
    ):
        instance.columns[count.leaf] = list(instance.counts[rule.scope])

"""Find a series such as a_1, a_2, ..., a_n among neighbouring formulas."""

from collections.abc import Sequence

from judge.statements.formulas.tree import Dots, Node, Number, Series, Symbol

_MAX_PERIOD = 4


def series_around(
    nodes: Sequence[Node], dots: int, sign: str = ","
) -> tuple[int, int, Series] | None:
    """Where it starts and ends, given the place of its dots."""
    names = [node.name if isinstance(node, Symbol) and node.subscripts else None for node in nodes]
    for period in range(1, min(dots, _MAX_PERIOD) + 1):
        turn = names[dots - period : dots]
        if all(turn) and names[dots + 1 : dots + 1 + period] == turn:
            start, end = dots - period, dots + 1 + period
            while start >= period and names[start - period : start] == turn:
                start -= period
            while names[end : end + period] == turn:
                end += period
            first, last = nodes[start : start + period], nodes[end - period : end]
            return start, end, Series(tuple(first), tuple(last), sign)
    start = dots
    while start and isinstance(nodes[start - 1], Number):
        start -= 1
    if start < dots < len(nodes) - 1:
        return start, dots + 2, Series((nodes[start],), (nodes[dots + 1],), sign)
    return None


def with_series(nodes: Sequence[Node], sign: str = ",") -> tuple[Node, ...]:
    if Dots() in nodes and (found := series_around(nodes, nodes.index(Dots()), sign)):
        start, end, series = found
        return (*nodes[:start], series, *nodes[end:])
    return tuple(nodes)

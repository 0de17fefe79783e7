"""Random small specs, each with its meaning written again in plain Python.

Nothing here imports the judge. A rule is its text and a Python expression on the input's values.
"""

import itertools
import math
from typing import NamedTuple

from hypothesis import strategies as st


class Format(NamedTuple):
    text: str
    inputs: object  # yields the values of each input that the text allows, and its lines
    rules: list
    numbers: list  # formulas with one value
    items: list  # names with a value in each row


def _lists(values, count):
    return map(list, itertools.product(values, repeat=count))


def _array_inputs():
    for n, k in itertools.product(range(4), range(-1, 3)):
        yield from (({"n": n, "k": k, "a": a}, [[n, k], a]) for a in _lists(range(4), n))


def _two_array_inputs():
    for n in (1, 2):
        for a, b in itertools.product(_lists((1, 2, 3), n), repeat=2):
            yield {"n": n, "a": a, "b": b}, [[n], a, b]


def _edge_inputs():
    for n, m in itertools.product((1, 2, 3), range(4)):
        for edges in _lists(list(itertools.product(range(1, n + 1), repeat=2)), m):
            u, v = ([edge[end] for edge in edges] for end in (0, 1))
            yield {"n": n, "m": m, "u": u, "v": v, "edges": edges}, [[n, m], *edges]


def _string_inputs():
    for n in range(1, 5):
        yield from (({"n": n, "s": "".join(s)}, [[n], ["".join(s)]]) for s in _lists("()x", n))


def _query_inputs():
    for q in (1, 2, 3, 4):
        for queries in _lists(list(itertools.product((1, 2), (1, 2))), q):
            x, y = ([value for own, value in queries if own == kind] for kind in (1, 2))
            yield {"q": q, "x": x, "y": y, "queries": queries}, [[q], *queries]


def _matrix_inputs():
    for n in (1, 2, 3):
        for g in _lists(list(_lists((0, 1), n)), n):
            yield {"n": n, "g": g}, [[n], *g]


def _sentinel_inputs():
    for m in (1, 2, 3):
        yield from (({"m": m, "a": a}, [*([v] for v in a), [0]]) for a in _lists((-1, 1, 2), m))


def _components(n, edges):
    labels = list(range(n + 1))
    for u, v in edges:
        labels = [labels[u] if label == labels[v] else label for label in labels]
    return len(set(labels[1:]))


def _is_balanced(s):
    depths = list(itertools.accumulate((sign == "(") - (sign == ")") for sign in s))
    return min(depths) >= 0 == depths[-1]


def _replays(queries, is_set):
    present = []
    for kind, value in queries:
        if (value in present and is_set) if kind == 1 else value not in present:
            return False
        (present.append if kind == 1 else present.remove)(value)
    return True


def _turns(points):
    triples = itertools.combinations(points, 3)
    return [(b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) for a, b, c in triples]


_HELPERS = {
    "components": _components,
    "is_balanced": _is_balanced,
    "replays": _replays,
    "turns": _turns,
    "gcd": math.gcd,
    "pairs": itertools.pairwise,
}
_LIST_RULES = [
    ("a is distinct", "len(set(a)) == len(a)"),
    ("a is sorted", "a == sorted(a)"),
    ("a is decreasing", "a == sorted(set(a), reverse=True)"),
    ("a repeats at most 2 times", "all(a.count(v) <= 2 for v in a)"),
    ("a[i] != a[i+1]", "all(v != w for v, w in pairs(a))"),
    ("a[i] + 1 <= a[i+1]", "all(v < w for v, w in pairs(a))"),
    ("a[1] = 1", "a[:1] in ([], [1])"),
    ("a[2] < a[1]", "len(a) < 2 or a[1] < a[0]"),
    ("a != i", "all(v != i for i, v in enumerate(a, 1))"),
    ("a is prime", "set(a) <= {2, 3}"),
    ("sum(a) is even", "sum(a) % 2 == 0"),
]
_LIST_NUMBERS = [
    ("sum(a)", "sum(a)"),
    ("max(a)", "max(a, default=0)"),
    ("min(a)", "min(a, default=0)"),
    ("distinct(a)", "len(set(a))"),
    ("count(a > 1)", "sum(v > 1 for v in a)"),
]
FORMATS = [
    Format(
        "n k\na[n]\n0 <= n <= 3\n-1 <= k <= 2\n0 <= a <= 3",
        _array_inputs,
        [
            *_LIST_RULES,
            ("a is a permutation", "sorted(a) == list(range(n))"),
            ("k in a", "k in a"),
            ("k not in a", "k not in a"),
            ("if k != 0 then a % k = 0", "not k or all(v % k == 0 for v in a)"),
            ("gcd(n, k) = 1", "gcd(n, k) == 1"),
        ],
        [("n", "n"), ("k", "k"), *_LIST_NUMBERS],
        ["a"],
    ),
    Format(
        "n\na[n]\nb[n]\n1 <= n <= 2\na in {1, 2, 3}\n1 <= b <= 3",
        _two_array_inputs,
        [
            *_LIST_RULES,
            ("b is a permutation of a", "sorted(a) == sorted(b)"),
            ("a is a subset of b", "sorted(a) == sorted(b)"),
            ("b in a", "set(b) <= set(a)"),
            ("a not in b", "not set(a) & set(b)"),
        ],
        [("n", "n"), ("sum(b)", "sum(b)"), *_LIST_NUMBERS],
        ["a", "b"],
    ),
    Format(
        "n m\nm lines: u v\n1 <= n <= 3\n0 <= m <= 3\n1 <= u, v <= n",
        _edge_inputs,
        [
            ("u v is a tree", "m == n - 1 and components(n, edges) == 1"),
            ("u v is a forest", "m == n - components(n, edges)"),
            ("u v is a connected graph", "components(n, edges) == 1"),
            ("u v is a simple graph", "len({frozenset(e) for e in edges if e[0] != e[1]}) == m"),
            (
                "u v is a graph\nu v has degree at most 2",
                "all((u + v).count(x) <= 2 for x in u + v)",
            ),
            (
                "u v is a directed graph\nu has degree exactly 1",
                "sorted(u) == list(range(1, n + 1))",
            ),
            ("1 <= u < v <= n", "all(x < y for x, y in edges)"),
            ("(u, v) are distinct", "len(set(edges)) == m"),
            ("(u, v) has no three on a line", "len(set(edges)) == m and all(turns(edges))"),
            ("(u, v) is a convex polygon, clockwise", "m == 3 and turns(edges)[0] < 0"),
        ],
        [("n", "n"), ("m", "m")],
        [],
    ),
    Format(
        "n\ns\n1 <= n <= 4\ns in [()x]\n|s| = n",
        _string_inputs,
        [
            ("s is balanced", "is_balanced(s)"),
            ('s[1] != "x"', "s[0] != 'x'"),
            ("s[1] = s[n]", "s[0] == s[-1]"),
        ],
        [("n", "n"), ('count(s, "x")', "s.count('x')"), ("distinct(s)", "len(set(s))")],
        [],
    ),
    Format(
        "q\nq lines: 1 x | 2 y\n1 <= q <= 4\n1 <= x, y <= 2",
        _query_inputs,
        [
            ("x is a multiset, removed by y", "replays(queries, False)"),
            ("x is a set, removed by y", "replays(queries, True)"),
        ],
        [("q", "q")],
        ["x"],
    ),
    Format(
        "n\nn lines: g[n]\n1 <= n <= 3\n0 <= g <= 1",
        _matrix_inputs,
        [
            ("g[i][j] = g[j][i]", "g == [list(column) for column in zip(*g)]"),
            ("g[i][i] = 0", "not any(g[i][i] for i in range(n))"),
            ("g is sorted", "all(row == sorted(row) for row in g)"),
            ("sum(g) = 1", "all(sum(row) == 1 for row in g)"),
        ],
        [("n", "n"), ("sum(sum(g))", "sum(map(sum, g))")],
        [],
    ),
    Format(
        "m lines until 0: a\nm <= 3\n-1 <= a <= 2",
        _sentinel_inputs,
        _LIST_RULES,
        [("m", "m"), *_LIST_NUMBERS],
        ["a"],
    ),
]
_SIGNS = [("<", "<"), ("<=", "<="), ("=", "=="), ("!=", "!="), (">=", ">=")]
_CONSTANTS = [(str(value), str(value)) for value in (0, 1, 2, 3)]


def _joined(template, *parts):
    return tuple(template.format(*(part[side] for part in parts)) for side in (0, 1))


def _comparisons(numbers, items):
    named = st.sampled_from(numbers + [(name, f"_{name}") for name in items])
    atoms = named | st.sampled_from(_CONSTANTS)
    templates = st.sampled_from(["{} + {}", "{} - {}", "{} * {}", "min({}, {})", "abs({} - {})"])
    values = (
        named
        | st.builds(_joined, templates, named, atoms)
        | st.builds(_joined, st.sampled_from(["{} % 2", "{} // 2", "-{}"]), named)
    )
    signs, ordered = st.sampled_from(_SIGNS), st.sampled_from(_SIGNS[:2])
    chains = st.builds(_joined, st.just("{} {} {} {} {}"), named, ordered, values, ordered, named)
    return st.builds(_joined, st.just("{} {} {}"), values, signs, atoms), chains


@st.composite
def _formulas(draw, form):
    simple, chains = _comparisons(form.numbers, form.items)
    (first, second), kind = (draw(simple), draw(simple)), draw(st.integers(0, 5))
    if kind < 3:
        text, code = first
    elif kind == 3:
        text, code = _joined("{} or {}", first, second)
    elif kind == 4:
        text, code = f"if {first[0]} then {second[0]}", f"not ({first[1]}) or {second[1]}"
    else:  # within 'or', a chain holds or fails as a whole, in each row
        text, code = _joined("{} or {}", draw(chains), first)
    if used := [name for name in form.items if f"_{name}" in code]:
        code = (
            f"all({code} for {', '.join('_' + name for name in used)}, in zip({', '.join(used)}))"
        )
    return text, code


class RandomSpec(NamedTuple):
    text: str
    legal: set
    illegal: set
    with_empty_list: set


@st.composite
def random_specs(draw):
    form = draw(st.sampled_from(FORMATS))
    rules = draw(st.lists(st.sampled_from(form.rules), max_size=2, unique=True))
    rules += draw(st.lists(_formulas(form), max_size=2))
    test = compile(" and ".join(["True", *(f"({code})" for _, code in rules)]), "rules", "eval")
    spec = RandomSpec("\n".join([form.text, *(text for text, _ in rules)]), set(), set(), set())
    for values, lines in form.inputs():
        text = "".join(" ".join(map(str, line)) + "\n" for line in lines).encode()
        (spec.legal if eval(test, _HELPERS | values) else spec.illegal).add(text)
        spec.with_empty_list.update([text] * ([] in values.values()))
    return spec

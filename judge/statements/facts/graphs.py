"""Find what kind of graph the input's edges form."""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise

from judge.spec.layout import Field
from judge.statements.draft import Draft
from judge.statements.sentences import Sentence

_IMPLIED = {"simple": {"no_loops", "no_multi_edges"}, "acyclic": {"no_loops"}}
_WORDS = {
    "simple": "simple",
    "no_multi_edges": "simple",
    "connected": "connected",
    "acyclic": "acyclic",
}


def add_graph(draft: Draft, said: Mapping[str, Sentence]) -> set[str]:
    """`said` has the first sentence for each kind of phrase. Returns the kinds that now hold."""
    taken = {"directed"}
    pairs = list(_edge_lists(draft))
    if "tree" in said:
        source = said["tree"].text
        trees = [draft.add(f"{u.name} {v.name} is a tree", source=source) for u, v in pairs]
        if any(trees) or _add_parents(draft, source):
            return {*said}
    words = list(dict.fromkeys(_WORDS[kind] for kind in _WORDS if kind in said))
    directed = "directed " * ("directed" in said)
    for u, v in pairs[:2]:
        for chosen in (
            own for size in range(len(words), 0, -1) for own in combinations(words, size)
        ):
            source = next(said[kind].text for kind in said if _WORDS.get(kind) in chosen)
            if draft.add(
                f"{u.name} {v.name} is a {' '.join(chosen)} {directed}graph", source=source
            ):
                taken |= {*chosen, *(kind for word in chosen for kind in _IMPLIED.get(word, ()))}
                break
        loops = None if "no_loops" in taken else said.get("no_loops")
        if loops and draft.add(f"{u.name} != {v.name}", source=loops.text):
            taken.add("no_loops")
        if taken != {"directed"}:
            break
    for u, v in pairs[:1]:  # it may be a tree in words that the lexicon lacks
        if u.bounds and len(draft.seen(u.name)) > 2 and "connected" not in taken:
            draft.guess(f"{u.name} {v.name} is a tree")
    return taken


def _edge_lists(draft: Draft) -> Iterator[tuple[Field, Field]]:
    """Neighbours in a row, the likeliest first."""
    rows = (
        scope
        for scope in draft.spec.scopes
        if scope.parent and not scope.is_tests and not scope.is_kind
    )
    pairs = [
        pair
        for scope in rows
        for pair in pairwise(scope.fields)
        if all(own.is_number and not own.is_hidden for own in pair)
    ]
    bounded = [(u, v) for u, v in pairs if u.bounds and v.bounds]
    yield from bounded + [
        (u, v)
        for u, v in pairs
        if (u, v) not in bounded and u.high == v.high and u is u.scope.fields[0]
    ]


def _add_parents(draft: Draft, source: str) -> bool:
    """A list of n - 1 or of n values may give each vertex's parent."""
    for own in draft.layout.declarations:
        field = draft.fields(own.name)[0]
        if own.depth != 1 or not field.is_number or not (field.bounds or own.count.endswith("-1")):
            continue
        if any(
            f"{own.name} < " in rule or f"{own.name} <= i" in rule
            for rule in draft.rules
            if "i" in rule.split()[-1]
        ):
            return True  # each parent is an earlier vertex
        ends = (
            ["rooted at 1"]
            if own.count.endswith("-1")
            else [f"with {root} at the root" for root in (0, -1, "i")]
        )
        if any(draft.add(f"{own.name} is a tree {end}", source=source) for end in ends):
            return True
    return False

"""Find what kind of graph a statement's edges form."""

import re
from itertools import combinations, pairwise

from judge.inputs.infer.draft import Draft
from judge.inputs.infer.markup import Statement
from judge.inputs.infer.prose import sentences

_TRAITS = {
    "tree": r"\btree\b",
    "simple": r"\bsimple\b|multi(ple|-) ?edges|self-? ?loops",
    "connected": (
        r"(?<!not )(?<!necessarily )\bconnected\b(?! (comp|by|to|with))"
        r"|reach(ed|able)? (from )?(any|every|each)|(travel|get|go|move) (between|from) (any|every)"
    ),
    "acyclic": r"acyclic|\bDAG\b|no (directed )?cycles?",
}


def add_graph(draft: Draft, statement: Statement) -> list[str]:
    """Returns the traits that were taken."""
    legend = statement.legend
    said = traits_in(legend)
    if re.search(
        r"(may|can|might) (be|have|contain)[^.]*(multi|loop)|not necessarily simple", legend
    ):
        said = [word for word in said if word != "simple"]
    is_directed = re.search(r"(?<!un)directed|one-way", legend) and "undirected" not in legend
    rows = (scope.fields for scope in draft.spec.scopes if not scope.children)
    neighbours = [pair for fields in rows for pair in pairwise(fields)]
    pairs = [(u, v) for u, v in neighbours if u.bounds and v.bounds]
    pairs = pairs or [(u, v) for u, v in neighbours if u.high == v.high < 100]
    for u, v in pairs[:2] if said else ():
        if "tree" in said and draft.add(f"{u.name} {v.name} is a tree"):
            return list(_TRAITS)
        others = [word for word in said if word != "tree"]
        for words in (
            words for size in range(len(others), 0, -1) for words in combinations(others, size)
        ):
            if draft.add(
                f"{u.name} {v.name} is a {' '.join(words)} {'directed ' * bool(is_directed)}graph"
            ):
                return list(words)
    for u, v in pairs[:1]:
        if u.scope.parent and u.bounds and len(draft.seen(u.name)) > 2:  # in words that we miss
            draft.add(f"{u.name} {v.name} is a tree", is_guess=True)
        for sentence in [own for own in sentences(legend) if set(traits_in(own)) & set(said)][:1]:
            draft.quote(sentence)
    return []


def traits_in(text: str) -> list[str]:
    return [word for word, pattern in _TRAITS.items() if re.search(pattern, text)]

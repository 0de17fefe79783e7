"""The rules that only the statements of function problems have, or take for granted."""

import math
import re
from collections.abc import Sequence

from judge.model.functions import Base
from judge.statements.draft import Draft
from judge.statements.functions.layout import ArgumentLayout
from judge.statements.lexicon.lexicon import any_word

# Words of the lexicon, each with the rules that would state its promise.
_GIVEN = {
    "given_distinct": "distinct|permutation|creasing|!=",
    "given_tree": "tree",
    "given_promise": "(?!)",
}


def add_implied(
    draft: Draft, layout: ArgumentLayout, story: Sequence[str], constraints: Sequence[str]
) -> None:
    lines = [line.replace("`", "") for line in (*story, *constraints)]
    lists = [each for each in layout.arguments.values() if each.is_text and each.depth]
    told_even = [each.name for each in lists if _saying("given_one_length", story)]
    for name in dict.fromkeys([*layout.even_strings, *told_even]):
        is_said = any(f"|{name}| = " in rule or f" = |{name}|" in rule for rule in draft.rules)
        if not (is_said or draft.add(f"|{name}[i]| = |{name}[1]|")):
            draft.quote(f"the strings of {name} have one length")
    for tree in (own.name for own in layout.arguments.values() if own.base is Base.TREE):
        _add_all(draft, "search_tree", lines, [f"{tree} is increasing", f"{tree} is sorted"])
        for line in _saying("tree_shape", lines):
            draft.quote(line)
    for field in (field for field in draft.spec.fields if " " in field.alphabet):
        if not _add_all(draft, "single_spaces", lines, [f"{field.name} is single-spaced"]):
            for line in _saying("single_spaces", constraints):
                draft.quote(line.replace("`", ""))
    _quote_unread_promises(draft, layout, story)
    for rule in list(draft.rules):
        if found := re.fullmatch(r"(\w+) in (\w+)", rule):
            _add_bounds_of(draft, *found.groups())
        elif rule.endswith(" decimals"):  # JSON takes any number of them, so this is no guess
            draft.rules[rule] = draft.rules[rule] or ""
    # JSON allows an empty list and an empty string, but few problems do.
    for name in dict.fromkeys(own.name for own in draft.spec.fields if own.is_hidden and own.name):
        from_zero = re.compile(rf"0 <= (\S+, )*{re.escape(name)}(?![\w|])")
        if draft.fields(name)[0].low < 1 and not any(map(from_zero.match, draft.rules)):
            draft.add(f"1 <= {name}")


def _quote_unread_promises(draft: Draft, layout: ArgumentLayout, story: Sequence[str]) -> None:
    """The sentence that introduces an argument may promise what the constraints do not repeat."""
    sentences = [each for line in story for each in line.replace("`", "").split(". ")]
    for word, covering_rule in _GIVEN.items():
        if not any(re.search(covering_rule, rule) for rule in draft.rules):
            for sentence in _saying(word, sentences):
                draft.quote(sentence)
    # In a spec, each row of a grid is distinct by itself.
    for name in (each.name for each in layout.arguments.values() if each.depth > 1):
        source = draft.rules.get(f"{name} is distinct")
        if source and not re.search(rf"\b{name}(\[|_)", source):
            draft.quote(source)


def _saying(word: str, lines: Sequence[str]) -> list[str]:
    return [line for line in lines if any_word(word).search(line.lower())]


def _add_all(draft: Draft, word: str, lines: Sequence[str], readings: Sequence[str]) -> bool:
    """The first reading that the examples obey answers the sentences that say just that."""
    sources = _saying(word, lines)
    if not (sources and any(draft.add(rule, source=sources[0]) for rule in readings)):
        return False
    said = any_word(f"only_{word}")
    draft.not_understood = [own for own in draft.not_understood if not said.fullmatch(own.lower())]
    return True


def _add_bounds_of(draft: Draft, member: str, among: str) -> None:
    items = draft.fields(among)[0]
    if draft.fields(member)[0].high == math.inf and items.high - items.low < math.inf:
        draft.add(f"{items.low} <= {member} <= {items.high}")

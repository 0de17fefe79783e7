"""Cover a sentence with the phrases of its lexicon. What no phrase covers stays unread.

A gloss says what a value means, as in "n, the number of cities". Its words need no phrase,
unless they are of those that can narrow the input.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from judge.statements.formulas.tokens import Token
from judge.statements.formulas.tree import (
    Chain,
    Dots,
    Group,
    Literal,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    is_constant,
)
from judge.statements.lexicon.lexicon import Lexicon

UNREAD, GLOSSED = "unread", "glossed"
LINE_KINDS = {"line", "lines", "each_line", "then"}
GRAPH_KINDS = {"tree", "connected", "simple", "no_loops", "no_multi_edges", "acyclic", "directed"}
ALPHABET_KINDS = {"letters", "lowercase", "uppercase", "first_letters", "letter_range"}
_ENDS_A_GLOSS = {"guarantee", "resume", "end", "all_data", "share", "subtask", *LINE_KINDS}
_STARTS_A_GLOSS = {
    "restatement",
    "gloss",
    "meaning",
    "permission",
    "condition",
    "query",
    "test_count",
}
COUNTS_IN_A_GLOSS = {"relation", "alternatives", "names", "permission", "condition", "query"}
COUNTS_IN_A_GLOSS |= {"permutation", "distinct", "increasing", "decreasing", "sorted", "binary"}
COUNTS_IN_A_GLOSS |= {"non_increasing", "test_count", "tests", "no_leading_zeros", "decimals"}
COUNTS_IN_A_GLOSS |= {"denial"} | _ENDS_A_GLOSS | GRAPH_KINDS | ALPHABET_KINDS
_EXCUSES = {"meaning", "permission", "remark", "gloss"}
_MAX_TOKENS = 250


class Skeleton:
    """A sentence as the text that patterns match: docs/lexicons.md describes it."""

    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.tokens = [
            own for at, own in enumerate(tokens) if not _is_a_hyphen(own, tokens[at + 1 : at + 2])
        ]
        self.tokens = [part for token in self.tokens for part in _words(token)]
        words = [_letter(own.node) if own.node else own.text.lower() for own in self.tokens]
        self.text = lexicon.separator.join(words)
        self.starts = [0, *accumulate(len(word) + len(lexicon.separator) for word in words)]

    def span(self, start: int, end: int) -> range:
        """The tokens in a part of the text."""
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))


@dataclass(eq=False)
class Phrase:
    kind: str
    skeleton: Skeleton = field(repr=False)
    span: range
    slots: dict[str, range] = field(default_factory=dict)
    is_in_gloss: bool = False

    @property
    def text(self) -> str:
        starts = self.skeleton.starts
        return self.skeleton.text[starts[self.span.start] : starts[self.span.stop]].strip()

    def has(self, *slots: str) -> bool:
        return any(slot in self.slots for slot in slots)

    def tokens(self, slot: str = "") -> list[Token]:
        return [
            self.skeleton.tokens[at] for at in (self.slots.get(slot, ()) if slot else self.span)
        ]

    def nodes(self, slot: str = "") -> list[Node]:
        return [token.node for token in self.tokens(slot) if token.node]

    def value(self, slot: str) -> Node | None:
        """The formula in a slot, or the number that its words name."""
        lexicon, words = self.skeleton.lexicon, [own.text.lower() for own in self.tokens(slot)]
        named = lexicon.numerals | lexicon.ordinals
        numbers = (Number(str(named[word])) for word in ("".join(words), *words) if word in named)
        return next(iter(self.nodes(slot)), None) or next(numbers, None)

    def within(self, *slots: str) -> list["Phrase"]:
        """The phrases in those slots, such as the adjectives of "n distinct positive integers"."""
        spans = (self.slots[slot] for slot in slots if slot in self.slots)
        return [own for span in spans for own in _traits(self.skeleton, span)]


def phrases_of(skeleton: Skeleton) -> list[Phrase]:
    if len(skeleton.tokens) > _MAX_TOKENS:
        return [Phrase(UNREAD, skeleton, range(len(skeleton.tokens)))]
    return _with_promises_unread(_Coverer(skeleton).cover())


class _Coverer:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton, self._phrases = skeleton, list[Phrase]()
        self._kinds = _kinds_in_order(skeleton)
        self._depth = 0  # of brackets
        self._gloss_depth: int | None = None  # at which the gloss began, if this is one
        self._is_permitted = False  # as after "not necessarily", where nothing is promised
        self._is_promising = False
        self._is_declaring = False  # the sentence tells what a line holds

    def cover(self) -> list[Phrase]:
        at = 0
        while at < len(self._skeleton.tokens):
            self._add(phrase := self._next(at))
            at = phrase.span.stop
        return self._phrases

    def _next(self, at: int) -> Phrase:
        skeleton, end = self._skeleton, len(self._skeleton.tokens)
        kinds = self._kinds
        if self._is_promising and not self._depth:  # nothing after "it is guaranteed" is excused
            kinds = [kind for kind in kinds if kind not in _EXCUSES]
        if self._gloss_depth is not None:
            allowed = {*_ENDS_A_GLOSS, "relation"} if self._is_permitted else COUNTS_IN_A_GLOSS
            joint = skeleton.lexicon.word("joint")
            if not any(
                joint.fullmatch(own.text.lower()) for own in skeleton.tokens[at - 1 : at + 1]
            ):
                allowed = allowed - LINE_KINDS  # as in "the flowers in the first row"
            kinds = [kind for kind in kinds if kind in allowed]
        elif self._is_declaring and self._phrases[-1].kind not in LINE_KINDS:
            begins_a_gloss = _longest(skeleton, at, end, ["gloss"]).kind != UNREAD
            ending = [kind for kind in kinds if kind in _ENDS_A_GLOSS]
            kinds = [*ending, "gloss"] if begins_a_gloss else kinds
        return _longest(skeleton, at, end, kinds)

    def _add(self, phrase: Phrase) -> None:
        if phrase.kind in _ENDS_A_GLOSS:
            self._gloss_depth, self._is_permitted = None, False
        phrase.is_in_gloss = self._gloss_depth is not None
        if phrase.kind == UNREAD and (
            phrase.is_in_gloss or (self._is_declaring and phrase.text != "X")
        ):
            phrase.kind = "filler" if self._is_permitted else GLOSSED
        if self._is_permitted and phrase.kind == "relation":  # only a whole range is meant
            is_a_range = any(isinstance(own, Chain) and own.signs[1:] for own in phrase.nodes())
            is_restated = not any(own.kind == "permission" for own in self._phrases)
            is_restated &= not phrase.skeleton.lexicon.word("hedge").search(self._skeleton.text)
            phrase.kind = "relation" if is_a_range else "restated" if is_restated else "filler"
        if phrase.kind == "denial":  # it follows what it denies
            phrase.kind = "permission"
            for denied in self._phrases[-1:]:
                denied.kind = "filler"
        if phrase.kind in ("meaning", "attribute", "permission"):
            _excuse_subject(self._phrases, "filler" if phrase.kind == "permission" else GLOSSED)
        if phrase.kind in _STARTS_A_GLOSS and self._gloss_depth is None:
            self._gloss_depth = self._depth
        self._depth += phrase.text.count("(") - phrase.text.count(")")
        self._is_permitted |= phrase.kind in ("permission", "restatement")
        if self._gloss_depth is not None and self._depth < self._gloss_depth:
            self._gloss_depth, self._is_permitted = None, False
        self._is_declaring |= phrase.kind in LINE_KINDS
        self._is_promising |= phrase.kind == "guarantee"
        self._is_declaring &= not self._is_promising
        self._phrases.append(phrase)


def _kinds_in_order(skeleton: Skeleton) -> list[str]:
    """Of two phrases that are as long, the first wins; so the vaguest come last."""
    return sorted(skeleton.lexicon.phrases, key=lambda kind: kind in ("values", "gloss", "filler"))


def _excuse_subject(before: list[Phrase], kind: str) -> None:
    """In "a dot marks a free cell", the words before the verb belong to the gloss."""
    for phrase in reversed(before):
        if phrase.kind in _ENDS_A_GLOSS or (
            phrase.kind in ("relation", "values") and phrase is not before[-1]
        ):
            break
        if phrase.kind == UNREAD:
            phrase.kind = kind
        if phrase.kind not in ("names", "values") and not any(
            own.kind in LINE_KINDS for own in before
        ):
            phrase.is_in_gloss = True


def _traits(skeleton: Skeleton, span: range) -> list[Phrase]:
    kinds = [kind for kind in _kinds_in_order(skeleton) if kind not in ("values", "query")]
    phrases, at = [], span.start
    while at < span.stop:
        phrases.append(phrase := _longest(skeleton, at, span.stop, kinds))
        phrase.kind, at = GLOSSED if phrase.kind == UNREAD else phrase.kind, phrase.span.stop
    return _with_promises_unread(phrases)


def _with_promises_unread(phrases: list[Phrase]) -> list[Phrase]:
    """Outside a gloss, more words may narrow the input."""
    for (kind, is_in_gloss), group in groupby(phrases, lambda own: (own.kind, own.is_in_gloss)):
        run = list(group)
        lexicon = run[0].skeleton.lexicon
        text = lexicon.separator.join(phrase.text for phrase in run)
        words = ["promise"] if is_in_gloss else ["promise", "restriction"]
        is_promise = kind == GLOSSED and any(lexicon.word(word).search(text) for word in words)
        if is_promise or (kind == GLOSSED and not is_in_gloss and _is_said_of_a_value(run)):
            for phrase in run:
                phrase.kind = UNREAD
    return phrases


def _is_said_of_a_value(run: list[Phrase]) -> bool:
    """As in "n is lucky". More words are a gloss, as in "u and v are cities on the road"."""
    skeleton, start, stop = run[0].skeleton, run[0].span.start, run[-1].span.stop
    before = skeleton.text[: skeleton.starts[start]].rstrip()[-40:]
    ends_the_clause = not any(token.text[0].isalnum() for token in skeleton.tokens[stop : stop + 1])
    is_short = stop - start <= 3 or not skeleton.lexicon.separator
    return ends_the_clause and is_short and bool(skeleton.lexicon.word("predicate").search(before))


def _longest(skeleton: Skeleton, at: int, end: int, kinds: Iterable[str]) -> Phrase:
    best: tuple[str, re.Match[str]] | None = None
    start, limit = skeleton.starts[at], skeleton.starts[end]
    for kind in kinds:
        for pattern in skeleton.lexicon.phrases.get(kind, ()):
            found = pattern.match(skeleton.text, start)
            if found and found.end() > limit:
                found = pattern.match(skeleton.text, start, limit - len(skeleton.lexicon.separator))
            if found and found.end() > (best[1].end() if best else start):
                best = kind, found
    if best is None:
        return Phrase(UNREAD, skeleton, range(at, at + 1))
    kind, found = best
    slots = {
        slot.rstrip("2"): skeleton.span(*found.span(slot))
        for slot, text in found.groupdict().items()
        if text
    }
    return Phrase(kind, skeleton, skeleton.span(*found.span()), slots)


def _is_a_hyphen(token: Token, following: Sequence[Token]) -> bool:
    """As in "i-th"."""
    is_joined = any(not own.is_spaced and not own.node and own.text.isalpha() for own in following)
    return (
        token.text in ("-", ":")
        and not token.is_spaced
        and is_joined
        and following[0].text.isascii()
    )


def _words(token: Token) -> list[Token]:
    if token.node or not token.text[0].isalpha():
        return [token]
    return [token._replace(text=word) for word in token.text.split("-")]


def _letter(node: Node) -> str:
    if is_constant(node):
        return "N"
    if isinstance(node, Group):
        return {"(": "T", "{": "E", "[": "I"}[node.bracket]
    letters = {Symbol: "S", Operation: "F", Series: "A", Chain: "R", Literal: "L", Dots: "D"}
    return letters.get(type(node), "X")

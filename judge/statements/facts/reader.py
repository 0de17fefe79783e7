"""Read a statement's sentences into a draft. What may narrow the input is read or quoted."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from judge.statements.draft import Draft
from judge.statements.facts import lists, numbers, strings
from judge.statements.facts.comparisons import comparison_claims, condition_of, unequal_claim
from judge.statements.facts.context import UNREADABLE, Claim, Context, claim
from judge.statements.facts.domains import DOMAIN_KINDS, Domains, letters_in
from judge.statements.facts.fallbacks import add_fallback_bounds
from judge.statements.facts.graphs import add_graph
from judge.statements.facts.story import (
    Scope,
    add_story_guesses,
    add_told_lengths,
    is_a_plain_fact,
    with_scopes,
)
from judge.statements.facts.subjects import with_subjects
from judge.statements.format.lines import Line
from judge.statements.formulas.tree import Chain, Group, Node, Number, Symbol, symbols_in
from judge.statements.phrases import COUNTS_IN_A_GLOSS, GLOSSED, GRAPH_KINDS, UNREAD, Phrase
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

_PREDICATES = numbers.PREDICATES | lists.PREDICATES | strings.PREDICATES
_SIGNS = {"positive", "non_negative"}
_OF_A_GLOSS = {UNREAD, *COUNTS_IN_A_GLOSS, "choices", "one_of", "conditional", "restated"}
_OF_THE_STORY = {"distinct", "permutation", "increasing", "decreasing", "sorted", "non_increasing"}
_OF_THE_STORY |= {"even", "odd", "prime", "coprime", "multiple", "balanced", "has_length", *_SIGNS}


def add_facts(draft: Draft, sentences: Sequence[Sentence], lines: Sequence[Line]) -> None:
    if not sentences:
        return
    nodes = [token.node for own in sentences for token in own.tokens if token.node]
    symbols = [symbol for node in nodes for symbol in symbols_in(node)]
    subscripts = {own for symbol in symbols for own in symbol.subscripts}
    indexes = {"i", "j"} | {own.name for own in subscripts if isinstance(own, Symbol)}
    indexes -= {"n", "m", "N", "M"}
    from_zero = {own.name for own in symbols if own.subscripts[-1:] == (Number("0"),)}
    from_zero -= {own.symbol.name for own in draft.layout.declarations if own.depth}
    context = Context(draft, lines, sentences[0], set(), indexes, from_zero)
    _Reader(context, sentences).read(sentences)


class _Reader:
    def __init__(self, context: Context, sentences: Sequence[Sentence]) -> None:
        self._context, self._draft = context, context.draft
        self._domains = Domains(context, sentences)
        self._graph: dict[str, Sentence] = {}
        self._promised_graph: list[tuple[str, Sentence]] = []
        self._fallbacks: list[tuple[Sentence, Chain, bool]] = []
        self._signs: list[tuple[Phrase, Sentence, list[Node], bool]] = []

    def read(self, sentences: Sequence[Sentence]) -> None:
        context, draft = self._context, self._draft
        scoped = list(with_scopes(sentences))
        for sentence in self._in_turn([own for own, scope in scoped if scope is not Scope.SUBTASK]):
            self._domains.read(sentence)
        self._domains.settle()
        scopes = dict(scoped)
        told = [own for own, scope in scoped if scope is Scope.INPUT]
        for sentence in self._in_turn(
            [*told, *(own for own in scopes if scopes[own] is not Scope.INPUT)]
        ):
            if scopes[sentence] is Scope.INPUT:
                self._read_promises(sentence)
            else:
                self._read_aside(sentence, scopes[sentence])
        add_fallback_bounds(self._fallbacks, context)
        for phrase, context.sentence, subjects, is_promised in self._signs:
            context.set_subjects(subjects)
            if not self._take_all(_PREDICATES[phrase.kind](phrase, context)) and is_promised:
                draft.quote(context.sentence.text)
        add_told_lengths(draft, sentences)
        taken = add_graph(draft, self._graph)
        for sentence in (own for kind, own in self._promised_graph if kind not in taken):
            draft.quote(sentence.text)
        add_story_guesses(draft, [own for own, scope in scoped if scope is Scope.STORY])

    def _in_turn(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """The subject of one sentence may be that of the next."""
        context = self._context
        for _, group in groupby(sentences, key=lambda own: own.role is Role.INPUT or -own.block):
            context.set_subjects([])
            for context.sentence in group:
                context.literals = []
                yield context.sentence

    def _read_promises(self, sentence: Sentence) -> None:
        """Each of its phrases must be read."""
        context, claims = self._context, list[Claim]()
        guard: str | None = ""
        kinds: list[str] = []  # of the phrases so far that are no filler
        for phrase in with_subjects(context):
            if phrase.kind in ("condition", "conditional"):
                guard = self._condition(phrase, "guard")
            elif phrase.kind in ("end", "line", "lines", "each_line", "query"):
                guard = ""
            own = [_guarded(each, guard) for each in self._claims(phrase)]
            if own and "either" in kinds[-2:]:
                # "n or m is even" has one predicate, and "even or at most 3" has two.
                before = kinds[: len(kinds) - kinds[::-1].index("either") - 1][-1:]
                are_two = claims and set(before) & {"relation", "choices", *_PREDICATES}
                own[0] = _either(claims.pop(), own[0]) if are_two else UNREADABLE
            kinds += [phrase.kind] * (phrase.kind != "filler")
            claims += own
        if not self._take_all(claims):
            self._draft.quote(sentence.text)

    def _read_aside(self, sentence: Sentence, scope: Scope) -> None:
        """Only what is plainly about the input is taken, and nothing is quoted."""
        context = self._context
        is_plain = scope is Scope.STORY and is_a_plain_fact(sentence)
        for phrase in with_subjects(context):
            chains = (node for node in phrase.nodes() if isinstance(node, Chain))
            if phrase.kind == "relation" and sentence.role is not Role.OUTPUT:
                self._fallbacks += ((sentence, own, scope is Scope.SUBTASK) for own in chains)
            elif (
                phrase.kind in GRAPH_KINDS and scope is Scope.STORY and sentence.role is Role.STORY
            ):
                self._graph.setdefault(phrase.kind, sentence)
            elif context.is_existential:
                continue
            elif is_plain and phrase.kind in _SIGNS and context.names:
                self._signs.append((phrase, sentence, context.subjects, False))
            elif (
                is_plain
                and phrase.kind in _OF_THE_STORY
                and context.names
                and not phrase.is_in_gloss
            ):
                for own in _PREDICATES[phrase.kind](phrase, context):
                    self._take(own)

    def _claims(self, phrase: Phrase) -> Iterator[Claim]:
        context, kind = self._context, phrase.kind
        if phrase.is_in_gloss and kind not in _OF_A_GLOSS:
            return  # it only came before the verb that began the gloss
        if kind == UNREAD:
            yield UNREADABLE
        elif context.is_existential and kind in numbers.PREDICATES:
            yield numbers.for_some(phrase, context)
        elif context.is_existential and kind in ("choices", *DOMAIN_KINDS, *_PREDICATES):
            yield UNREADABLE
        elif kind in GRAPH_KINDS:
            self._graph.setdefault(kind, context.sentence)
            self._promised_graph += [(kind, context.sentence)] * (not phrase.is_in_gloss)
        elif kind in ("relation", "restated", "conditional", "alternatives"):
            yield from self._comparisons(phrase)
        elif kind == "one_of":
            yield self._one_of(phrase)
        elif kind in ("until_eof", "until_sentinel"):
            yield from [UNREADABLE] * (not any(own.until for own in self._draft.spec.scopes))
        elif kind == "choices":
            yield from self._choices(phrase)
        elif kind in DOMAIN_KINDS:
            yield from self._domain(phrase)
        elif kind in _SIGNS:
            self._signs.append((phrase, context.sentence, context.subjects, bool(context.names)))
        elif kind in _PREDICATES and phrase.is_in_gloss:
            yield from self._in_gloss(phrase)
        elif kind in _PREDICATES and not self._gives_letters(phrase):
            yield from _PREDICATES[kind](phrase, context)
        elif kind == "values":
            yield from self._values(phrase)

    def _values(self, phrase: Phrase) -> Iterator[Claim]:
        """An adjective that the lexicon lacks may narrow them, as in "a Fibonacci number"."""
        known = phrase.skeleton.lexicon.word("adjective")
        unknown = (own for own in phrase.within("traits") if own.kind == GLOSSED)
        is_qualified = any(not known.fullmatch(own.text) for own in unknown)
        if is_qualified and phrase.has("integer", "real", "string"):
            yield UNREADABLE
        if phrase.has("character"):
            yield from self._characters(phrase)

    def _characters(self, phrase: Phrase) -> Iterator[Claim]:
        """Each of them is one letter or digit, unless they make one string."""
        for field in self._context.fields:
            if field.alphabet and field.name not in self._draft.layout.strings:
                if all(len(own) == 1 for own in self._draft.seen(field.name)):
                    yield claim(f"|{field.name}| = 1")
            elif field.is_number and "digit" in phrase.text and not field.is_size:
                yield claim(f"0 <= {field.name} <= 9")

    def _gives_letters(self, phrase: Phrase) -> bool:
        fields = self._context.fields
        ends = strings.texts_of([own for own in map(phrase.value, ("low", "high")) if own])
        is_a_range = phrase.kind == "between" and len(ends) == 2 and not phrase.has("unit")
        return is_a_range and any(
            own.alphabet[:1] + own.alphabet[-1:] == "".join(ends) for own in fields
        )

    def _in_gloss(self, phrase: Phrase) -> Iterator[Claim]:
        """ "The number of distinct values" promises nothing. The samples may refute the rest."""
        context = self._context
        if phrase.kind == "distinct" and not context.sentence.has_word("told_distinct"):
            return
        if phrase.kind in ("permutation", "no_leading_zeros") or len(context.lists) == 1:
            for own in _PREDICATES[phrase.kind](phrase, context) if len(context.names) == 1 else ():
                self._take(own)
        else:
            yield UNREADABLE

    def _domain(self, phrase: Phrase) -> Iterator[Claim]:
        context = self._context
        are_numbers = context.names and not set(context.names) & context.strings
        if are_numbers and phrase.kind == "binary" and not phrase.is_in_gloss:
            yield numbers.number_choices([Number("0"), Number("1")], context)
        elif not (are_numbers and phrase.kind == "digits") and not self._domains.is_taken(phrase):
            yield UNREADABLE

    def _choices(self, phrase: Phrase) -> Iterator[Claim]:
        context, nodes = self._context, phrase.nodes()
        nodes = list(nodes[0].items) if isinstance(nodes[0], Group) else nodes
        context.literals = strings.texts_of(nodes)
        if phrase.is_in_gloss or context.sentence.has_phrase("occurs"):
            return
        are_strings = set(context.names) & context.strings and not context.are_lengths
        if context.subjects and not are_strings:
            yield numbers.number_choices(nodes, context)
        elif not self._domains.is_taken(phrase):
            yield UNREADABLE

    def _one_of(self, phrase: Phrase) -> Claim:
        """As in "t = 1 or 2"."""
        chain, others = phrase.nodes("rule")[0], phrase.nodes("others")
        if not isinstance(chain, Chain) or any(letters_in(chain, self._context)):
            return Claim([[]])
        if chain.signs not in (("=",), ("∈",)):
            return UNREADABLE
        self._context.set_subjects(chain.terms[0])
        last = chain.terms[1][0]
        first = last.items if isinstance(last, Group) else (last,)
        return numbers.number_choices([*first, *others], self._context)

    def _comparisons(self, phrase: Phrase) -> Iterator[Claim]:
        context = self._context
        nodes = phrase.nodes("rule") if phrase.kind == "conditional" else phrase.nodes()
        chains = [
            own for own in nodes if isinstance(own, Chain) and not any(letters_in(own, context))
        ]
        if phrase.kind == "alternatives" and chains:
            if all(own.signs == ("!=",) and len(own.links) == 1 for own in chains):
                lefts, rights = ([own.terms[side][0] for own in chains] for side in (0, 1))
                yield unequal_claim(lefts, rights, context)
            elif not phrase.is_in_gloss:
                sides = [self._condition(phrase, slot) for slot in ("options", "others")]
                yield claim(" or ".join(map(str, sides))) if all(sides) else UNREADABLE
            return
        for chain in chains:
            is_a_definition = (
                phrase.is_in_gloss
                and "=" in chain.signs
                and not context.sentence.has_phrase("condition")
            )
            if phrase.kind == "restated":  # it may add nothing that a spec can say
                self._take_all(comparison_claims(chain, context) * ("=" not in chain.signs))
            elif not is_a_definition:
                yield from comparison_claims(chain, context)

    def _condition(self, phrase: Phrase, slot: str) -> str | None:
        words = phrase.skeleton.lexicon.separator.join(
            own.text for own in phrase.tokens(slot) if not own.node
        )
        joiner = "or" if phrase.skeleton.lexicon.word("or").search(words) else "and"
        return condition_of(phrase.nodes(slot), joiner, self._context)

    def _take(self, own: Claim) -> bool:
        source = self._context.sentence.text
        if any(self._draft.add(*rules, source=source) for rules in own.readings):
            return True
        return bool(own.parts) and self._take_all(own.parts)

    def _take_all(self, claims: Iterable[Claim]) -> bool:
        """One that fails does not keep the others out."""
        return False not in [self._take(own) for own in claims]


def _guarded(own: Claim, guard: str | None) -> Claim:
    """Without its condition a rule is only stricter, so that is the second reading."""
    readings = [[f"if {guard} then {rule}" for rule in rules] for rules in own.readings if guard]
    return own._replace(readings=[*readings, *own.readings])


def _either(first: Claim, second: Claim) -> Claim:
    pairs = ((a, b) for a in first.readings for b in second.readings if len(a) == len(b))
    return Claim([[f"{x} or {y}" for x, y in zip(a, b, strict=True)] for a, b in pairs])

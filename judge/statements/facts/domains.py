"""Read which fields are strings, words or decimals. That is settled before anything is compared."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from judge.statements.facts.context import Context
from judge.statements.facts.strings import each_string, texts_of
from judge.statements.facts.subjects import with_subjects
from judge.statements.formulas.tree import (
    Chain,
    Dots,
    Group,
    Literal,
    Node,
    Number,
    Series,
    Symbol,
    is_constant,
    plain,
    symbols_in,
)
from judge.statements.observations import add_domains, alphabet_rule, is_text, observed_domain
from judge.statements.phrases import ALPHABET_KINDS, Phrase
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

DOMAIN_KINDS = {*ALPHABET_KINDS, "digits", "binary", "spaces", "made_of", "decimals"}
_CLASSES = {
    "lowercase": string.ascii_lowercase,
    "uppercase": string.ascii_uppercase,
    "letters": string.ascii_letters,
    "digits": string.digits,
    "binary": "01",
    "balanced": "()",
    "spaces": " ",
}
_LISTING = {"made_of", "either", "choices", *DOMAIN_KINDS}
_MAX_DIGITS = 18  # a number with more, or with n of them, is a string

Mentions = dict[Sentence, list[str]]  # the letters or the words that each sentence names


class Domains:
    def __init__(self, context: Context, sentences: Sequence[Sentence]) -> None:
        self._context, self._draft = context, context.draft
        self._stated: dict[str, Mentions] = defaultdict(lambda: defaultdict(list))  # by field
        self._mentioned: Mentions = defaultdict(list)  # of whatever field
        self._decimals: dict[str, tuple[str, Sentence]] = {}
        self._long_numbers: set[str] = set()
        self._counts = {field.name for field in self._draft.format.fields if field.is_size}
        names = self._draft.layout.names
        context.strings.update(name for name in names if is_text(self._draft.seen(name)))
        context.strings.update(self._draft.layout.strings)
        nodes = (token.node for sentence in sentences for token in sentence.tokens)
        context.numbers.update(name for node in nodes for name in _bounded_in(node, context))

    def read(self, sentence: Sentence) -> None:
        context, before = self._context, ""
        is_a_string = any(own.has("string") or own.kind == "strings" for own in sentence.phrases)
        is_told = sentence.role in (Role.INPUT, Role.CONSTRAINTS)
        for phrase in with_subjects(context):
            names = [name for name in context.names if name not in self._counts]
            if self._makes_a_string(phrase) and (is_told or phrase.kind == "values"):
                context.strings.update(filter(context.may_be_a_string, names))
                self._long_numbers.update(names * (phrase.has("unit") and not is_a_string))
            if phrase.kind == "has_length" and len(names) == 1 and names[0] in context.strings:
                self._name_length(phrase.value("bound"), names[0])
            # A lone number is a letter only where letters are being listed.
            is_stray = phrase.kind == "choices" and phrase.text == "N" and before not in _LISTING
            letters = (
                [] if is_stray and not context.are_letters else list(_letters_of(phrase, context))
            )
            literals = [node.text for node in phrase.nodes() if isinstance(node, Literal)]
            self._mentioned[sentence] += letters or literals
            if phrase.kind in ("relation", "alternatives", "one_of"):
                for node in phrase.nodes():
                    self._read_relation(node, sentence, phrase.nodes("others"))
            elif phrase.kind == "decimals" and isinstance(most := phrase.value("digits"), Number):
                how = "" if phrase.has("exact") else "at most "
                for name in self._with_a_point(names):
                    self._decimals[name] = f"{name} has {how}{most.text} decimals", sentence
            for name in names if letters else ():
                self._stated[name][sentence] += letters
            before = before if phrase.kind == "filler" else phrase.kind

    def _name_length(self, length: Node | None, name: str) -> None:
        """A string may have a length n that the input does not give."""
        if isinstance(length, Symbol) and not self._context.names_of(length):
            self._context.lengths.setdefault(length, f"|{name}|")

    def settle(self) -> None:
        draft, context = self._draft, self._context
        rules: dict[str, Sentence | None] = {}
        for name in (name for name in draft.names_without_domain() if name not in self._counts):
            seen = draft.seen(name)
            if name in context.strings:
                stated = next(self._stated_domains(name, seen), None)
                guesses = [] if stated else observed_domain(name, seen, is_string=True)
            else:
                stated = self._decimals.get(name)
                guesses = [] if stated else observed_domain(name, seen)
            rules |= dict([stated] if stated else []) | dict.fromkeys(guesses)
        context.is_settling = False
        if not draft.add_domains({rule: own.text if own else None for rule, own in rules.items()}):
            add_domains(draft)
            self._decimals.clear()
        context.strings.intersection_update(
            own.name for own in draft.spec.fields if not own.is_number
        )
        for name, length in (pair for pair in draft.layout.strings.items() if pair[1]):
            draft.add(f"|{name}| = {length}")
        is_told = any(own.has_phrase("no_leading_zeros") for own in self._mentioned)
        for field in draft.spec.fields:
            if field.name in self._long_numbers and field.alphabet == string.digits and not is_told:
                draft.guess(f'{each_string(field)}[1] != "0"')

    def is_taken(self, phrase: Phrase) -> bool:
        """Whether the spec allows no more than a phrase about a domain does."""
        context = self._context
        names = [name for name in context.names if name in context.strings]
        if phrase.kind == "decimals":
            return any(own is context.sentence for _, own in self._decimals.values())
        if phrase.kind in ("made_of", "spaces") or phrase.is_in_gloss:
            return True
        said = set(self._mentioned[context.sentence])
        fields = [self._draft.fields(name)[0] for name in names or context.strings]
        allowed = [set(field.alphabet or map(str, field.words)) for field in fields]
        said |= set("".join(said))
        return all(own <= said for own in allowed) if names else any(own <= said for own in allowed)

    def _with_a_point(self, names: list[str]) -> list[str]:
        every = [n for n in self._draft.layout.names if "." in "".join(self._draft.seen(n))]
        return [name for name in names if name in every] or every or names

    def _makes_a_string(self, phrase: Phrase) -> bool:
        declared = (own for line in self._context.lines for own in line.values)
        if phrase.has("string") or any(v.phrase is phrase and v.noun == "string" for v in declared):
            return True
        if phrase.has("unit"):
            most = phrase.value("high") or phrase.value("bound")
            is_short = isinstance(most, Number) and float(most.text) <= _MAX_DIGITS
            return phrase.kind != "at_least" and not is_short
        return phrase.kind == "letters_of" and not self._context.lists

    def _read_relation(self, node: Node, sentence: Sentence, others: Sequence[Node] = ()) -> None:
        for name, own in letters_in(node, self._context):
            letters = [*own, *texts_of(list(others))]
            self._stated[name][sentence] += letters
            self._mentioned[sentence] += letters

    def _stated_domains(self, name: str, seen: list[str]) -> Iterator[tuple[str, Sentence]]:
        """From what is said of the field, and then from what any sentence names."""
        is_alone = len(self._context.strings) == 1
        own = list(self._stated[name].items())
        told = [
            pair for pair in self._mentioned.items() if pair[1] and pair[0].role is not Role.OUTPUT
        ]
        near = [pair for pair in told if pair[0].role in (Role.INPUT, Role.CONSTRAINTS)]
        story = [pair for pair in told if pair[0].role is Role.STORY]
        classes = [
            pair for pair in [*near, *story] if pair[0].has_phrase(*_CLASSES, "letter_range")
        ]
        groups = [*([pair] for pair in own), own, *([pair] for pair in classes)]
        groups += [*([pair] for pair in near), near, *([pair] for pair in story), story] * is_alone
        groups += [[pair] for pair in near if not is_alone]
        for group in filter(None, groups):
            if rule := _domain(name, [text for _, texts in group for text in texts], seen):
                yield rule, group[0][0]


def _bounded_in(node: Node | None, context: Context) -> Iterator[str]:
    if isinstance(node, Chain) and set(node.signs) <= {"<", "<=", ">", ">="}:
        for symbol in (own for term in node.terms for own in term if isinstance(own, Symbol)):
            for own in context.draft.layout.lookup(symbol):
                if len(symbol.subscripts) <= max(own.depth, len(own.symbol.subscripts)):
                    yield own.name


def letters_in(node: Node, context: Context) -> Iterator[tuple[str, Sequence[str]]]:
    """As s_i ∈ {0, 1}, s_i = "#" and 0 <= s_i <= 9 give."""
    if not isinstance(node, Chain):
        return
    letters: Sequence[str] = ()
    match node.terms, node.signs:
        case (subjects, (Group("{", members),)), ("∈",):
            letters = [plain(own) for own in members]  # a letter may look like a name
        case (subjects, (Literal(text) | Number(text),)), ("=",):
            letters = [text]
        case ((low,), subjects, (high,)), ("<=", "<="):
            letters = _range(low, high)
        case _:
            return
    symbols = (
        own for node in subjects if isinstance(node, Symbol | Series) for own in symbols_in(node)
    )
    for symbol in symbols:
        for name in context.names_of(symbol) if letters else ():
            if context.is_a_letter(symbol, name) or (
                name in context.strings and node.signs != ("<=", "<=")
            ):
                yield name, letters


def _range(low: Node | None, high: Node | None) -> list[str]:
    ends = texts_of([end for end in (low, high) if end])
    if [len(end) for end in ends] != [1, 1]:
        return []
    return [chr(code) for code in range(ord(ends[0]), min(ord(ends[1]), 126) + 1)]


def _letters_of(phrase: Phrase, context: Context) -> Iterator[str]:
    phrases = context.sentence.phrases
    if phrase.kind in _CLASSES:
        # In "digits from 1 to 9", the range says which.
        after = phrases[phrases.index(phrase) + 1 :][:1] if phrase in phrases else []
        ranges = (own for own in after if own.kind in ("between", "letter_range"))
        if not any(list(_letters_of(own, context)) for own in ranges):
            yield from _listed_after(phrase, context) or _CLASSES[phrase.kind]
    elif phrase.kind == "letter_range" or (
        phrase.kind == "between" and _is_of_letters(phrase, context)
    ):
        yield from _range(phrase.value("low"), phrase.value("high"))
    elif phrase.kind == "first_letters" and isinstance(count := phrase.value("count"), Number):
        is_upper = "upper" in phrase.text or "capital" in phrase.text
        yield from _CLASSES["uppercase" if is_upper else "lowercase"][: int(float(count.text))]
    elif phrase.kind == "choices" and not context.are_lengths:
        nodes = phrase.nodes()
        yield from texts_of(list(nodes[0].items) if isinstance(nodes[0], Group) else nodes)
    elif phrase.kind in ("permutation", "letter_count"):
        texts = texts_of(phrase.nodes("of") + phrase.nodes("letters"))
        yield from "".join(texts) if len(texts) == 1 else texts
    elif phrase.kind == "values" and phrase.has("character") and "digit" in phrase.text:
        yield from string.digits * (not any(own.kind in ("between", "choices") for own in phrases))
    elif phrase.kind == "meaning":
        yield from texts_of(
            [node for node in phrase.nodes() if is_constant(node) or isinstance(node, Literal)]
        )


def _listed_after(letter_class: Phrase, context: Context) -> list[str]:
    """In "uppercase letters L and R", only those two are meant."""
    later = [own for own in context.sentence.phrases if own.span.start >= letter_class.span.stop]
    later = list(dropwhile(lambda own: own.text in ("(", ":"), later))
    if not later or later[0].kind not in ("choices", "names"):
        return []
    nodes = later[0].nodes()
    nodes = list(nodes[0].items) if isinstance(nodes[0], Group) else nodes
    is_a_value = any(isinstance(node, Symbol) and context.names_of(node) for node in nodes)
    goes_on = any(Dots() in own.nodes() for own in later[1:3])  # as "a", "b", ..., "z" does
    letters = list(map(plain, nodes))
    are_within = set(letters) <= set(_CLASSES[letter_class.kind])
    return letters if letters[1:] and are_within and not (is_a_value or goes_on) else []


def _is_of_letters(phrase: Phrase, context: Context) -> bool:
    """As in "digits from 1 to 9", where no length is meant."""
    phrases = context.sentence.phrases
    before = phrases[: phrases.index(phrase)][-1:] if phrase in phrases else []
    are_digits = any(
        own.kind == "digits" or own.has("character", "unit") or "digit" in own.text
        for own in before
    )
    return not phrase.has("unit") and (context.are_letters or are_digits)


def _domain(name: str, texts: list[str], seen: list[str]) -> str | None:
    """If the samples have no other."""
    words = [text for text in dict.fromkeys(texts) if text.strip() or " " in "".join(seen)]
    # A lone word such as "ACGT" lists letters.
    is_spelt = len(words) == 1 and not set(seen) <= set(words)
    letters = set(words[0]) if is_spelt else {word for word in words if len(word) == 1}
    if (
        (seen and set(seen) <= set(words) and any(word[1:] for word in seen))
        or (not seen and words and not letters)
    ) and not any(set(word) & set(',{}" ') for word in words):
        return f"{name} in {{{', '.join(words)}}}"
    return alphabet_rule(name, letters) if letters and set("".join(seen)) <= letters else None

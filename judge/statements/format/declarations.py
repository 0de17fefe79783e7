"""Find the lines and the values that the prose of an Input section declares."""

from collections.abc import Iterable, Sequence

from judge.statements.format.lines import Line, Name, Values, is_an_index, names_in, symbols_of
from judge.statements.format.naming import name_values
from judge.statements.format.outline import shifted
from judge.statements.formulas.tokens import Token
from judge.statements.formulas.tree import (
    Chain,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    is_constant,
    symbols_in,
)
from judge.statements.phrases import GLOSSED, LINE_KINDS, Phrase
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

_NOUNS = ("integer", "real", "string", "character", "pair", "list")
_VALUES = (
    "permutation",
    "lowercase",
    "uppercase",
    "letters",
    "strings",
    "has_length",
)  # these may be nouns
_MAX_LINES = 24


def declared_lines(sentences: Sequence[Sentence]) -> list[Line]:
    told = [own for own in sentences if own.role is Role.INPUT]
    reader = _Reader(has_lines=any(own.has_phrase("line", "lines", "each_line") for own in told))
    for sentence in told:
        reader.read(sentence)
        if len(reader.lines) > _MAX_LINES:
            return []
    name_values(reader.lines, sentences)
    return reader.lines


class _Reader:
    def __init__(self, *, has_lines: bool) -> None:
        self._has_lines = has_lines  # some sentence speaks of one
        self._is_retold = False  # the last line is told again, perhaps with names
        self.lines: list[Line] = []
        self._is_open = False  # the last line takes more values
        self._follows = False
        self._is_glossed = False  # words of no phrase came after the last values

    def read(self, sentence: Sentence) -> None:
        self._is_open = bool(self.lines) and not self.lines[-1].values
        self._is_retold = False
        phrases = _with_its_line_first(sentence)
        has_query = any(own.kind == "query" and own.nodes()[1:] for own in phrases)
        kinds = [phrase.kind for phrase in phrases]
        if has_query and {"line", "values", "gloss"} <= set(kinds[: kinds.index("query")]):
            has_query = False  # the gloss quotes a name of several words
        may_declare = not has_query or sentence.has_phrase("lines")
        self._is_glossed = False
        for phrase in phrases:
            may_declare &= phrase.kind not in ("guarantee", "query")
            self._is_open &= may_declare
            self._is_glossed |= phrase.kind in (GLOSSED, "resume")
            is_first = phrase.kind == "values" and not (self.lines or self._has_lines)
            if self._speaks_of_items(phrase, sentence):
                self._is_open = False
            elif may_declare and (phrase.kind in LINE_KINDS or is_first):
                self._begin_line(phrase, sentence.number)
            if self.lines and not has_query:
                self.lines[-1].words.update(own.text.lower() for own in phrase.tokens())
            if self.lines and (may_declare or not has_query):
                self._read_phrase(phrase, self.lines[-1], sentence.number)

    def _speaks_of_items(self, phrase: Phrase, sentence: Sentence) -> bool:
        """As "the i-th of them is" does after a line of n values."""
        last = self.lines[-1] if self.lines else None
        if phrase.kind != "each_line" or not last or last.is_repeated or not last.values:
            return False
        after = sentence.phrases[sentence.phrases.index(phrase) + 1 :]
        has_values = any(own.kind == "values" and own.has("count") for own in after[:1])
        return not has_values and not sentence.lexicon.word("line_noun").search(phrase.text)

    def _read_phrase(self, phrase: Phrase, line: Line, sentence: int) -> None:
        if self._is_open and (
            phrase.kind == "values" or (phrase.kind in _VALUES and not line.values)
        ):
            if self._is_retold:
                line.values, self._is_retold = [], False
            self._add_values(phrase, line, sentence)
        elif phrase.kind == "names" and self._is_open and not phrase.is_in_gloss:
            self._add_names(names_in(phrase.nodes()), line, sentence)
        elif phrase.kind == "relation" and self._is_open and self._is_named_by(phrase, line):
            self._add_names(names_in(_inner_terms(phrase)), line, sentence)
        elif phrase.kind in ("names", "relation", "length"):
            line.mentioned += names_in(phrase.nodes())
        elif phrase.kind == "has_length" and line.values[-1:] and line.values[-1].noun == "list":
            line.values[-1].count = phrase.value("bound")

    def _is_named_by(self, relation: Phrase, line: Line) -> bool:
        """As in "an integer 1 <= n <= 9"."""
        before = line.values[-1].phrase if line.values else None
        return before is not None and before.span.stop == relation.span.start

    def _begin_line(self, phrase: Phrase, sentence: int) -> None:
        last = self.lines[-1] if self.lines else None
        is_empty = last is not None and not last.values
        is_same_sentence = last is not None and sentence in (last.sentence, last.retold_in)
        kind, place = phrase.kind, phrase.nodes()[:1]
        indexes = [own for node in place for own in symbols_in(node) if is_an_index(own)]
        if kind == "each_line" and place and isinstance(place[0], Operation) and not indexes:
            kind = "line"  # as "line n+2"
        elif kind == "line" and last and last.is_repeated and is_empty and is_same_sentence:
            kind = "each_line"
        self._is_open, self._follows, self._is_glossed = True, kind == "then", False
        if kind == "lines":
            count = _line_count(phrase)
            is_the_last = last is not None and last.is_repeated and last.count == count
            if not (is_the_last and (is_empty or is_same_sentence)):
                self.lines.append(Line(sentence, True, count))
            self._is_open = not self.lines[-1].values
        elif kind == "each_line":
            is_further = bool(place) and isinstance(place[0], Operation) and not is_same_sentence
            if not last or not (last.is_repeated or is_empty) or (is_further and last.names):
                self.lines.append(Line(sentence, True))
            elif is_empty:
                last.is_repeated = True
            else:
                self._is_open = self._is_retold = not last.names and not is_same_sentence
                last.retold_in = sentence
        elif (
            not last
            or (kind == "line" and (last.is_repeated or last.values or last.mentioned))
            or (kind == "then" and last.is_repeated and last.values and not is_same_sentence)
        ):
            self.lines.append(Line(sentence, follows=last is not None and kind == "then"))

    def _add_values(self, phrase: Phrase, line: Line, sentence: int) -> None:
        noun = next(
            (own for own in _NOUNS if phrase.has(own)), "" if phrase.has("count") else "list"
        )
        noun = "string" if phrase.kind in _VALUES[1:] else noun
        count = phrase.value("count") or (Number("1") if phrase.has("count") else None)
        count = None if noun == "list" else count
        last = line.values[-1] if line.values else None
        is_open = last and not last.names and not self._follows
        spells_a_string = last and last.noun == "string" and noun == "character" and count
        if last and is_open and (last.noun == "list" or spells_a_string):
            # As in "a sequence: n integers", the second says more about the first.
            last.count, last.noun, last.phrase = count, noun, phrase
            return
        if last and not self._follows and not (phrase.has("count") and _is_joined(phrase)):
            is_new = _is_joined(phrase) and _is_named(phrase) and not self._repeats(phrase, line)
            is_new &= not (last.room > 0 and last.size is None)  # "n integers, the values a_i"
            if not last.phrase:  # as in "s, a string"
                last.noun, last.phrase = noun, phrase
            if not is_new:
                return
        self._add(Values(count, noun, phrase=phrase), line, sentence)

    def _repeats(self, phrase: Phrase, line: Line) -> bool:
        named = names_in(own.node for own in _following(phrase) if own.node)
        return {own.name for own in symbols_of(named)} <= {
            own.name for own in symbols_of(line.names)
        }

    def _add(self, values: Values, line: Line, sentence: int) -> None:
        line.sentence = line.sentence if line.values else sentence
        values.follows, self._follows = self._follows and bool(line.values), False
        line.values.append(values)
        self._is_glossed = False

    def _add_names(self, names: list[Name], line: Line, sentence: int) -> None:
        earlier = {own for each in self.lines[:-1] if not each.is_repeated for own in each.names}
        for name in names:
            last = line.values[-1] if line.values else None
            is_awaited = last and (last.room > 0 or last.count is None or not last.phrase)
            base = symbols_of([name])[0].name
            is_known = any(own.name == base for own in symbols_of(line.names))
            if name in line.names or is_an_index(name) or (name in earlier and not is_awaited):
                continue
            if last and isinstance(name, Series) and last.names == [Symbol(base)]:
                last.names = [name]
            elif is_known and _is_generic(name):
                line.mentioned.append(name)
            elif last and is_awaited:
                last.names.append(name)
            elif not last or not (is_known or last.size is not None or self._is_glossed):
                self._add(Values(names=[name]), line, sentence)
            else:
                line.mentioned.append(name)


def _with_its_line_first(sentence: Sentence) -> list[Phrase]:
    """As in "an integer n is given in the first line"."""
    phrases, skeleton = sentence.phrases, sentence.skeleton
    lines = [phrase for phrase in phrases if phrase.kind in LINE_KINDS]
    if len(lines) != 1 or lines[0].kind not in ("line", "each_line"):
        return phrases
    at, before = phrases.index(lines[0]), skeleton.text[: skeleton.starts[lines[0].span.start]]
    has_values = [
        any(own.kind == "values" for own in part) for part in (phrases[:at], phrases[at:])
    ]
    if has_values == [True, False] and sentence.lexicon.word("placed").search(before.rstrip()):
        return [lines[0], *phrases[:at], *phrases[at + 1 :]]
    return phrases


def _inner_terms(relation: Phrase) -> Iterable[Node]:
    for chain in (own for own in relation.nodes() if isinstance(own, Chain)):
        terms = chain.terms[1:-1] or [term for term in chain.terms if not is_constant(term[0])][:1]
        yield from (item for term in terms for item in term)


def _following(phrase: Phrase) -> list[Token]:
    return phrase.skeleton.tokens[phrase.span.stop :][:1]


def _is_named(phrase: Phrase) -> bool:
    return any(isinstance(token.node, Symbol | Series | Chain) for token in _following(phrase))


def _is_joined(phrase: Phrase) -> bool:
    """Whether it comes after "and" or a comma, and so may be about other values."""
    before = phrase.skeleton.tokens[phrase.span.start - 1].text.lower()
    return bool(phrase.skeleton.lexicon.word("joint").fullmatch(before))


def _is_generic(name: Name) -> bool:
    """As a and a_i are, which speak of a whole list."""
    return isinstance(name, Symbol) and all(
        isinstance(own, Symbol) and is_an_index(own) for own in name.subscripts
    )


def _line_count(phrase: Phrase) -> Node | None:
    """Of "the next n lines", or of "lines 2 to n+1"."""
    first, last = phrase.value("first"), phrase.value("last")
    match first, last:
        case Number(text), Number() | Symbol() | Operation() if text.isdigit():
            if isinstance(last, Operation) and last.sign == "+" and is_constant(last.operands[0]):
                last = Operation("+", last.operands[::-1])
            return shifted(last, 1 - int(text))
        case Operation(), Operation():
            before = symbols_of(names_in(symbols_in(first)))
            return next((own for own in symbols_in(last) if own not in before), None)
    return phrase.value("count")

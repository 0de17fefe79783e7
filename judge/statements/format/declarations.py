"""Find the lines and the values that the prose of an Input section declares."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from judge.statements.format.outline import shifted
from judge.statements.formulas.tokens import Token
from judge.statements.formulas.tree import (
    Chain,
    Group,
    Node,
    Number,
    Operation,
    Series,
    Symbol,
    any_item,
    is_constant,
    symbols_in,
)
from judge.statements.phrases import GLOSSED, LINE_KINDS, Phrase
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

Name = Symbol | Series
_NOUNS = ("integer", "real", "string", "character", "pair", "list")
_VALUES = (
    "permutation",
    "lowercase",
    "uppercase",
    "letters",
    "strings",
    "has_length",
)  # these may be nouns
_MAX_NAMED = 12  # more values than this are a list
_MAX_UNNAMED = 6
_MAX_LINES = 24


@dataclass(eq=False)
class Values:
    """As "two integers n and m", or "n integers a_1, ..., a_n"."""

    count: Node | None = None
    noun: str = ""
    names: list[Name] = field(default_factory=list)
    phrase: Phrase | None = None
    follows: bool = False  # "then ..." does not say whether a new line begins
    is_order_guessed: bool = False

    @property
    def size(self) -> int | None:
        """If it is a few values, each with a name of its own."""
        is_few = isinstance(self.count, Number) and self.count.text in map(str, range(_MAX_NAMED))
        if not is_few or any(isinstance(name, Series) for name in self.names):
            return None
        assert isinstance(self.count, Number)
        return int(self.count.text) * (1 + (self.noun == "pair"))

    @property
    def room(self) -> int:
        """How many more names it takes."""
        if self.size is not None:
            return self.size - len(self.names)
        is_a_series = any(isinstance(name, Series) for name in self.names)
        return 0 if is_a_series else 1 + (self.noun == "pair") - len(self.names)


@dataclass(eq=False)
class Line:
    sentence: int
    is_repeated: bool = False
    count: Node | None = None
    values: list[Values] = field(default_factory=list)
    mentioned: list[Name] = field(default_factory=list)  # in its glosses and its bounds
    words: set[str] = field(default_factory=set)
    retold_in: int = -1
    follows: bool = False  # it began with "then", so it may be no line of its own
    is_vague: bool = False  # nothing says what it holds; it may be one value, or no line at all

    @property
    def names(self) -> list[Name]:
        return [name for own in self.values for name in own.names]


def symbols_of(names: Iterable[Name]) -> list[Symbol]:
    return [symbol for name in names for symbol in symbols_in(name)]


def declared_lines(sentences: Sequence[Sentence]) -> list[Line]:
    told = [own for own in sentences if own.role is Role.INPUT]
    reader = _Reader(has_lines=any(own.has_phrase("line", "lines", "each_line") for own in told))
    for sentence in told:
        reader.read(sentence)
        if len(reader.lines) > _MAX_LINES:
            return []
    _Namer(reader.lines, sentences).name_the_rest()
    return reader.lines


def stated_names(lines: Sequence[Line], sentences: Sequence[Sentence]) -> list[Symbol]:
    """The symbols of the input in their likeliest order, for when its format is not understood."""
    told = [own for own in sentences if own.role is Role.INPUT] or sentences
    nodes = [token.node for own in sentences for token in own.tokens if token.node]
    used = {own.name for node in nodes for own in symbols_in(node)}
    bounded = {own.name for node in nodes if isinstance(node, Chain) for own in symbols_in(node)}
    drawn = [token.node for own in told if own.is_drawn for token in own.tokens if token.node]
    declared = symbols_of(name for line in lines for name in line.names)
    mentioned = (token.node for own in [*told, *sentences] for token in own.tokens if token.node)
    symbols = [own for node in drawn for own in symbols_in(node)] or declared
    symbols += (own for node in mentioned for own in symbols_in(node) if own.name in bounded)
    first: dict[str, Symbol] = {}
    for symbol in (own for own in symbols if own.name in used and not _is_an_index(own)):
        first.setdefault(symbol.name, any_item(symbol))
    return list(first.values())


def _names_in(nodes: Iterable[Node]) -> list[Name]:
    names: list[Name] = []
    for node in nodes:
        if isinstance(node, Symbol) or (isinstance(node, Series) and symbols_of([node])):
            names.append(node)
        elif isinstance(node, Group):
            names += _names_in(node.items)
        elif isinstance(node, Chain):
            terms = [term for term in node.terms if not all(map(is_constant, term))]
            names += _names_in(item for term in terms for item in term)
        elif isinstance(node, Operation) and node.sign == "abs":
            names += _names_in(node.operands)
    return names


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
        has_query = any(own.kind == "query" and own.nodes()[1:] for own in sentence.phrases)
        may_declare = not has_query or sentence.has_phrase("lines")
        self._is_glossed = False
        for phrase in sentence.phrases:
            may_declare &= phrase.kind not in ("guarantee", "query")
            self._is_open &= may_declare
            self._is_glossed |= phrase.kind in (GLOSSED, "resume")
            if self._speaks_of_items(phrase, sentence):
                self._is_open = False
            elif (may_declare and phrase.kind in LINE_KINDS) or (
                may_declare and phrase.kind == "values" and not (self.lines or self._has_lines)
            ):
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
            self._add_names(_names_in(phrase.nodes()), line, sentence)
        elif phrase.kind == "relation" and self._is_open and self._is_named_by(phrase, line):
            self._add_names(_names_in(_inner_terms(phrase)), line, sentence)
        elif phrase.kind in ("names", "relation", "length"):
            line.mentioned += _names_in(phrase.nodes())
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
        indexes = [own for node in place for own in symbols_in(node) if _is_an_index(own)]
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
        if last and not last.names and not self._follows and last.noun in ("list", "string"):
            # As in "a sequence: n integers", the second says more about the first.
            if last.noun == "list" or (noun == "character" and count):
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
        named = _names_in(own.node for own in _following(phrase) if own.node)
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
            bases = {own.name for own in symbols_of(line.names)}
            if name in line.names or _is_an_index(name) or (name in earlier and not is_awaited):
                continue
            if (
                last
                and isinstance(name, Series)
                and last.names == [Symbol(symbols_of([name])[0].name)]
            ):
                last.names = [name]
            elif symbols_of([name])[0].name in bases and _is_generic(name):
                line.mentioned.append(name)
            elif last and is_awaited:
                last.names.append(name)
            elif not last or (
                symbols_of([name])[0].name not in bases
                and last.size is None
                and not self._is_glossed
            ):
                self._add(Values(names=[name]), line, sentence)
            else:
                line.mentioned.append(name)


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
        isinstance(own, Symbol) and _is_an_index(own) for own in name.subscripts
    )


def _is_an_index(name: Name) -> bool:
    return name in (Symbol("i"), Symbol("j"))


def _line_count(phrase: Phrase) -> Node | None:
    """Of "the next n lines", or of "lines 2 to n+1"."""
    first, last = phrase.value("first"), phrase.value("last")
    match first, last:
        case Number(text), Number() | Symbol() | Operation() if text.isdigit():
            if isinstance(last, Operation) and last.sign == "+" and is_constant(last.operands[0]):
                last = Operation("+", last.operands[::-1])
            return shifted(last, 1 - int(text))
        case Operation(), Operation():
            before = symbols_of(_names_in(symbols_in(first)))
            return next((own for own in symbols_in(last) if own not in before), None)
    return phrase.value("count")


class _Namer:
    """Names the values that have no name beside them, from the symbols that are used elsewhere."""

    def __init__(self, lines: list[Line], sentences: Sequence[Sentence]) -> None:
        self._lines = lines
        nodes = [token.node for own in sentences for token in own.tokens if token.node]
        told = (own for own in sentences if own.role is not Role.OUTPUT)
        chains = [t.node for own in told for t in own.tokens if isinstance(t.node, Chain)]
        bounds = [own for own in chains if any(is_constant(term[0]) for term in own.terms)]
        bounded = _names_in(own for own in bounds if "=" not in own.signs)
        counts = [line.count for line in lines] + [own.count for e in lines for own in e.values]
        self._bounded = [own for own in symbols_of(bounded) if own.name not in ("i", "j")]
        lengths = [
            own.value("bound") for e in sentences for own in e.phrases if own.kind == "has_length"
        ]
        self._lengths = [own for own in lengths if isinstance(own, Symbol)]
        self._counts = [own for count in counts if count for own in symbols_in(count)]
        self._used = {symbol.name.lower() for node in nodes for symbol in symbols_in(node)}

    def name_the_rest(self) -> None:
        for line in self._lines:
            self._name_from(line, line.mentioned)
        for line in self._lines:
            for values in line.values * (not line.is_vague):
                self._name_from_bounds(line, values)
        for line in self._lines:
            for values in line.values:
                is_a_list = (values.size or 0) > _MAX_UNNAMED and not values.names
                if (
                    values.size
                    and len(values.names) == 1
                    and symbols_of(values.names)[0].subscripts
                ):
                    continue  # as "five integers a_i"
                for _ in range(1 if is_a_list else values.room):
                    values.names.append(self._new_name(line, values))

    def _is_free(self, name: Name) -> bool:
        taken = [own for line in self._lines for own in symbols_of(line.names)]
        symbol = symbols_of([name])[0]
        numbered = any(isinstance(each, Number) for each in symbol.subscripts)
        return not _is_an_index(name) and not any(
            own == symbol
            if numbered and own.subscripts != any_item(own).subscripts
            else own.name == symbol.name
            for own in taken
        )

    def _name_from(self, line: Line, mentioned: list[Name]) -> None:
        wanted = {own.name for own in (*self._bounded, *self._counts)}
        if not line.values:
            line.values.append(values := Values())
            for name in mentioned:
                if symbols_of([name])[0].name in wanted and self._is_free(name):
                    values.names.append(name)
            line.is_vague = not values.names
            values.count = Number("1") if line.is_vague else None
            return
        unnamed = [values for values in line.values if not values.names]
        for name in sorted(mentioned, key=lambda own: symbols_of([own])[0].name not in wanted):
            has_subscript = bool(symbols_of([name])[0].subscripts)
            for values in (own for own in line.values if own.room > 0 and self._is_free(name)):
                fits = has_subscript or values.size or symbols_of([name])[0].name in wanted
                if (name not in self._lengths if values.noun == "string" else fits) and not (
                    values.size is None and name in self._counts
                ):
                    values.names.append(name)
                    break
        for values in unnamed:
            values.names.sort(key=mentioned.index)
        last = line.values[-1]
        if last.count is None and last.noun in ("integer", "real"):  # as "the integers"
            for name in (
                own for own in mentioned if isinstance(own, Symbol) and own.name in wanted
            ):
                last.names += [name] * (self._is_free(name) and not name.subscripts)

    def _name_from_bounds(self, line: Line, values: Values) -> None:
        is_a_list = line.is_repeated or (values.size is None and values.noun != "string")
        pool = self._bounded if is_a_list else [*self._bounded, *self._counts]
        pool = [own for own in pool if own not in self._lengths or values.noun != "string"]
        free = {own.name: own for own in pool if self._is_free(own)}
        options = [own for own in free.values() if bool(own.subscripts) == is_a_list]
        options = options or [own for own in free.values() if is_a_list and own not in self._counts]
        if 0 < values.room <= len(options):
            values.is_order_guessed = len(options) > 1
            values.names += options[: values.room]

    def _new_name(self, line: Line, values: Values) -> Symbol:
        is_a_list = line.is_repeated or values.size is None or values.size > _MAX_UNNAMED
        is_text = values.noun in ("string", "character")
        letters = ("st" if is_text else "abcd" if is_a_list else "xyzw") + ascii_lowercase
        name = next((own for own in letters if own not in {*self._used, *"ij"}), "v")
        name = name if name not in self._used else f"{name}{'v' * len(self._used)}"[:40]
        self._used.add(name)
        return Symbol(re.sub(r"\W", "", name), (Symbol("i"),) * is_a_list)

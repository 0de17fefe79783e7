"""Match the symbols of a statement to the values of its input."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from judge.statements.format.lines import Line, Name, Values, is_an_index, names_in, symbols_of
from judge.statements.formulas.tree import (
    Chain,
    Number,
    Symbol,
    any_item,
    is_constant,
    symbols_in,
)
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

_MAX_UNNAMED = 6


def name_values(lines: list[Line], sentences: Sequence[Sentence]) -> None:
    """Those that have no name beside them, from the symbols that are used elsewhere."""
    _Namer(lines, sentences).name_the_rest()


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
    for symbol in (own for own in symbols if own.name in used and not is_an_index(own)):
        first.setdefault(symbol.name, any_item(symbol))
    return list(first.values())


class _Namer:
    def __init__(self, lines: list[Line], sentences: Sequence[Sentence]) -> None:
        self._lines = lines
        nodes = [token.node for own in sentences for token in own.tokens if token.node]
        told = (own for own in sentences if own.role is not Role.OUTPUT)
        chains = [t.node for own in told for t in own.tokens if isinstance(t.node, Chain)]
        bounds = [own for own in chains if any(is_constant(term[0]) for term in own.terms)]
        bounded = names_in(own for own in bounds if "=" not in own.signs)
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
        return not is_an_index(name) and not any(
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

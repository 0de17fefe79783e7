"""The format part of a function problem's spec, and what each reference stands for in it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from judge.model.functions import Base
from judge.statements.format.layout import Declaration, Layout
from judge.statements.formulas.tree import Number, Symbol
from judge.statements.functions.arguments import Argument, Call
from judge.statements.functions.lengths import Lengths, pattern_of
from judge.statements.functions.text import CALL_COUNT, NAME
from judge.statements.lexicon.lexicon import any_word

_COLUMN = rf"{NAME}(?:_\{{?[a-z]\}}?)?"
_MAX_UNNAMED_COLUMNS = 4
_COUNT_NAMES = "nmkpqrc"


class ArgumentLayout:
    def __init__(self, calls: Sequence[Call], lengths: Lengths, text: str) -> None:
        """`text` is the marked text of all the statement."""
        self.layout = Layout(lines=["calls:" if calls[1:] else "arguments:"])
        self.arguments = {own.name: own for call in calls for own in call.arguments}
        self.counts: dict[str, str] = {}  # in the spec, for each length of a list and each alias
        self.columns: dict[str, list[str]] = {}  # the statement's names for the items of a row
        self.has_flat_subscripts: set[str] = set()  # as ui, where the page has u_i
        self.even_strings: list[str] = []  # lists of strings that have one length
        self._lengths, self._text = lengths, text
        self._domains: list[str] = []
        self._names: dict[tuple[int, str, Base, int], str] = {}
        self._row, self._is_design = 0, bool(calls[1:])
        if self._is_design:
            self._add_calls(calls)
        else:
            self._add_arguments(calls[0].arguments)
        self.layout.lines += [""] * bool(self._domains) + list(dict.fromkeys(self._domains))

    def _add_arguments(self, arguments: Sequence[Argument]) -> None:
        for argument in sorted(arguments, key=lambda own: own.depth):  # so that each keeps its name
            self._field(argument, 0) if not argument.depth else None
        for self._row, argument in enumerate(arguments, start=1):
            self.layout.lines.append(self._line(argument))

    def _add_calls(self, calls: Sequence[Call]) -> None:
        def parts(call: Call, depth: int) -> str:
            return " ".join([f'"{call.name}"', *(self._part(own, depth) for own in call.arguments)])

        self.layout.lines.append(parts(calls[0], 0))
        count = self.layout.declare(Declaration("", Symbol(CALL_COUNT)))
        kinds = [parts(call, 1) for self._row, call in enumerate(calls[1:], start=1)]
        self.layout.lines.append(f"{count} times: {' | '.join(kinds)}")

    def _line(self, argument: Argument) -> str:
        if argument.depth != 2 or argument.base is Base.TREE:
            return self._part(argument, 0)
        count = self._count(argument, 0)
        if columns := self._columns(argument, count, 0):
            return f"{count} lists: {' '.join(columns)}"
        if self._is_rectangular(argument):
            return self._part(argument, 0)
        inner = self._count(argument, 1, depth=1)
        return f"{count} lists: {self._field(argument, 0)}[{inner}]"

    def _part(self, argument: Argument, depth: int) -> str:
        """`depth` is that of its line."""
        counts = [self._count(argument, 0, depth)] if argument.depth else []
        is_a_table = argument.depth == 2 and self._is_design
        if is_a_table and (columns := self._columns(argument, counts[0], depth)):
            return f"({' '.join(columns)})[{counts[0]}]"
        counts += [self._count(argument, level, depth) for level in range(1, argument.depth)]
        return self._field(argument, depth) + "".join(f"[{count}]" for count in counts)

    def _field(self, argument: Argument, depth: int) -> str:
        """The methods of a class share a name where they can."""
        key = depth, argument.name, argument.base, argument.depth
        if key not in self._names:
            subscripts = tuple(map(Symbol, "ijk"[: argument.depth]))
            place = Declaration("", Symbol(argument.name, subscripts), depth + argument.depth)
            self._names[key] = self._declared(argument, place)
        return self._names[key]

    def _declared(self, argument: Argument, place: Declaration) -> str:
        name = self.layout.declare(replace(place, first_index=0, row=self._row))
        if argument.base is Base.BOOL:
            self._domains.append(f"{name} in {{false, true}}")
        elif argument.base is Base.TREE:
            self._domains.append(f"{name} is a binary tree")
        elif argument.is_text:
            length = _length_of(argument, argument.depth)
            texts, is_measured = argument.at(argument.depth), self._is_mentioned(length)
            are_letters = texts and not is_measured and all(len(str(own)) == 1 for own in texts)
            self.layout.strings[name] = "1" if are_letters or argument.base is Base.CHAR else ""
            self.even_strings += [name] * bool(
                argument.depth and self._lengths.equal_to(length)[1:]
            )
        return name

    def _count(self, argument: Argument, level: int, depth: int = 0) -> str:
        length = _length_of(argument, level)
        if length in self.counts and not self._is_design:
            return self.counts[length]
        equal = [length] if depth else self._lengths.equal_to(length)
        numbers = [own for own in equal if own.isdigit()]
        scalars = [own for own in equal if self._is_scalar(own)]
        aliases = [own for own in equal if own.isidentifier() and own not in self.arguments]
        formula = "" if depth else self._formula(length)
        if numbers or scalars or formula:
            count = next(iter([*map(self._scalar, scalars), *numbers, formula]))
        else:
            taken = {*self.arguments, *self.layout.names, *re.findall(r"`(\w)\b", self._text)}
            free = (own for own in _COUNT_NAMES if own not in taken)
            symbol = Symbol(next(iter(aliases), None) or next(free, "n"))
            count = self.layout.declare(Declaration("", symbol, depth, row=self._row))
            self.layout.declarations[-1] = replace(
                self.layout.declarations[-1], symbol=Symbol(length)
            )
        lists = (own for own in equal if self._is_a_list(own))
        self.counts |= dict.fromkeys([*lists, *aliases], count)
        return count

    def _formula(self, length: str) -> str:
        formula = self._lengths.formulas.get(length, "")
        names = {
            own: self.counts.get(own) or self._scalar(own) for own in re.findall(NAME, formula)
        }
        return re.sub(NAME, lambda found: names[found[0]], formula) if all(names.values()) else ""

    def _is_scalar(self, name: str) -> bool:
        return bool(self._scalar(name))

    def _scalar(self, name: str) -> str:
        return self._names.get((0, name, Base.INT, 0), "")

    def _is_a_list(self, length: str) -> bool:
        argument = self.arguments.get(re.split(r"[.\[]", length)[0])
        return bool(argument and length.endswith(".length") and length.count("[") < argument.depth)

    def _is_mentioned(self, length: str) -> bool:
        return bool(re.search(pattern_of(length), self._text))

    def _is_rectangular(self, argument: Argument) -> bool:
        length = _length_of(argument, 1)
        if any(len(set(map(len, rows))) > 1 for rows in argument.values):
            return False
        is_a_grid = any_word("grid").search(self._text.lower())
        return bool(
            self._lengths.equal_to(length)[1:] or is_a_grid or not self._is_mentioned(length)
        )

    def _columns(self, argument: Argument, count: str, depth: int) -> list[str]:
        """If each row is a few values with meanings of their own."""
        length, widths = _length_of(argument, 1), {len(row) for row in argument.at(1)}
        equal = self._lengths.equal_to(length)
        stated = {int(own) for own in equal if own.isdigit()}
        names = self._column_names(argument.name)
        widths |= stated if widths or not names else {len(names)}
        if len(widths) != 1 or not (width := widths.pop()) > 1:
            return []
        is_free = not stated and (equal[1:] or self._is_mentioned(length))
        is_told = len(names) == width and not is_free
        is_a_grid = count.isdigit() or any_word("grid").search(argument.name.lower())
        is_short = width <= (_MAX_UNNAMED_COLUMNS if stated else 2 * (len(argument.at(1)) > 2))
        if not (is_told or (is_short and not is_a_grid and not is_free)):
            return []
        self.counts[length] = str(width)
        self.columns[argument.name] = (
            names if is_told else [f"{argument.name}[i][{at}]" for at in range(width)]
        )
        fields = []
        for at in range(width):
            symbol = Symbol(argument.name, (Symbol("i"), Number(str(at))))
            place = Declaration("", symbol, depth + 1, count=count, is_column=True)
            named = (
                replace(place, symbol=Symbol(names[at], (Symbol("i"),)), is_column=False)
                if is_told
                else place
            )
            values = [[row[at] for row in argument.at(1)]]
            is_text = (
                any(type(value) is str for value in values[0]) if values[0] else argument.is_text
            )
            column = Argument(named.symbol.name, Base.STRING if is_text else Base.INT, 1, values)
            fields.append(self._declared(column, named))
            self.arguments.setdefault(column.name, column)
            self.layout.declarations += [
                replace(self.layout.declarations[-1], symbol=symbol, is_column=True)
            ] * is_told
        return fields

    def _column_names(self, name: str) -> list[str]:
        """As in `edges[i] = [u_i, v_i]`."""
        row = rf"\b{re.escape(name)}\[\w\]`? ?==? ?`?[\[(]({_COLUMN}(?:, ?{_COLUMN})+)[\])]"
        if not (found := re.search(row, re.sub(r"(, ?)\}", r"}\1", self._text))):
            return []
        names = [re.sub(r"_\{?[a-z]\}?$", "", own) for own in re.findall(_COLUMN, found[1])]
        if "_" not in found[1] and all(own[1:] and own[-1] in "ij" for own in names):
            names = [own[:-1] for own in names]
            self.has_flat_subscripts.update(names)
        known = {own for columns in self.columns.values() for own in columns}
        is_clash = len(set(names)) < len(names) or any(
            own in self.arguments and own not in known for own in names
        )
        return [] if is_clash else names


def _length_of(argument: Argument, level: int) -> str:
    return f"{argument.name}{'[i]' * level}.length"

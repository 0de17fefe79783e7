"""Put references such as `nums.length` and `grid[i][j]` as the reader of facts takes them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from judge.statements.formulas.tree import Symbol
from judge.statements.functions.layout import ArgumentLayout
from judge.statements.functions.lengths import Lengths, canonical, chain_of
from judge.statements.functions.text import CALL_COUNT, INDEX, NAME
from judge.statements.lexicon.lexicon import any_word
from judge.statements.markup.document import Block, BlockKind, Span, SpanKind, merged

_PIECE = re.compile(
    rf"""(?P<quoted>(?<![A-Za-z])'(?:[^']{{0,40}}|')'|"[^"]{{0,40}}")|[_^]\{{[^{{}}]*\}}"""
    rf"|(?<![\w.])(?P<name>{NAME})(?P<indexes>(?:{INDEX})*)(?P<length>\.length\b)?"
)
_FUNCTIONS = {"min": "min", "max": "max", "gcd": "gcd", "sum": "∑", "abs": "abs", "len": "len"}
_ROW = re.compile(r"(?<![\w\]])\[((?:[^\[\],]|\[\w\])+(?:,(?:[^\[\],]|\[\w\])+)+)\]")
_ROUNDED = re.compile(r"(?:floor\(|\((?=[^()]*//))([^()/]+?) ?//? ?(\d+)\)")
_FLAT_SUBSCRIPT = re.compile(r"[-+]1\b")


class References:
    def __init__(self, layout: ArgumentLayout, lengths: Lengths) -> None:
        self._layout, self._lengths = layout, lengths

    def block(self, line: str) -> Block | None:
        """None if the format says all that the line does."""
        if not (line := self._without_identities(line)):
            return None
        parts = enumerate(line.split("`"))
        spans = (span for at, part in parts for span in self._spans(part, is_code=at % 2 == 1))
        return Block(BlockKind.PARAGRAPH, own) if (own := merged(spans)) else None

    def _without_identities(self, line: str) -> str:
        chain = chain_of(line)
        if (
            len(chain) == 3
            and chain[2][:1] in "[("
            and chain[0].partition("[")[0] in self._layout.columns
        ):
            return ""
        if len(chain) == 3 and self._defines_a_name(chain):
            return ""
        kept = chain[:1]
        for sign, term in zip(chain[1::2], chain[2::2], strict=True):
            if sign not in ("==", "=") or self._meaning(kept[-1]) != self._meaning(term):
                kept += sign, term
        return line if kept == chain else f"`{' '.join(kept)}`" * bool(kept[1:])

    def _defines_a_name(self, chain: list[str]) -> bool:
        """As `edges.length == n - 1` does, if n is no argument."""
        shift = re.fullmatch(rf"({NAME}) ?[-+] ?\d", chain[2])
        return bool(
            shift and chain[1] == "==" and self._unaliased(shift[1]).startswith(f"({chain[0]} ")
        )

    def _meaning(self, term: str) -> str:
        layout, term = self._layout, self._unaliased(term)
        if canonical(term) in layout.counts:
            return layout.counts[canonical(term)].replace(" ", "")
        if term.endswith(".length"):
            return canonical(term)
        return re.sub(NAME, lambda found: layout.counts.get(found[0], found[0]), term).replace(
            " ", ""
        )

    def _unaliased(self, term: str) -> str:
        """As s.length, for the n of `n == s.length`."""
        if not term.isidentifier() or term in self._layout.arguments or term in self._layout.counts:
            return term
        equal = self._lengths.equal_to(term)
        lengths = (own for own in equal if own.endswith(".length"))
        return next(lengths, self._lengths.inverses.get(term, term))

    def _spans(self, text: str, *, is_code: bool) -> Iterator[Span]:
        kind, at = SpanKind.MATH if is_code else SpanKind.TEXT, 0

        def plain(part: str) -> Span:
            return Span(kind, part.replace("%", r"\bmod ") if is_code else part)

        if (row := _ROW.search(text)) and self._are_items(row[1]):  # and no interval
            text = f"{text[: row.start()]}({row[1]}){text[row.end() :]}"
        if is_code and (half := _ROUNDED.search(text)):
            text = f"{text[: half.start()]}⌊{half[1]} / {half[2]}⌋{text[half.end() :]}"

        if is_code and not re.search(r"[\w'\"\[]", text):  # a sign that a string may have
            yield Span(SpanKind.CODE, text)
            return
        while found := _PIECE.search(text, at):
            yield plain(text[at : found.start()])
            at = found.end()
            if found["quoted"]:
                yield Span(SpanKind.CODE, found[0])
            elif not found["name"]:
                yield Span(SpanKind.MATH, found[0])
            elif (
                found["name"][:-1] in self._layout.has_flat_subscripts and found["name"][-1] in "ij"
            ):
                step = _FLAT_SUBSCRIPT.match(text, at)
                at = step.end() if step else at
                index = found["name"][-1] + (step[0] if step else "")
                yield from self._reference(found["name"][:-1], [index], bool(found["length"]))
            elif is_code or self._is_a_reference(found):
                indexes = re.findall(r"\[(.*?)\]", found["indexes"])
                is_measured = bool(found["length"])
                if (suffix := re.compile(r"_\{(\w)\}\.length\b").match(text, at)) and not indexes:
                    indexes, is_measured, at = [suffix[1]], True, suffix.end()
                yield from self._reference(found["name"], indexes, is_measured)
            else:
                yield plain(found[0])
        yield plain(text[at:])

    def _are_items(self, listed: str) -> bool:
        names = re.findall(rf"(?:^|,)\s*({NAME})", listed)
        known = [
            self._layout.arguments.get(own) or self._layout.arguments.get(own[:-1]) for own in names
        ]
        return len(known) > listed.count(",") and all(own and own.depth for own in known)

    def _is_a_reference(self, found: re.Match[str]) -> bool:
        """In text that marks no code, a parameter's name may be an ordinary word too."""
        name, before = found["name"], found.string[: found.start()].lower()
        if (
            name not in {*self._layout.arguments, *self._layout.counts}
            and self._unaliased(name) == name
        ):
            return False
        after = found.string[found.end() :]
        is_compared = re.search(r"[<=>]\s*$", before) or re.match(r"\s*([<>!]|==)", after)
        if found["indexes"] or found["length"] or is_compared or not name.islower():
            return True
        if any_word("article").match(f"{name}{after}".lower()):
            return False
        return bool(any_word("before_a_name").search(before))

    def _reference(self, name: str, indexes: list[str], is_measured: bool) -> Iterator[Span]:
        layout = self._layout
        written = name + "".join(f"[{index}]" for index in indexes) + ".length" * is_measured
        if (term := self._unaliased(written)) != written:
            yield from self._spans(term, is_code=True)
        elif (count := layout.counts.get(canonical(written))) is not None:
            yield from self._count(written, count)
        elif name in _FUNCTIONS and name not in layout.arguments and not indexes:
            yield Span(SpanKind.MATH, _FUNCTIONS[name])
        elif name in layout.columns and len(indexes) < 2 and not is_measured:
            items = (own if "[" in own else f"{own}[i]" for own in layout.columns[name])
            row = f"({', '.join(items)})".replace("[i]", f"[{''.join(indexes) or 'i'}]")
            yield from self._spans(row, is_code=True)
        elif is_measured and not (name in layout.arguments and layout.arguments[name].is_text):
            yield Span(SpanKind.NAME, written)
        else:
            yield from [Span(SpanKind.MATH, "|")] * is_measured
            yield Span(SpanKind.NAME, name)
            for at, index in enumerate(indexes):
                yield Span(SpanKind.MATH, "," if at else "_{")
                yield from self._spans(index, is_code=True)
            yield Span(SpanKind.MATH, "}" * bool(indexes) + "|" * is_measured)

    def _count(self, written: str, count: str) -> Iterator[Span]:
        layout = self._layout.layout
        if count in layout.names:
            symbol = Symbol(written)
            if written != CALL_COUNT and not any(
                own.symbol == symbol for own in layout.declarations
            ):
                layout.declarations.append(replace(layout.declaration(count), symbol=symbol))
            yield Span(SpanKind.NAME, written)
            return
        yield Span(SpanKind.MATH, "(" * (not count.isdigit()))
        for part in re.split(f"({NAME})", count):
            yield from (
                self._count(part, part) if part in layout.names else [Span(SpanKind.MATH, part)]
            )
        yield Span(SpanKind.MATH, ")" * (not count.isdigit()))

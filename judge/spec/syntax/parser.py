"""Parse the text of a spec into its syntax tree. Nothing here runs a user's text as code."""

import re
from functools import cache, lru_cache
from pathlib import Path

import lark

from judge.spec.errors import SpecError, on_line
from judge.spec.syntax.transformer import ToTree
from judge.spec.syntax.tree import Line, Statement
from judge.storage.grammars import load_parser

MAX_LINES, MAX_TOKENS = 500, 200
KEYWORDS = ("if", "then", "or", "and", "not", "in", "is", "are", "has", "lines", "tests", "until")
FUNCTIONS = ("min", "max", "sum", "abs", "len", "gcd", "count", "distinct")

_GRAMMAR = Path(__file__).with_name("grammar.lark")
_STARTS = [
    f"{kind}_line" for kind in ("constraint", "domain", "property", "repetition", "row", "header")
]
_AS_TYPED = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "\xd7": "*", "·": "*", "⋅": "*", "\u2212": "-", "\u2013": "-"}
    | {"\xa0": " ", "\u2009": " ", "\u3000": " ", "\u200b": "", "\t": "    "}
    | {"“": '"', "”": '"', "\u2018": "'", "\u2019": "'", "…": "..."}
)
_TOKEN = re.compile(r"\w+|[<>!=]=|\S")


def parse(text: str) -> list[Line]:
    """Raises SpecError."""
    if len(texts := text.split("\n")) > MAX_LINES:
        raise SpecError(0, f"it has more than {MAX_LINES} lines")
    lines = []
    for number, written in enumerate(texts, start=1):
        own = written.translate(_AS_TYPED).rstrip()
        with on_line(number):
            statement, comment = _parse_line(own.lstrip())
        indent = len(own) - len(own.lstrip())
        lines.append(Line(number, indent, statement, comment, own.removesuffix(comment).strip()))
    return lines


@lru_cache(maxsize=4096)  # inference parses a spec again with each rule that it adds
def _parse_line(text: str) -> tuple[Statement | None, str]:
    """Returns the statement and the comment."""
    if not text or text.startswith("#"):
        return None, text
    is_long = len(_TOKEN.findall(text.partition(" #")[0])) > MAX_TOKENS
    furthest = 0
    for start in ["domain_line"] if is_long else _STARTS:
        try:
            return _parser().parse(text, start)  # type: ignore[return-value]
        except lark.UnexpectedInput as error:
            is_at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
            furthest = max(furthest, len(text) if is_at_end else error.pos_in_stream or 0)
    if is_long:
        raise ValueError(f"it has more than {MAX_TOKENS} words and signs")
    raise ValueError(_syntax_error(text[:furthest], text[furthest:].strip()))


def _syntax_error(before: str, rest: str) -> str:
    if rest and not rest.startswith("#"):
        return (
            f"'{rest[:20]}' cannot follow '{before.strip()[-30:]}'"
            if before
            else f"a line cannot begin with '{rest[:20]}'"
        ) + "; a line is a format such as 'n a[n]', or a rule such as '1 <= n <= 100'"
    for opening, closing in ("()", "[]", "{}"):
        if before.count(opening) > before.count(closing):
            return f"'{closing}' is missing at the end"
    return f"something is missing after '{before.strip()[-30:]}'"


@cache
def _parser() -> lark.Lark:
    return load_parser("spec", _GRAMMAR, _STARTS, ToTree())

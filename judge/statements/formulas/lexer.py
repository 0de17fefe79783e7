"""Divide text and TeX into lexemes, with the signs of formulas in one notation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from judge.statements.markup.document import Span, SpanKind


class Kind(Enum):
    WORD = auto()
    PUNCTUATION = auto()
    NAME = auto()
    NUMBER = auto()
    LITERAL = auto()
    SIGN = auto()  # of a formula, which may also turn out to be a sentence's comma or bracket


class Lexeme(NamedTuple):
    kind: Kind
    text: str
    is_spaced: bool = False  # white space comes before it


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {each: sign for sign, own in spellings.items() for each in (sign, *own.split())}


_SIGNS = _table(
    {
        "<=": r"≤ ≦ ⩽ =< \le \leq \leqq \leqslant",
        ">=": r"≥ ≧ ⩾ \ge \geq \geqq \geqslant",
        "!=": r"≠ \ne \neq",
        "<": r"\lt",
        ">": r"\gt",
        "=": "==",
        "∈": r"\in",
        "∉": r"\notin",
        "≡": r"\equiv",
        "-": "\u2212",
        "*": "\xd7 · ⋅ \u2217 ∙ " + r"\times \cdot \ast",
        "%": r"\bmod \mod \pmod",
        "÷": r"\frac \dfrac \tfrac \cfrac",
        "∑": r"Σ \sum \Sigma",
        "…": r"⋯ ⋮ ⋱ \dots \ldots \cdots \vdots \ddots \dotsc \dotsb",
        "|": "\u2223 " + r"\vert \lvert \rvert \mid \|",
        "⦃": r"\{ \lbrace",
        "⦄": r"\} \rbrace",
        "⌊": r"\lfloor",
        "⌋": r"\rfloor",
        "⌈": r"\lceil",
        "⌉": r"\rceil",
        "~": "〜 \u223c " + r"\sim",
        "min": r"\min",
        "max": r"\max",
        "gcd": r"\gcd",
    }
    | dict.fromkeys("+/^_()[]{},", "")
)
_PUNCTUATION = _table(
    {
        "—": "\u2013 -- --- \u2015",
        "⇒": r"=> ⟹ \Rightarrow \implies \Longrightarrow",
        "∀": r"\forall",
        "∧": r"\land \wedge",
        "\u2228": r"\lor \vee",
        ":": r"\colon",
    }
)
_GREEK = "alpha beta gamma delta epsilon theta lambda mu phi psi omega sigma tau rho pi Delta"
_NAMES = {rf"\{name}": name for name in _GREEK.split()} | {r"\ell": "l", "\u2113": "l"}
_IGNORED = re.compile(
    r"\\(left|right|[bB]igg?[lr]?|displaystyle|textstyle|limits|rm|it|bf|sf|tt|large|small|!)"
    r"|[\0\u200b\u2061\u2062\ufeff\"“”«»\u2018\u2019'`$•]"
)
_SPACE = re.compile(r"\s+|\\(q?quad|enspace|space|[ ,;:\\])")
_THOUSANDS = r"(?:[,' ]|\\[,; ][ ]?|\{,\}|~(?=000)|,\\!|,(?:\\,|[ ])(?=000))"
_LEXEME = re.compile(
    rf"""(?P<number>(?<![\[{{_^])[1-9]\d{{0,2}}(?:{_THOUSANDS}\d{{3}})+(?![\d\]])
        |\d+(?:\.\d+)?(?:[eE]\d+)?)
    |\x02(?P<literal>[^\x03]*)\x03
    |(?P<word>[A-Za-zÀ-ÖØ-öø-ɏ\u0400-\u04ff]+(?:['-][A-Za-z]+)*'*|[\u03b1-\u03c9])
    |(?P<dots>(?:\.\ ?){{2,}}\.|\.\.|(?:\\cdot\ ?){{3}}|[·・]{{3}})
    |\\[A-Za-z]+|\\.|[<>!=]=|=[<>]|---?|\s+|.""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_SUPERSCRIPTS, _SUBSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁻ⁿ]+"), re.compile("[₀-₋ᵢⱼₖₙₘ]+")
_DELIMITED = re.compile(
    r"(?<!\\)(\${1,6})(?P<dollars>[^$]{1,2000})\1|\\[(\[](?P<brackets>.{1,500}?)\\[)\]]"
    r"|`(?P<code>[^`]{1,80})`"
)
_QUOTED = re.compile(
    r"[\"“«「]([^\"“”«»「」\s][^\"“”«»「」]{0,40})[\"”»」]"
    r"|(?<![A-Za-z])['\u2018]([^\s'\u2018\u2019]{1,20})['\u2019](?![A-Za-z])"
)
_QUOTES = "\"'“”«»\u2018\u2019"
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,80}\}){0,200})\}"
# Each puts one of TeX's ways to write something into the form that the grammar has.
_TEX_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:[hv]space\*?|[hv]?phantom)\s*\{[^{}]*\}|&", " "),
        (r"\\(?:text)?color\s*\{[^{}]*\}", ""),
        (r"\\(?:texttt|mathtt|t)\s*\{\\?([^{}]*)\}|\{\\tt\s*([^{}]*)\}", "\x02\\1\\2\x03"),
        (r"\\(?:text|math|operator|bold|mbox|rm|bm)[a-z]*\s*\{([\w']*)\}", "\0\\1"),
        (r"\{\\(?:rm|it|bf|sf) ?(\w*)\}", "\0\\1"),
        (r"\\(?:math|text)(?:cal|bf|it|rm|sf|bb)? +(?=\w)|\\(?:math|bold)[a-z]*(?=\{)", "\0"),
        (r"\\not\s*=", "≠"),
        (r"\\not\s*\\in\b", "∉"),
        (r"\^\s*\{?(?:\\prime|\u2032)\}?", "'"),
        (rf"(\\sum|[∑Σ])(?:\\limits)?(?:\s*[_^]\s*(?:{_GROUP}|\w))+", "∑"),
        (r"(\\[dtc]?frac)\s*(\w)", r"\1{\2}"),
        (rf"(\\[dtc]?frac)\s*{_GROUP}\s*(?:(\w)|(?=\{{))", r"\1{\2}{\3}"),
        (r"\}\{\}(?=\{)", "}"),
        (r"\(\s*(?:\\b?mod|\0?mod)\s*([^()]{1,20})\)", r"\\bmod \1"),
        (r"(?<!\d)~|~(?!000)", " "),
    )
]
_WORDS_IN_TEX = re.compile(r"\\(?:text|mbox)[a-z]*\s*\{([^{}]*)\}")
_ORDINAL = re.compile(r"\^\s*\{?\s*\0?-?(th|st|nd|rd)\b\}?")
_SCRIPT = re.compile(r"\s*([_^])\s*(?:(-?\d+|\0?[A-Za-z]|\\[a-z]+)|\(([^()]{1,20})\))?")
_LONG_SUBSCRIPT = re.compile(r"(?<=[A-Za-z])_([a-z]{2,}\b)")
_INDEX = re.compile(r"(?<=[A-Za-z])((?:\[[^\[\]]{1,12}\]){1,3})")
_QUERY = re.compile(r"(\S+)((?: +[A-Za-z]{1,5}(?:_?\{?\w\}?)?)+|(?: +\S+)+ *…(?: +\S+)+)")


def lex(spans: Iterable[Span]) -> list[Lexeme]:
    """In text, a name such as n comes as a word."""
    lexemes: list[Lexeme] = []
    is_spaced = False
    for kind, text in _pieces(spans):
        if kind is SpanKind.NAME:
            lexemes.append(Lexeme(Kind.NAME, text, is_spaced))
            is_spaced = False
            continue
        for found in _LEXEME.finditer(text):
            if _SPACE.fullmatch(found[0]):
                is_spaced = True
            elif not _IGNORED.fullmatch(found[0]):
                for at, (own, written) in enumerate(_classified(found, kind is SpanKind.MATH)):
                    lexemes.append(Lexeme(own, written, is_spaced and not at))
                is_spaced = False
                if _ends_with_thousands(lexemes):
                    zeros = lexemes.pop().text
                    lexemes[-1] = lexemes[-1]._replace(text=lexemes[-1].text + zeros)
    return lexemes


def _ends_with_thousands(lexemes: list[Lexeme]) -> bool:
    """As $100$ $000$ does, in two formulas."""
    are_numbers = [own.kind for own in lexemes[-2:]] == [Kind.NUMBER] * 2
    return are_numbers and lexemes[-1].text == "000" and lexemes[-2].text[0] != "0"


def _pieces(spans: Iterable[Span]) -> Iterator[Span]:
    own = [span for span in _with_delimited(spans) if span.text]
    for at, (kind, written) in enumerate(own):
        if kind is SpanKind.TEXT:  # quotation marks around a formula or code belong to no word
            written = written[at > 0 and written[0] in _QUOTES :]
            written = written[:-1] if at + 1 < len(own) and written[-1:] in _QUOTES else written
        text = _SUPERSCRIPTS.sub(r"^{\g<0>}", _SUBSCRIPTS.sub(r"_{\g<0>}", written))
        text = re.sub(r"[\x02\x03]", "", unicodedata.normalize("NFKC", text))
        if kind is SpanKind.NAME:
            yield Span(kind, written)
        elif kind is SpanKind.CODE:
            yield from _code(text)
        elif kind is SpanKind.TEXT:
            for place, part in enumerate(_QUOTED.split(text)):
                if place % 3 and part:
                    yield from _code(part)
                elif part:
                    part = re.sub(r"(?<=[\dA-Z])\.\.(?=[\w])", "~", part)
                    part = _LONG_SUBSCRIPT.sub(r"_{\1}", part.replace("\u2019", "'"))
                    yield Span(kind, _with_braces(re.sub(r"(?<=\d)\*\*(?=\d)", "^", part)))
        else:
            for pattern, plain in _TEX_SPELLINGS:
                text = pattern.sub(plain, text)
            parts = _WORDS_IN_TEX.split(_ORDINAL.sub(r"\\text{ \1}", text))
            for place, part in enumerate(parts):
                yield Span(SpanKind.TEXT, part) if place % 2 else Span(kind, _with_braces(part))


def _with_delimited(spans: Iterable[Span]) -> Iterator[Span]:
    """With the formulas between $ signs, and the code between backquotes, as spans."""
    for span in spans:
        at = 0
        for found in _DELIMITED.finditer(span.text) if span.kind is SpanKind.TEXT else ():
            yield Span(span.kind, span.text[at : found.start()])
            kind = SpanKind.CODE if found["code"] else SpanKind.MATH
            yield Span(kind, found["code"] or found["dollars"] or found["brackets"])
            at = found.end()
        yield Span(span.kind, span.text[at:])


def _code(text: str) -> Iterator[Span]:
    """Code with spaces in it is most often the form of a line, as "1 l r" is."""
    text = text.strip() if len(text) < 3 else re.sub(r"^['\"`](.+)['\"]$", r"\1", text.strip())
    if re.search(r"\w ?(<=|≤) ?\w", text):
        yield Span(SpanKind.MATH, _with_braces(text))
    elif form := _QUERY.fullmatch(text.replace("$", "").replace("...", "…")):
        is_a_name = re.fullmatch(r"[a-z](_.*|\d)?", form[1])
        yield Span(SpanKind.MATH, _with_braces(form[1]) if is_a_name else f"\x02{form[1]}\x03")
        yield Span(SpanKind.MATH, _with_braces(re.sub(r"(?<=[a-z])(?=\d)", "_", form[2])))
    else:
        yield Span(SpanKind.MATH, f"\x02{text or ' '}\x03")


def _with_braces(text: str) -> str:
    """With each subscript and exponent in braces. Literal text stays as it is."""

    def index(found: re.Match[str]) -> str:
        return f"_{{{found[1][1:-1].replace('][', ',')}}}"

    def script(found: re.Match[str]) -> str:
        return f"{found[1]}{{{own}}}" if (own := found[2] or found[3]) else found[1]

    parts = re.split("(\x02[^\x03]*\x03)", text)
    parts[::2] = (_SCRIPT.sub(script, _INDEX.sub(index, part)) for part in parts[::2])
    return "".join(parts)


def _classified(found: re.Match[str], is_math: bool) -> Iterator[tuple[Kind, str]]:
    text = found[0]
    if found["number"]:
        yield Kind.NUMBER, re.sub(r"[^\d.e]", "", text.lower())
    elif found["literal"] is not None:
        yield Kind.LITERAL, found["literal"]
    elif found["dots"] or text in _SIGNS:
        is_percent = text == "%"
        yield Kind.PUNCTUATION if is_percent else Kind.SIGN, _SIGNS.get(text, "…")
    elif text in _NAMES:
        yield Kind.NAME, _NAMES[text]
    elif found["word"] and (is_math or re.fullmatch(r"\w\w?-[A-Za-z]|\w-\w+", text)):
        for part in re.split("(-)", text):
            yield (Kind.SIGN, part) if part == "-" else (Kind.NAME if is_math else Kind.WORD, part)
    elif found["word"] or text.isalpha():
        yield Kind.WORD, text
    elif re.fullmatch(r"\\[A-Za-z]+", text) and text not in _PUNCTUATION:
        yield Kind.NAME, text  # no formula with it is parsed
    else:
        yield Kind.PUNCTUATION, _PUNCTUATION.get(text, text[-1])

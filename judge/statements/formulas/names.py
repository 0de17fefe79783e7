"""Tell names from words in a text that does not mark its formulas, as a copied one does not."""

import re
from collections.abc import Collection, Iterable

from judge.statements.formulas.lexer import Kind, Lexeme

_COMPARISONS = {"<=", ">=", "<", ">", "!="}
_ITEM_SIGN = r"\s*(?:[,<≤>≥+]|<=)?\s*"
_DOTS = r"(?:…|\.{2,}|⋯)"
_FLAT_SERIES = re.compile(
    rf"(?<![A-Za-z])([A-Za-z]{{1,4}}?)(?:[ij],?)?\d(?:{_ITEM_SIGN}\1(?:[ij],?)?\d){{0,5}}"
    rf"{_ITEM_SIGN}{_DOTS}(?:{_ITEM_SIGN}\1(?:[ij],)?\d?[A-Za-z]{{0,2}}\d?(?:[-\u2212+]\d)?"
    r"(?<![,<≤>≥+\s])){1,2}"
)
_NEIGHBOURS = re.compile(
    r"\b([A-Za-z])i([-\u2212+]1)?(\s*[-\u2212+<≤>≥≠=]\s*)\1i([-\u2212+]1)?(?!\w)"
)
_FLAT_ITEM = re.compile(r"(?<![A-Za-z\\_^{\d])([A-Za-z])([ij],[ijk]|ij|[ij]|\d)(?![\dA-Za-zÀ-ɏ_'])")
_FLAT_POWER = re.compile(
    r"(?<![\d.,^{])(?<!\d )10 ?([3-9]|1[0-8]|10{2,6})(?![\d%]|[.,]\d{3}| \d{3})"
    r"|(?<![\d.,^{])2 ?(3[012]|6[0-4])(?= ?[-\u2212] ?1\b)|(?<=<)2(3[012]|6[0-4])\b"
)


def with_scripts(text: str, *, has_lost_powers: bool) -> str:
    """Copying makes a1 of a_1, and 105 of 10^5."""

    def series(found: re.Match[str]) -> str:
        item = rf"(?<![A-Za-z]){found[1]}((?:[ij],)?\w+(?:[-\u2212+]\d)?)"
        return re.sub(item, rf"{found[1]}_{{\1}}", found[0])

    def power(found: re.Match[str]) -> str:
        return f"10^{{{found[1]}}}" if found[1] else f"2^{{{found[2] or found[3]}}}"

    text = _FLAT_SERIES.sub(series, text)
    text = _NEIGHBOURS.sub(r"\1_{i\2}\3\1_{i\4}", text)
    text = _FLAT_ITEM.sub(r"\1_{\2}", text)
    return _FLAT_POWER.sub(power, text) if has_lost_powers else text


def compared_words(texts: Iterable[list[Lexeme]], ordinary: re.Pattern[str]) -> set[str]:
    """Those that stand between two comparisons somewhere, or are short and stand beside one."""
    names = set()
    for lexemes in texts:
        signs = [own.text if own.kind is Kind.SIGN else "" for own in lexemes]
        for at, own in enumerate(lexemes):
            sides = {"".join(signs[at - 1 : at]), "".join(signs[at + 1 : at + 2])}
            is_between = sides <= {*_COMPARISONS, ",", "_"}
            if own.kind is Kind.WORD and own.text.isascii() and sides & _COMPARISONS:
                names |= {own.text} if is_between or len(own.text) < 4 else set()
    return {name for name in names if not ordinary.fullmatch(name.lower())}


def with_names(
    lexemes: list[Lexeme], known: Collection[str], article: re.Pattern[str]
) -> list[Lexeme]:
    """`article` matches a word of one letter, with the word that follows it."""

    def is_a_name(own: Lexeme, after: Lexeme) -> bool:
        if after.text == "_" or (own.text in known and own.text.lower() not in "ai"):
            return True
        is_a_letter = re.fullmatch(r"[A-Za-z\u03b1-\u03c9]'*", own.text)
        return bool(is_a_letter) and not article.match(f"{own.text} {after.text}".lower())

    following = [*lexemes[1:], Lexeme(Kind.PUNCTUATION, "")]
    return [
        own._replace(kind=Kind.NAME) if own.kind is Kind.WORD and is_a_name(own, after) else own
        for own, after in zip(lexemes, following, strict=False)
    ]

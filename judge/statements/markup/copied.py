"""Undo what copying does to drawn formulas: a browser copies each of them twice.

From KaTeX come first its signs, one on each line, and then the formula with a line for each
subscript and exponent. From MathJax the two may come side by side, as in "1≤n≤91≤n≤9".
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_MAX_SIGNS, _MAX_SIGN_LENGTH = 120, 12
_KATEX = re.compile(r"^(\d+|\w)\n([≤<≦]\n.{1,4}\n)+(.{1,6}\n){0,12}\1[≤<≦]", re.MULTILINE)
_ITALIC = re.compile("^[\U0001d434-\U0001d467]\n[A-Za-z]", re.MULTILINE)
_DOUBLED = re.compile(r"\((\d{1,9}[≤<][^\s()]{1,40})\1[),;]")
_INVISIBLE = re.compile(r"[\s\u200b\u2061\u2062\ue020]")
_END_OF_SCRIPT = re.compile(r"(?:\n\u200b)?\n[ \xa0]")
_SCRIPTS = [
    (re.compile(pattern.replace(" ", "[ \xa0]")), tex)
    for pattern, tex in (
        ("\n\ue020\n=", "≠"),
        (r" \n(.+)\n\u200b\n ", r"_{\1}"),
        (r"(?<=[\w)]) \n(.+)\n (?!\n\u200b)", r"^{\1}"),
        (r"(?<=[\w∑]) \n(.+)\n(.+)\n\u200b\n ", r"_{\1}^{\2}"),
        (r" ?\n?(?<![^\n])(.+)\n(.+)\n\u200b\n ", r"\\frac{\2}{\1}"),
    )
]


def has_copied_formulas(text: str) -> bool:
    return bool(_ITALIC.search(text) or _KATEX.search(text) or _DOUBLED.search(text))


def with_single_formulas(lines: Sequence[str]) -> list[str]:
    """Each formula of KaTeX is back on its line, between $ signs."""
    if _DOUBLED.search("\n".join(lines)):
        return [re.sub(r"[^\s()]{2,200}", _halved, line) for line in lines]
    lines, result, at = list(lines), list[str](), 0
    while at < len(lines):
        if not (found := _formula_at(lines, at)):
            result.append(lines[at])
            at += 1
            continue
        formula, at, rest = found
        if result and re.search(r"[\s(,、\uff08\uff0c]$", result[-1]):
            formula = result.pop() + formula
        result.append(formula + rest)
    return result


def starts_a_remark(lines: Sequence[str], at: int) -> bool:
    """Whether a line is words before a formula, or a formula. A sample may repeat a line too."""
    if lines[at].endswith(" ") and re.search(r"[^\W\d]", lines[at]):
        return bool(lines[at + 1 :] and _formula_at(lines, at + 1))
    if lines[at].endswith(" ") or not (found := _formula_at(lines, at)):
        return False
    formula, _, rest = found
    return bool(rest or not lines[at].isascii() or re.search(r"[\w)][-+=<>_^≤\xd7,]", formula))


def _halved(word: re.Match[str]) -> str:
    doubled = re.fullmatch(r"(.+)\1([,.;:]?|-th)", word[0])
    return doubled[1] + doubled[2] if doubled else word[0]


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text.replace("≠", "=")))


def _formula_at(lines: Sequence[str], start: int) -> tuple[str, int, str] | None:
    """The formula, the line after it, and the text that follows it on its last line."""
    longest = start
    while longest < min(len(lines) - 1, start + _MAX_SIGNS) and _is_a_sign(lines[longest]):
        longest += 1
    signs: Counter[str] = Counter()
    found = None
    for end in range(start + 1, longest + 1):
        signs.update(_visible(lines[end - 1]))
        text = "\n".join(lines[end : end + 3 * (end - start) + 3])
        if _visible(lines[end])[:1] in signs and (length := _length_of(signs, text)):
            found = end, text, length
            if _ITALIC.match("\n".join(lines[start : end + 1])):
                break  # a single letter
    if not found:
        return None
    end, text, length = found
    while script := _END_OF_SCRIPT.match(text, length):
        length = script.end()
    formula = text[:length]
    for pattern, tex in _SCRIPTS * 3:
        formula = pattern.sub(tex, formula)
    rest = text[length:].partition("\n")[0]
    return f"${' '.join(formula.split())}$", end + text.count("\n", 0, length) + 1, rest


def _is_a_sign(line: str) -> bool:
    return 0 < len(line) <= _MAX_SIGN_LENGTH and " " not in line.strip()


def _length_of(signs: Counter[str], text: str) -> int:
    """Of the start of the text that has just those signs, if there is one."""
    left = signs.copy()
    for at, letter in enumerate(text):
        left.subtract(own := _visible(letter))
        if any(left[sign] < 0 for sign in own):
            break
        if own and not left.total():
            return at + 1
    return 0

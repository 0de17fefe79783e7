"""Turn a statement in Markdown, HTML, LaTeX or pasted text into one plain form, in sections.

In that form a subscript is `A_{i,j}`, signs are ASCII, `...` is an ellipsis, a line `:` is a
vertical one, and literal text stands in backquotes.
"""

import html
import re
from typing import NamedTuple

_SIGNS = {
    "<=": r"\\leq?q?(?:slant)?|[≤≦⩽]",
    ">=": r"\\geq?q?(?:slant)?|[≥≧⩾]",
    "!=": r"\\neq?|\\not ?=|≠",
    "<": r"\\lt",
    ">": r"\\gt",
    "*": r"\\times|\\cdot|[\xd7·⋅\u2217]",
    "...": r"\\[lcd]?dots[a-z]?|\\ddots|[…⋯]",
    ":": r"\\vdots|⋮",
    "=>": r"\\Rightarrow|\\implies|\\Longrightarrow|[⇒⟹]",
    "not in": r"\\notin|∉",
    "in": r"\\in|∈",
    "equiv": r"\\equiv|≡",
    "|": r"\\[lr]?vert|\\mid|\u2223",
    "{": r"\\lbrace",
    "}": r"\\rbrace",
    "%": r"\\bmod",
}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘ", "0123456789ijnm")
_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_HEADING = re.compile(
    r"[#*=\s]*(?P<name>constraints?|limits|input(?: format| specification| data)?"
    r"|output(?: format| specification| data)?|(?:sample|example)s?(?: input| output)?(?: ?#?\d+)?"
    r"|notes?|scoring|subtasks?|explanation)(?:[*=\s]*|[*]*:[*]*\s*(?P<rest>.*))",
    re.IGNORECASE,
)
_INLINE_TAGS = (  # of a page, and of Markdown that has some HTML in it
    (r"<(?:sup|span class=.upper-index.)[^>]*>(.*?)</(?:sup|span)>", r"^{\1}"),
    (r"<sub[^>]*>(.*?)</sub>", r"_{\1}"),
    (r"<(?:code|tt|span class=.tex-font-style-tt.)[^>]*>(.*?)</(?:code|tt|span)>", r"`\1`"),
)
_INDEXED = re.compile(r"\b([A-Za-z]+)((?:\[[^\[\]]{1,12}\])+)")


class Statement(NamedTuple):
    whole: str
    constraints: str
    input: str

    @property
    def legend(self) -> str:
        """All that comes before the output and the samples."""
        return re.split(r"(?im)^[# ]*output\b", self.whole)[0]


def read_statement(text: str) -> Statement:
    sections = {"constraints": "", "input": ""}
    current = None
    for line in (whole := plain_text(text)).split("\n"):
        if heading := _HEADING.fullmatch(line):
            name = heading["name"].lower().split()[0].replace("limits", "constraints")
            name += "s" * (name == "constraint")
            # A later "Input" heads a sample.
            current = name if name in sections and not sections[name].strip() else None
            line = heading["rest"] or ""
        elif re.match(r"#+ ", line):
            current = None
        if current:
            sections[current] += line + "\n"
    return Statement(whole, sections["constraints"], sections["input"])


def plain_text(text: str) -> str:
    is_markdown = re.search(r"(?im)^#+ +(input|constraints)", text)
    if len(re.findall(r"</(?:p|li|h\d|div)>", text)) > 2 and not is_markdown:
        text = _from_html(text)
    elif r"\section" in text or r"\InputFile" in text:
        text = _from_latex(text)
    for pattern, plain in _INLINE_TAGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    text = re.sub(r"</?(?:span|br|b|i|em|strong|font|var|u)\b[^<>\n]{0,200}>", "", text)
    text = re.sub(r"</?(?:p|li|ul|ol|div|details|summary)>", "\n", text)
    text = re.sub(r"(?<=:)- +- ", "\n", html.unescape(text))  # a nested list that lost its break
    text = text.replace("-   - ", "\n- ")  # a nested list, as converters from HTML leave it
    text = re.sub(r"(?m)^[ \t]*(?:> ?|(?:[-*+] +)+|```\w*)|\*\*", "", text)
    pieces = re.split(r"(`[^`\n]{1,80}`)", _code_in_backquotes(text))
    text = "".join(piece if at % 2 else _plain_math(piece) for at, piece in enumerate(pieces))
    return re.sub(r"[^\S\n]+", " ", text).replace(" \n", "\n").replace("\n ", "\n")


def _from_html(text: str) -> str:
    text = text.partition('class="lang-en"')[2] or text
    text = re.sub(r"(?is)<(script|style)\b.*?</\1>", "", text)
    parts = re.split(r"(?is)(<pre\b.*?</pre>)", text)
    text = "".join(part if at % 2 else re.sub(r"\s+", " ", part) for at, part in enumerate(parts))
    for pattern, plain in (
        (r'<h\d\b[^>]*>|<div class="section-title">', "\n## "),
        (r"</?(?:p|li|ul|div|pre|br|tr|section|h\d)\b[^>]*>", "\n"),
        *_INLINE_TAGS,
        (r"</?[A-Za-z!][^<>]*>", ""),
    ):
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def _from_latex(text: str) -> str:
    text = re.sub(r"(?<!\\)%.*", "", text)
    text = re.sub(r"(?<!\n)\n(?!\s*\n)", " ", text)
    text = re.sub(r"\\(?:sub)*section\*?\{([^}]*)\}", r"\n## \1\n", text)
    text = re.sub(r"\\(Input|Output)File\b|\\(Example|Note)s?\b", r"\n## \1\2\n", text)
    text = re.sub(r"\\(?:begin|end)\{\w+\*?\}|\\item\b|\\\\", "\n", text)
    return re.sub(r"``(.{1,60}?)''", r'"\1"', text)


def _code_in_backquotes(text: str) -> str:
    def quoted(found: re.Match[str]) -> str:
        word = (found[1] or found[2] or "").strip("`' ").replace("\\", "")
        return f"`{word}`"

    return re.sub(
        r"[`'\"]?(?:\\(?:texttt|t|verb)\{([^{}]*)\}|\{\\tt ([^{}]*)\})['\"]?", quoted, text
    )


def _plain_math(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda found: f"^{{{found[0].translate(_SUPERSCRIPTS)}}}", text)
    text = re.sub("[₀-₉ᵢⱼₙₘ]+", lambda found: f"_{{{found[0].translate(_SUBSCRIPTS)}}}", text)
    text = re.sub(r"(?<=\d)(?:\\[, ]|\{,\}|[\u2009\u202f~])(?=\d{3}\b)", "", text)
    text = re.sub(
        r"\b\d{1,3}(?:,\d{3})+\b|\b\d{1,3}(?: 000)+\b", lambda n: re.sub("[, ]", "", n[0]), text
    )
    text = re.sub(r"(\\[a-zA-Z]+)\$+(?=[a-zA-Z])", r"\1 ", text)
    text = re.sub(
        r"\$|\\[()\[\]]|\u200b|\\(?:left|right|[bB]ig[lr]?|displaystyle|limits)\b", "", text
    )
    # As a bound on a whole number, the quotient itself is as tight or tighter.
    text = re.sub(r"\\l(?:floor|ceil)|[⌊⌈]", "(", re.sub(r"\\r(?:floor|ceil)|[⌋⌉]", ")", text))
    text = re.sub(r"\\p?mod ?(?:\{([^{}]*)\}|(?![a-z]))", r" mod \1", text)
    text = re.sub(r"\\[hv]space\{[^}]*\}|\\q?quad|\\[,;:! ]|~", " ", text.replace("\u2212", "-"))
    text = re.sub(
        r"\\(?:math|text|operator)[a-z]*\s*\{([^{}]*)\}|\{\\(?:rm|it|bf) ([^{}]*)\}", r"\1\2", text
    )
    text = re.sub(r"\\(?:emph|rm)\s*\{([^{}]*)\}|\\rm\b ?", r"\1", text)
    for plain, pattern in _SIGNS.items():
        text = re.sub(rf"(?:{pattern})(?:(?<![a-zA-Z])|(?![a-zA-Z]))", f" {plain} ", text)
    text = re.sub(r"[ \t]*([_^])[ \t]*", r"\1", text).replace("\\{", "{").replace("\\}", "}")
    text = re.sub(rf"\\[dt]?frac ?(?:{_GROUP}|(\w)) ?(?:{_GROUP}|(\w))", r"((\1\2)/(\3\4))", text)
    text = re.sub(rf"\\sum(?:[_^](?:{_GROUP}|\w))*", " \u03a3 ", text)
    text = re.sub(rf"\^{_GROUP}", r"^(\1)", text.replace("\\ell", "l"))
    text = re.sub(r"\\([a-zA-Z]+)", r"\1", text)
    text = re.sub(rf"\b(min|max) *{_GROUP}", r"\1(\2)", text)
    text = _INDEXED.sub(lambda found: f"{found[1]}_{{{found[2][1:-1].replace('][', ',')}}}", text)
    text = re.sub(r"(?<=[A-Za-z'])_(\d+|[A-Za-z])", r"_{\1}", text)
    return re.sub(rf"_{_GROUP}", lambda found: found[0].replace(" ", ""), text)


def samples_in(text: str) -> list[bytes]:
    """The sample inputs that a statement holds in blocks of their own."""
    blocks = re.findall(
        r"(?is)```input\d*\n(.*?)```"
        r"|(?:sample|example) input[^\n`<]{0,8}"
        r"(?:\s*```\w*\n(.*?)```|</h\d>\s*<pre[^>]*>(.*?)</pre>)",
        text,
    )
    texts = (html.unescape(page) if page else fenced or headed for fenced, headed, page in blocks)
    return list(dict.fromkeys(f"{each.strip()}\n".encode() for each in texts if each.strip()))

"""Read text as it is typed, or as a browser copies it from a page."""

import re

from judge.statements.markup.document import Document, line_of

_BARE_COMPARISON = re.compile(r"<(?!/?(sup|sub|var|code|tt|span|b|i|em|strong|br)\b[^<>]*>)", re.I)


def read_plain(text: str, *, has_tags: bool = False) -> Document:
    if has_tags:
        from judge.statements.markup.html import read_html

        return read_html(_BARE_COMPARISON.sub("&lt;", text), keeps_lines=True)
    return Document(list(map(line_of, text.split("\n"))))

"""Read Markdown, which may have HTML and TeX in it."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from judge.statements.markup.document import Document
from judge.statements.markup.html import read_html

_FORMULA = re.compile(r"(\${1,3})[^$]{1,2000}\1|\\\(.{1,500}?\\\)")
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])")
_COMPARISON = re.compile(r"(?<=\w)<(?=[A-Za-z]\w?\s*[<≤])")


def read_markdown(text: str) -> Document:
    parser = MarkdownIt("commonmark").enable("table").disable(["code", "lheading", "reference"])
    parser.inline.ruler.before("escape", "formula", _keep_formula)
    return read_html(parser.render(text), keeps_lines=True)


def unescaped(formula: str) -> str:
    """A page that was turned into Markdown often keeps `&lt;` there."""
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), formula)


def _keep_formula(state: StateInline, silent: bool) -> bool:
    """Markdown would take its _, * and < for markup."""
    matches = (each.match(state.src, state.pos) for each in (_FORMULA, _PRODUCT, _COMPARISON))
    if not (found := next(filter(None, matches), None)):
        return False
    if not silent:
        state.pending += unescaped(found[0]).replace("\n", " ")
    state.pos = found.end()
    return True

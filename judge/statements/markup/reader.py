"""Tell which markup a page is in, and read it."""

import re

from judge.statements.markup.document import MAX_TEXT, Document

_EMBEDDED_FILE = re.compile(r"[A-Za-z0-9+/=]{4000,}|data:[\w/+.-]{1,40};base64,[A-Za-z0-9+/=\n]*")
_WHOLE_PAGE = re.compile(r"\s*(<!--[^>]*>\s*|<\?xml[^>]*>\s*)*<(!doctype|html|head|body)\b", re.I)
_MARKDOWN = re.compile(r"^ {0,3}(#{1,6} +[^\s#.*]\w|```|~~~|\*\*[^*\s][^*\n]{1,40}\*\*)", re.M)
_HTML_BLOCK = re.compile(r"</(p|li|h\d|div|pre)>", re.I)
_HTML_INLINE = re.compile(
    r"</(sup|sub|var|code|tt|span|b|i|em|strong)>|<br ?/?>|&[a-z]{2,6};", re.I
)
_LATEX = re.compile(r"\\(section|subsection|InputFile|problemname|begin\{(problem|document|Input))")


def read_document(page: str) -> Document:
    """Each reader imports a library, so only the one that is needed is loaded."""
    page = _EMBEDDED_FILE.sub("", page)
    is_markdown = _MARKDOWN.search(page)
    if _WHOLE_PAGE.match(page) or (_HTML_BLOCK.search(page) and not is_markdown):
        from judge.statements.markup.html import read_html

        return read_html(page)
    text = page[:MAX_TEXT]
    if _LATEX.search(text) and not is_markdown:
        from judge.statements.markup.latex import read_latex

        document = read_latex(text)
    elif is_markdown:
        from judge.statements.markup.markdown import read_markdown

        document = read_markdown(text)
    else:
        from judge.statements.markup.plain import read_plain

        document = read_plain(text, has_tags=bool(_HTML_INLINE.search(text)))
    return document._replace(is_cut=len(page) > MAX_TEXT)

"""Read a page as a browser saves it, before or after MathJax or KaTeX has drawn its formulas."""

import re

import lxml.html
from lxml.html import HtmlElement

from judge.statements.markup.document import (
    UNREADABLE,
    BlockKind,
    Document,
    DocumentBuilder,
    Span,
    SpanKind,
)
from judge.statements.markup.mathml import tex_of

_SKIPPED = {"head", "script", "style", "noscript", "template", "svg", "nav", "footer"}
_SKIPPED |= {"button", "select", "textarea", "del", "s"}
_SKIPPED_CLASSES = {"MathJax_Preview", "input-output-copier", "btn-copy", "div-btn-copy"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "br", "hr", "section", "article"}
_BLOCKS |= {"blockquote", "center", "table", "tr", "td", "th", "details", "summary", "header"}
_CODE = {"code", "tt", "kbd", "samp", "tex-font-style-tt"}
_DRAWN = {"katex", "MathJax", "MathJax_CHTML", "MathJax_SVG", "mjx-container", "math"}
_SCRIPTS = {"sub": "_", "sup": "^"}
# Classes that name a section, whatever language its title is in.
_HEADING_OF_CLASS = {
    "input-specification": "Input",
    "output-specification": "Output",
    "sample-test": "Examples",
    "language-input": "Sample Input",
    "language-output": "Sample Output",
}


def read_html(page: str, *, keeps_lines: bool = False) -> Document:
    """With `keeps_lines`, a line break in the source is one in the text, as in Markdown."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = lxml.html.document_fromstring(f"<html>{page}".encode(errors="replace"), parser=parser)
    reader = _Reader(keeps_lines)
    reader.read(root)
    return reader.builder.finish()


def _names(element: HtmlElement) -> set[str]:
    """Its tag and its classes."""
    return {str(element.tag), *(name.rstrip("0123456789") for name in element.classes)}


def _formula_of(element: HtmlElement) -> str | None:
    """If it is a formula that a script has drawn, or is to draw. A copy of one is empty."""
    if element.tag == "script":
        return element.text or "" if element.get("type", "").startswith("math/tex") else None
    if element.tag == "img":
        is_formula = re.search(
            "tex|equation|math", element.get("class", "") + element.get("src", "")
        )
        is_drawing = "tex-graphics" in element.classes
        return element.get("alt") or UNREADABLE if is_formula and not is_drawing else None
    if not _names(element) & _DRAWN or (element.tag != "math" and "math" in element.classes):
        return None
    if element.xpath(f"(.|..)[contains(@class, 'MathJax')]/{_NEXT_SOURCE}"):
        return ""
    for source in element.iter("annotation"):
        return str(source.text_content())
    return next(map(tex_of, element.iter("math")), element.get("aria-label") or UNREADABLE)


_NEXT_SOURCE = "following-sibling::*[1][self::script][starts-with(@type, 'math/tex')]"


def _flattened(element: HtmlElement) -> str:
    """All that is in it, as one formula."""
    if (formula := _formula_of(element)) is not None:
        return formula
    inner = "".join(_flattened(child) + (child.tail or "") for child in element)
    text = "" if _names(element) & _SKIPPED_CLASSES else (element.text or "") + inner
    if element.tag in _SCRIPTS and text.strip():
        return f"{_SCRIPTS[element.tag]}{{{text}}}"
    return "\n" if element.tag == "br" else text


class _Reader:
    def __init__(self, keeps_lines: bool) -> None:
        self.builder = DocumentBuilder()
        self._keeps_lines = keeps_lines
        self._is_preformatted = False

    def read(self, element: HtmlElement) -> None:
        builder, names = self.builder, _names(element)
        if (formula := _formula_of(element)) is not None:
            builder.add(SpanKind.MATH, formula)
        elif element.tag in _SKIPPED or names & _SKIPPED_CLASSES or builder.is_full:
            pass
        elif names & {"var", "tex-span"} or element.tag in _SCRIPTS or self._is_a_name(element):
            builder.add(SpanKind.MATH, _flattened(element).replace("$", ""))
        elif self._is_preformatted:
            self._read_content(element)
            if element.tag in ("br", "div", "li") and not element.text_content().endswith("\n"):
                builder.add(SpanKind.TEXT, "\n")
        elif names & _CODE and element.find(".//br") is None:
            builder.add(SpanKind.CODE, _flattened(element))
        elif element.tag == "table" and self._holds_data(element):
            self._read_table(element)
        elif element.tag in _BLOCKS | _HEADINGS | {"pre"}:
            self._read_block(element)
        else:
            self._read_content(element)

    def _read_block(self, element: HtmlElement) -> None:
        is_pre = element.tag == "pre"
        self.builder.end_block()
        names = _names(element[0] if is_pre and len(element) else element)
        for name in names & _HEADING_OF_CLASS.keys():
            self.builder.add_block(BlockKind.HEADING, _HEADING_OF_CLASS[name])
        self._is_preformatted = is_pre
        self._read_content(element)
        self._is_preformatted = False
        kind = BlockKind.HEADING if element.tag in _HEADINGS else BlockKind.PARAGRAPH
        self.builder.end_block(BlockKind.PREFORMATTED if is_pre else kind)

    def _read_content(self, element: HtmlElement) -> None:
        self._add_text(element.text)
        for child in element:
            self.read(child)
            self._add_text(child.tail)

    def _add_text(self, text: str | None) -> None:
        if not text or self._is_preformatted:
            return self.builder.add(SpanKind.TEXT, text) if text else None
        *lines, last = text.split("\n") if self._keeps_lines else [re.sub(r"[ \t\n]+", " ", text)]
        for line in lines:
            self.builder.add(SpanKind.TEXT, line)
            self.builder.end_block(BlockKind.LINE)
        return self.builder.add(SpanKind.TEXT, last)

    def _is_a_name(self, element: HtmlElement) -> bool:
        is_italic = element.tag in ("i", "em")
        return is_italic and bool(re.fullmatch(r"\s*([A-Za-z]|\w+_.*)\s*", _flattened(element)))

    def _holds_data(self, table: HtmlElement) -> bool:
        """Old pages lay out all their text in tables."""
        has_blocks = next(table.iterdescendants("table", "pre", "div", "br", *_HEADINGS), None)
        return has_blocks is None and len(table.findall(".//tr")) > 1

    def _read_table(self, table: HtmlElement) -> None:
        self.builder.end_block()
        rows: list[list[tuple[Span, ...]]] = []
        for row in table.iter("tr"):
            rows.append([])
            for cell in row:
                for part in [cell, *cell.iter("p")]:
                    part.tag = "span"
                self.read(cell)
                rows[-1].append(self.builder.take_spans())
        self.builder.add_table(rows)

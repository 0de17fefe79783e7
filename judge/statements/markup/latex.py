"""Read LaTeX, as Kattis and Polygon packages have it."""

import re
from collections.abc import Iterable

from pylatexenc import latexwalker, macrospec
from pylatexenc.latexwalker import LatexNode

from judge.statements.markup.document import BlockKind, Document, DocumentBuilder, SpanKind

_HEADINGS = {"section", "subsection", "subsubsection", "paragraph"}
_NAMED_SECTIONS = {"InputFile": "Input", "OutputFile": "Output"}
_NAMED_SECTIONS |= {name: name for name in ("Input", "Output", "Example", "Examples")}
_NAMED_SECTIONS |= {name: name for name in ("Note", "Notes", "Scoring", "Constraints")}
_CODE = {"texttt", "t", "tt", "ttfamily"}
_SKIPPED = {"illustration", "includegraphics", "label", "footnote", "caption", "newcommand"}
_SKIPPED |= {"hspace", "vspace", "url", "figure", "wrapfigure", "tikzpicture", "comment"}
_SIGNS = {"ldots": "...", "dots": "...", ",": " ", " ": " ", ";": " ", "textquotesingle": "'"}
_ARGUMENTS = {"exmp": "{{", "t": "{", "illustration": "{{{", "problemname": "{", "caption": "{"}


def read_latex(text: str) -> Document:
    context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, form) for name, form in _ARGUMENTS.items()]
    problem = macrospec.EnvironmentSpec("problem", "{{{{{")
    context.add_context_category("statements", macros, [problem], prepend=True)
    reader = _Reader()
    reader.read(latexwalker.LatexWalker(text, context).get_latex_nodes()[0])
    return reader.builder.finish()


def _arguments(node: LatexNode) -> list[LatexNode]:
    return [each for each in (node.nodeargd.argnlist if node.nodeargd else ()) if each]


def _source(group: LatexNode) -> str:
    return str(group.latex_verbatim()).removeprefix("{").removesuffix("}")


def _as_code(source: str) -> str:
    return re.sub(r"\\(?:tt(?:family)?\b ?|(?=\W))|\{\}|\$", "", source)


class _Reader:
    def __init__(self) -> None:
        self.builder = DocumentBuilder()

    def read(self, nodes: Iterable[LatexNode] | None) -> None:
        for node in nodes or ():
            if isinstance(node, latexwalker.LatexCharsNode):
                self._read_text(node.chars)
            elif isinstance(node, latexwalker.LatexMathNode):
                start, end = map(len, node.delimiters)
                self.builder.add(SpanKind.MATH, node.latex_verbatim()[start:-end])
            elif isinstance(node, latexwalker.LatexSpecialsNode):
                signs = {"~": " ", "``": '"', "''": '"', "--": "—", "---": "—", "&": "; "}
                self.builder.add(SpanKind.TEXT, signs.get(node.specials_chars, ""))
            elif isinstance(node, latexwalker.LatexGroupNode):
                if re.match(r"\s*\\tt", _source(node)):
                    self.builder.add(SpanKind.CODE, _as_code(_source(node)))
                else:
                    self.read(node.nodelist)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._read_macro(node)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._read_environment(node)

    def _read_text(self, text: str) -> None:
        for at, paragraph in enumerate(re.split(r"\n[ \t]*\n", text)):
            if at:
                self.builder.end_block()
            self.builder.add(SpanKind.TEXT, re.sub(r"\s+", " ", paragraph).replace("`", "'"))

    def _read_macro(self, node: LatexNode) -> None:
        builder, name, arguments = self.builder, node.macroname, _arguments(node)
        if name in _HEADINGS and arguments:
            builder.add_block(BlockKind.HEADING, _source(arguments[-1]))
        elif name in _NAMED_SECTIONS:
            builder.add_block(BlockKind.HEADING, _NAMED_SECTIONS[name])
        elif name == "exmp":
            for heading, sample in zip(("Input", "Output"), arguments, strict=False):
                builder.add_block(BlockKind.HEADING, f"Sample {heading}")
                builder.add_block(BlockKind.PREFORMATTED, _source(sample).removesuffix("%\n"))
        elif name == "verb":
            builder.add(SpanKind.CODE, getattr(node.nodeargd, "verbatim_text", ""))
        elif name in _CODE and arguments:
            builder.add(SpanKind.CODE, _as_code(_source(arguments[0])))
        elif name in ("item", "\\", "par", "newline"):
            builder.end_block()
        elif name in _SIGNS or not name.isalpha():
            builder.add(SpanKind.TEXT, _SIGNS.get(name, name))
        elif name not in _SKIPPED:
            self.read(arguments)

    def _read_environment(self, node: LatexNode) -> None:
        builder, name = self.builder, node.environmentname.rstrip("*")
        builder.end_block()
        if name in _NAMED_SECTIONS:
            builder.add_block(BlockKind.HEADING, _NAMED_SECTIONS[name])
        if name == "problem":
            limits = map(_source, _arguments(node)[3:])
            for label, limit in zip(("Time", "Memory"), limits, strict=False):
                builder.add_block(BlockKind.PARAGRAPH, f"{label} limit: {limit}")
        if name == "verbatim":
            builder.add_block(BlockKind.PREFORMATTED, getattr(node.nodeargd, "verbatim_text", ""))
        elif name in ("equation", "align", "gather"):
            builder.add(SpanKind.MATH, "".join(each.latex_verbatim() for each in node.nodelist))
        elif name not in _SKIPPED:
            self.read(node.nodelist)
        builder.end_block()

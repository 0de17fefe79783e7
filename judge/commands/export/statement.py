"""A problem's README.md as LaTeX, for Kattis's tools, and as a page, for DOMjudge."""

import base64
import html
import mimetypes
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from judge.commands.export.files import Files
from judge.model.plan import Plan
from judge.model.problem import Case
from judge.statements.markup.markdown import unescaped
from judge.storage.blobs import read_all
from judge.storage.text import read_text

_IMAGES = ".png", ".jpg", ".jpeg"
# A price such as $5 begins no formula, and the star in 2*n*m is no emphasis.
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$(?=\S)[^$]+(?<=\S)\$(?!\d)|\\\(.+?\\\)")
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])")
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "[": "{[}", "]": "{]}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$"}
)
_AROUND = {
    "heading": ("\\section*{", "}\n\n"),
    "paragraph": ("", "\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": ("\\item ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "strong": ("\\textbf{", "}"),
    "em": ("\\emph{", "}"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
}


class ExportedStatement(NamedTuple):
    title: str
    latex_files: Files
    html: bytes


def read_statement(plan: Plan, samples: Sequence[Case]) -> ExportedStatement:
    path = plan.problem.statement
    assert path
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.inline.ruler.before("escape", "formula", _read_formula)
    tokens, title = parser.parse(text := read_text(path)), plan.problem.name
    if tokens and tokens[0].tag == "h1":
        title = "".join(each.content for each in tokens[1].children or ()) or title
        tokens = tokens[3:]
    images: dict[str, Path] = {}
    for inline in (token for token in tokens if token.children):
        inline.children = _self_contained(inline.children or [], path.parent, images)
    head = f"%% plainproblemname: {title}\n\\problemname{{{title.translate(_ESCAPES)}}}\n\n"
    latex = head + _latex(SyntaxTreeNode(tokens))
    page = [f'<!doctype html>\n<meta charset="utf-8">\n<title>{html.escape(title)}</title>']
    page += f"<h1>{html.escape(title)}</h1>", parser.renderer.render(tokens, parser.options, {})
    page += [_as_html(each) for each in samples if _text(each.input) not in text]
    return ExportedStatement(
        title, {"problem.en.tex": latex.encode(), **images}, "\n".join(page).encode()
    )


def _read_formula(state: StateInline, silent: bool) -> bool:
    formula = _FORMULA.match(state.src, state.pos)
    if not (found := formula or _PRODUCT.match(state.src, state.pos)):
        return False
    if not silent:
        state.push("formula" if formula else "text", "", 0).content = unescaped(found[0])
    state.pos = found.end()
    return True


def _self_contained(tokens: list[Token], folder: Path, images: dict[str, Path]) -> list[Token]:
    """A link to one of the problem's own files becomes its text, and an image goes along."""
    kept, is_local = [], False
    for token in tokens:
        if token.type == "link_open":
            is_local = not re.match("https?:|mailto:", str(token.attrs["href"]))
        elif token.type == "formula":  # on the page it is plain text
            token = Token("text", "", 0, content=token.content, meta={"is_latex": True})
        elif token.type == "image":
            file = (folder / unquote(str(token.attrs["src"]))).resolve()
            if file.suffix.lower() in _IMAGES and file.is_file():
                images[name := f"figure{len(images) + 1}{file.suffix.lower()}"] = file
                data = base64.b64encode(file.read_bytes()).decode()
                token.attrs["src"] = f"data:{mimetypes.guess_type(name)[0]};base64,{data}"
                token.meta["file"] = name
        kept += [] if token.tag == "a" and is_local else [token]
    return kept


def _latex(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return node.content if "is_latex" in node.meta else node.content.translate(_ESCAPES)
        case "code_inline":
            return f"\\texttt{{{node.content.translate(_ESCAPES)}}}"
        case "fence" | "code_block":
            content = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{content}\\end{{verbatim}}\n\n"
        case "image" if "file" in node.meta:
            return f"\\includegraphics[width=0.6\\textwidth]{{{node.meta['file']}}}"
        case "table":
            rows = [
                list(map(_latex, row.children)) for part in node.children for row in part.children
            ]
            body = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in rows)
            return (
                f"\\begin{{tabular}}{{{'|l' * len(rows[0])}|}}\n\\hline\n{body}\\end{{tabular}}\n\n"
            )
    before, after = _AROUND.get(node.type, ("", ""))
    return before + "".join(map(_latex, node.children)) + after


def _text(content: bytes | Path | None) -> str:
    return read_all(content or b"").decode(errors="replace")


def _as_html(sample: Case) -> str:
    parts = ("Sample input", sample.input), ("Sample output", sample.answer)
    return "\n".join(
        f"<h3>{title}</h3><pre>{html.escape(_text(each))}</pre>" for title, each in parts
    )

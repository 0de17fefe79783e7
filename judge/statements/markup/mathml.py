"""Write MathML as TeX. It is all that MathJax 3 keeps of a formula."""

from lxml.html import HtmlElement

_FORMS = {
    "msub": "{}_{{{}}}",
    "msup": "{}^{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": "{}_{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": r"\frac{{{}}}{{{}}}",
}


def tex_of(element: HtmlElement) -> str:
    parts, tag = [tex_of(child) for child in element], str(element.tag)
    if (form := _FORMS.get(tag)) and len(parts) >= 2 + (tag in ("msubsup", "munderover")):
        return form.format(*parts)
    text = (element.text or "").strip("\n ") + "".join(parts)
    if element.get("mathvariant") == "monospace":
        return rf"\texttt{{{text}}}"
    if tag in ("mtext", "msqrt", "mover"):
        return rf"\{tag[1:]}{{{text}}}"
    if tag == "mo" and text in ("{", "}"):
        return "\\" + text
    return r"\," if tag == "mspace" else text

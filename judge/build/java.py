"""Find what a Java source must be called, which of its classes to start, and which it needs."""

import re

_COMMENT_OR_LITERAL = re.compile(
    r'//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'', re.DOTALL
)
_LANDMARK = re.compile(
    r"(?<![\w$.])(?:(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<main>void\s+main\s*\()|(?P<public>public\b))|[{}]"
)


def has_main(source: str) -> bool:
    return any(found["main"] for found in _LANDMARK.finditer(_COMMENT_OR_LITERAL.sub(" ", source)))


def foreign_names(source: str) -> set[str]:
    """The words of its code, without the types that it declares or imports by name."""
    code = _COMMENT_OR_LITERAL.sub(" ", source)
    own = {found["type"] for found in _LANDMARK.finditer(code)}
    own.update(re.findall(r"\bimport\s+[\w$.]+\.([\w$]+)\s*;", code))
    return set(re.findall(r"[\w$]+", code)) - own


def file_and_main_class(source: str) -> tuple[str, str]:
    code = _COMMENT_OR_LITERAL.sub(" ", source)
    public_type, mains = "", []
    blocks: list[str] = []  # for each open brace, the type that it belongs to, if any
    declared, is_public = "", False
    for found in _LANDMARK.finditer(code):
        if found["public"]:
            is_public = True
        elif found["type"]:
            declared = found["type"]
            if is_public and not blocks:
                public_type = declared
        elif found["main"]:
            mains += ["$".join(blocks)] if blocks and all(blocks) else []
        else:
            blocks = [*blocks, declared] if found[0] == "{" else blocks[:-1]
            declared, is_public = "", False
    likeliest = [name for name in (public_type, "Main") if name in mains]
    main = [*likeliest, *mains, public_type or "Main"][0]
    if package := re.search(r"(?<![\w$.])package\s+([\w$.\s]+);", code):
        main = f"{''.join(package[1].split())}.{main}"
    return f"{public_type or 'Main'}.java", main

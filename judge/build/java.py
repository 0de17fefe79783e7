"""Find what a Java source must be called, which of its classes to start, and which it needs."""

import re

_COMMENT_OR_LITERAL = re.compile(
    r'//[^\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'', re.DOTALL
)
_ADAPTER = "JudgeFunction_"  # see support/function.java
_ANNOTATION = re.compile(r"@\s*(?!interface\b)[\w$.]+\s*(?P<arguments>\()?")
# The launcher starts a main that takes an array of strings or, from Java 25 on, nothing.
_STRING = r"(?:final\s+)?(?:java\s*\.\s*lang\s*\.\s*)?String"
_ARRAY = r"(?:\s*(?:\[\s*\]|\.\.\.)\s*[\w$]+|\s+[\w$]+\s*\[\s*\])"
_LANDMARK = re.compile(
    r"(?<![\w$.])(?:(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    rf"|(?P<main>void\s+main\s*\(\s*(?P<array>{_STRING}{_ARRAY})?\s*\))"
    r"|(?P<public>public\b)|(?P<static>static\b))|[{};]"
)


def has_main(source: str) -> bool:
    return any(found["main"] for found in _LANDMARK.finditer(_declarations(source)))


def foreign_names(source: str) -> set[str]:
    """The words of its code, without the types that it declares or imports by name."""
    code = _COMMENT_OR_LITERAL.sub(" ", source)
    own = {found["type"] for found in _LANDMARK.finditer(code)}
    own.update(re.findall(r"\bimport\s+[\w$.]+\.([\w$]+)\s*;", code))
    return set(re.findall(r"[\w$]+", code)) - own


def file_and_main_class(source: str) -> tuple[str, str]:
    code = _declarations(source)
    public_type = ""
    mains: dict[str, bool] = {}  # for each class, whether every version of Java can start it
    blocks: list[str] = []  # for each open brace, the type that it belongs to, if any
    declared, modifiers = "", set()
    for found in _LANDMARK.finditer(code):
        if found["public"] or found["static"]:
            modifiers.add(found[0])
        elif found["type"]:
            declared = found["type"]
            if "public" in modifiers and not blocks:
                public_type = declared
        elif found["main"]:
            if blocks and all(blocks):
                name, is_classic = "$".join(blocks), found["array"] and "static" in modifiers
                mains[name] = mains.get(name, False) or bool(is_classic)
        else:
            if found[0] != ";":
                blocks = [*blocks, declared] if found[0] == "{" else blocks[:-1]
            declared, modifiers = "", set()
    main = max(
        mains,
        key=lambda name: (name == _ADAPTER, mains[name], name == public_type, name == "Main"),
        default=public_type or "Main",
    )
    if package := re.search(r"(?<![\w$.])package\s+([\w$.\s]+);", code):
        main = f"{''.join(package[1].split())}.{main}"
    return f"{public_type or 'Main'}.java", main


def _declarations(source: str) -> str:
    """The code without comments, literals and annotations, whose braces open no block."""
    code, pieces, end = _COMMENT_OR_LITERAL.sub(" ", source), [], 0
    while found := _ANNOTATION.search(code, end):
        pieces.append(code[end : found.start()])
        end, depth = found.end(), int(bool(found["arguments"]))
        while depth and end < len(code):
            depth += (code[end] == "(") - (code[end] == ")")
            end += 1
    return " ".join([*pieces, code[end:]])

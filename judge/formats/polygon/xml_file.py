"""Read problem.xml, with no entity expanded."""

import math
from pathlib import Path
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from judge.model.limits import MB
from judge.storage.files import FileError
from judge.storage.schema import typography_hint
from judge.storage.text import read_text

_MAX_MB = 4


class Node(NamedTuple):
    """An element. Its getters raise errors that name the file."""

    element: Element
    file: Path

    def all(self, path: str) -> list["Node"]:
        return [Node(element, self.file) for element in self.element.findall(path)]

    def one(self, path: str) -> "Node":
        return next(iter(self.all(path)), None) or self.refuse(f"has no <{path}>")

    def get(self, attribute: str) -> str:
        return self.element.get(attribute, "").strip()

    @property
    def text(self) -> str:
        return (self.element.text or "").strip()

    def number(self, attribute: str = "", maximum: float = 10**6) -> float | None:
        """That of an attribute, or else of its text."""
        if not (text := self.get(attribute) if attribute else self.text):
            return None
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 <= value <= maximum:
            what = f"needs a number from 0 to {maximum:,}" + f" as its {attribute}" * bool(
                attribute
            )
            self.refuse(f"{what}, not {text!r:.40}")
        return value

    def refuse(self, reason: str) -> NoReturn:
        raise FileError(self.file, f"<{self.element.tag}> {reason}")


def read_xml(path: Path) -> Node:
    def refuse_doctype(*_: object) -> None:
        raise FileError(path, "has a DOCTYPE; entities are not expanded, so remove it")

    if path.stat().st_size > _MAX_MB * MB:
        raise FileError(path, f"larger than {_MAX_MB} MB, the limit for it")
    builder, parser, text = TreeBuilder(), expat.ParserCreate(), read_text(path).lstrip()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse_doctype
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        hint = typography_hint("".join(text.split("\n")[error.lineno - 1 : error.lineno]))
        raise FileError(path, f"not valid XML: {error}{hint}") from None
    return Node(builder.close(), path)

"""A function solver in Java gets imports on its first line, and support/function.java below."""

import re
from pathlib import Path

from tree_sitter import Node

from judge.build.drivers import SUPPORT
from judge.build.functions.entry import Class, Method, Outline
from judge.build.functions.syntax import code_of, field, first_line, parse, text, type_of
from judge.build.java import foreign_names, has_main
from judge.model.functions import Entry, Function, Parameter, Signature
from judge.model.problem import Blob

_PACKAGES = "util", "util.function", "util.stream", "util.regex", "util.concurrent", "math"
_IMPORTS = "".join(f"import java.{package}.*; " for package in _PACKAGES)
_DROPPED = re.compile(r"(?m)^[ \t]*(package\s+[\w.]+|import\s+javafx\.util\.[\w*]+)[ \t]*;")
_SUPPLIED = "ListNode", "TreeNode", "Pair"


def outline(source: bytes) -> Outline:
    root = parse(source, "java")
    classes = [_class(node) for node in root.named_children if node.type == "class_declaration"]
    return Outline(
        classes, [], has_main(source.decode()), "System.in" in code_of([root]), root.has_error
    )


def adapted(
    source: bytes, name: str, path: Path, entry: Entry, function: Function
) -> dict[str, Blob]:
    code = _DROPPED.sub("", source.decode(errors="replace"))
    needed = foreign_names(code)
    supplied = [
        (SUPPORT / "java_types" / f"{each}.java").read_text()
        for each in _SUPPLIED
        if each in needed
    ]
    signature = entry.constructor or entry.functions[0]
    values = {
        "CLASS": entry.class_name,
        "METHOD": "" if entry.constructor else signature.name,
        "PARAMETERS": ", ".join(each.name for each in signature.parameters),
        "RETURNS_LENGTH": str(function.returns_length).lower(),
    }
    template = (SUPPORT / "function.java").read_text()
    main = re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], template)
    return {name: "".join([_IMPORTS, code, *supplied, main]).encode()}


def _class(node: Node) -> Class:
    body = field(node, "body")
    members = body.named_children if body else []
    methods = [_method(each) for each in members if each.type == "method_declaration"]
    made = [_method(each).signature for each in members if each.type == "constructor_declaration"]
    methods = [each for each in methods if each.signature.name != "main"]
    return Class(text(field(node, "name")), methods, made, code_of([body]))


def _method(node: Node) -> Method:
    listed, body = field(node, "parameters"), field(node, "body")
    parameters = tuple(
        Parameter(
            text(field(each, "name")),
            type_of(text(field(each, "type")) + text(field(each, "dimensions"))),
        )
        for each in (listed.named_children if listed else ())
        if each.type == "formal_parameter"
    )
    name, result = text(field(node, "name")), type_of(text(field(node, "type")))
    modifiers = "".join(text(each) for each in node.children if each.type == "modifiers")
    signature = Signature(name, parameters, result, first_line(body))
    return Method(signature, code_of([body]), is_public="private" not in modifiers.split())

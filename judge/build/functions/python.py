"""A function solver in Python gets one more line, which calls support/_judge_function.py."""

import re
import typing
from collections.abc import Container, Iterator
from pathlib import Path

from tree_sitter import Node

from judge.build.drivers import SUPPORT
from judge.build.functions.entry import Class, Method, Outline
from judge.build.functions.syntax import (
    code_of,
    descendants,
    field,
    first_line,
    parse,
    text,
    type_of,
)
from judge.model.functions import Base, Entry, Function, Parameter, Signature, Type
from judge.model.problem import Blob
from judge.runtime.program import Program

_DEFINITIONS = "class_definition", "function_definition"
_READS = re.compile(r"(?<![.\w])input \(|\bstdin\b|\bopen \( 0|\bos\.read\b")
_MAIN = re.compile(r"\bSolution( \(|\.)|\b(print|input|open) \(|\bstd(in|out)\b")
_GUARD = re.compile(rb"""(?m)^(if\s*\(?\s*)__name__(?=\s*==\s*['"]__main__['"])""")
_PLAIN_TYPES = {*dir(typing), "dict", "set", "tuple", "object", "any"}
_IN_PLACE = """\
__import__("sys").path.insert(0, {support!r})
__import__("_judge_function").supply({names!r})
__name__ = "solver"
exec(compile(open({source!r}, "rb").read(), {source!r}, "exec"))
{call}"""
# How the site names a node, for a source that has no types.
_NODE_NAMES = {
    Base.TREE: (r"\.(left|right)\b", r"(sub)?root\d?|tree\d?|t\d|p|q"),
    Base.LINKED_LIST: (r"\.next\b", r"head\w?|l\d|list\d"),
}


def outline(source: bytes) -> Outline:
    root = parse(source, "python")
    nodes = [field(node, "definition") or node for node in root.named_children]
    statements = [node for node in nodes if node.type not in _DEFINITIONS]
    aliases = _PLAIN_TYPES | set(re.findall(r"(?m)^(\w+) *=", source.decode()))
    classes = [_class(node, aliases) for node in nodes if node.type == "class_definition"]
    functions = [_method(node, aliases) for node in nodes if node.type == "function_definition"]
    has_solution = any(each.name == "Solution" for each in classes)
    # A solution may well fill a table first, but it does not start itself.
    outside = code_of(node for node in nodes if text(field(node, "name")) != "Solution")
    is_calling = any(each.type == "call" for node in statements for each in descendants(node))
    has_main = is_calling and bool(_MAIN.search(outside) or not has_solution)
    return Outline(
        classes, functions, has_main, bool(_READS.search(code_of(nodes))), root.has_error
    )


def adapted(
    source: bytes, name: str, path: Path, entry: Entry, function: Function
) -> dict[str, Blob]:
    """As on the site, a block under `if __name__ == "__main__"` does not run."""
    return {name: _GUARD.sub(rb'\1"solver"', source) + _call_line(entry, function).encode()}


def script_in_place(source: Path, program: Program, entry: Entry, function: Function) -> bytes:
    """A script that runs the user's own file and no copy, so that a debugger's breakpoints hold."""
    names = program.command[-2]
    return _IN_PLACE.format(
        support=str(SUPPORT), names=names, source=str(source), call=_call_line(entry, function)
    ).encode()


def _call_line(entry: Entry, function: Function) -> str:
    signatures = {each.name: _described(each) for each in entry.functions}
    if entry.constructor:
        signatures["__init__"] = _described(entry.constructor)
    target = entry.class_name or entry.functions[0].name
    flags = function.returns_length, function.is_from_record
    return f"judge_call({target}, {signatures!r}, {flags[0]}, {flags[1]})\n"


def _described(signature: Signature) -> tuple[object, ...]:
    parameters = [(p.name, str(p.type.base), p.type.depth) for p in signature.parameters]
    required = sum(not parameter.is_optional for parameter in signature.parameters)
    result = str(signature.result.base), signature.result.depth
    return parameters, required, signature.is_variadic, result


def _class(node: Node, aliases: Container[str]) -> Class:
    body = field(node, "body")
    members = [field(each, "definition") or each for each in body.named_children] if body else []
    methods = [
        _method(each, aliases, code_of([node]))
        for each in members
        if each.type == "function_definition"
    ]
    made = [each.signature for each in methods if each.signature.name == "__init__"]
    others = [each for each in methods if not each.signature.name.endswith("__")]
    return Class(text(field(node, "name")), others, made, code_of([body]))


def _method(node: Node, aliases: Container[str], class_code: str = "") -> Method:
    name, body, listed = text(field(node, "name")), field(node, "body"), field(node, "parameters")
    written = [each for each in listed.named_children if each.type != "comment"] if listed else []
    is_static = node.parent and text(node.parent).startswith("@staticmethod")
    written = written[bool(class_code and not is_static) :]
    parameters = tuple(_parameters(written, text(body), class_code, aliases))
    result = _type(field(node, "return_type"), "rtype", text(body), aliases)
    if result is None:
        result = _guessed_result(body, parameters) if class_code else Type()
    is_variadic = any(re.match(r"\*\w", text(each)) for each in written)
    signature = Signature(name, parameters, result, first_line(body), is_variadic)
    return Method(signature, code_of([body]), is_public=not name.startswith("_"))


def _parameters(
    written: list[Node], body: str, class_code: str, aliases: Container[str]
) -> Iterator[Parameter]:
    for node in written:
        if not (name := re.match(r"\w+", text(node))):
            continue  # as *args, and the marks * and /
        declared = _type(field(node, "type"), f"type {name[0]}", body, aliases)
        guessed = (
            Type(base)
            for base, (use, names) in _NODE_NAMES.items()
            if re.search(use, class_code) and re.fullmatch(names, name[0], re.IGNORECASE)
        )
        is_optional = field(node, "value") is not None
        yield Parameter(name[0], declared or next(guessed, Type()), is_optional=is_optional)


def _type(annotation: Node | None, label: str, body: str, aliases: Container[str]) -> Type | None:
    """The site's older template has the types in the docstring."""
    if annotation:
        return type_of(text(annotation), aliases)
    documented = re.search(rf":{label}: *([\w\[\]]+)", body)
    return type_of(documented[1], aliases) if documented else None


def _guessed_result(body: Node | None, parameters: tuple[Parameter, ...]) -> Type:
    inner = descendants(body, without=_DEFINITIONS) if body else ()
    if not any(node.type == "return_statement" and node.named_children for node in inner):
        return Type(Base.VOID)
    nodes = (each.type.base for each in parameters if each.type.base in _NODE_NAMES)
    return Type(next(nodes, Base.ANY))

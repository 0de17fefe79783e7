"""A function solver in C++ is put between support/judge_function.h and a main function."""

import os
import re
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
from judge.model.functions import Base, Entry, Function, Parameter, Signature
from judge.model.problem import Blob

_HEADER = "judge_function.h"
_CLASSES = "class_specifier", "struct_specifier"
_READS = re.compile(r"\bcin >>|\b(scanf|getchar|fread|fgets) \(|\( (std::)?cin ,")
_ALIAS = re.compile(r"\busing\s+(\w+)\s*=|\btypedef\b[^;]*?(\w+)\s*;|#\s*define\s+(\w+)")
_DEDUCED_THIS = re.compile(rb"\bthis(?=\s+(const\s+)?auto\b)")
# The precompiled header is used only where it comes first.
_HEAD = """\
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
{defined}#include "{header}"
#define main judge_unused_main
#line 1 "{path}"
"""
_TAIL = """
#line 1 "judge_function.h"
#undef main
signed main() {{ {call}; }}
"""


def outline(source: bytes) -> Outline:
    root = parse(_DEDUCED_THIS.sub(b"    ", source), "cpp")
    aliases = {"auto", *(name for names in _ALIAS.findall(source.decode()) for name in names)}
    nodes = list(descendants(root, without=(*_CLASSES, "function_definition")))
    classes = [_class(each, aliases) for each in nodes if _is_a_class(each)]
    functions = [found for each in nodes if (found := _method(each, aliases))]
    code = code_of([root])
    has_main = bool(re.search(r"\bmain\b", code))
    functions = [each for each in functions if each.signature.name != "main"]
    return Outline(classes, functions, has_main, bool(_READS.search(code)), root.has_error)


def adapted(
    source: bytes, name: str, path: Path, entry: Entry, function: Function
) -> dict[str, Blob]:
    classes = outline(source).classes if re.search(rb"(struct|class)\s+\w+Node", source) else ()
    defined = (each.name for each in classes if each.name in (Base.LINKED_LIST, Base.TREE))
    head = _HEAD.format(
        defined="".join(f"#define JUDGE_HAS_{each}\n" for each in defined),
        header=_HEADER,
        path="".join(f"\\{byte:03o}" for byte in os.fsencode(path)),
    )
    tail = _TAIL.format(call=_call(entry, function))
    beside = os.path.join(os.path.dirname(name), _HEADER)
    return {
        name: head.encode() + _with_recursive_lambdas(source) + tail.encode(),
        beside: SUPPORT / _HEADER,
    }


def _with_recursive_lambdas(source: bytes) -> bytes:
    """The site has `[&](this auto&& dfs, int i)`, which GCC has only since version 14."""
    places = [found.start() for found in _DEDUCED_THIS.finditer(source)]
    nodes = descendants(parse(_DEDUCED_THIS.sub(b"    ", source), "cpp")) if places else ()
    edits: list[tuple[int, int, bytes]] = []
    for node in (node for node in nodes if node.type == "lambda_expression"):
        head = field(node, "declarator") or node
        for at in (at for at in places if head.start_byte <= at < head.end_byte):
            edits += (node.start_byte, 0, b"judge::recursive("), (node.end_byte, 0, b")")
            edits.append((at, len("this"), b"JUDGE_THIS"))
            edits += [(head.end_byte, 0, b" -> void")] * _is_implicitly_void(node)
    for at, size, new in sorted(edits, reverse=True):
        source = source[:at] + new + source[at + size :]
    return source


def _is_implicitly_void(lambda_: Node) -> bool:
    """A call through `judge::recursive` cannot deduce that."""
    inner = descendants(lambda_, without=("lambda_expression",))
    return not any(
        node.type == "trailing_return_type"
        or (node.type == "return_statement" and node.named_children)
        for node in inner
    )


def _call(entry: Entry, function: Function) -> str:
    if made := entry.constructor:
        methods = ", ".join(
            f'{{"{each.name}", judge::method({_label(each)}, {_lambda(each, "self.", entry)})}}'
            for each in entry.functions
        )
        name = entry.class_name
        constructor = _lambda(made._replace(name=name), "new ")
        return f'judge::design<{name}>("{name}", {_label(made)}, {constructor}, {{{methods}}})'
    (signature,) = entry.functions
    # The object is never freed, and may be too large for the stack.
    receiver = f"(*new {entry.class_name}())." if entry.class_name else "::"
    flag = str(function.returns_length).lower()
    return f"judge::call<{flag}>({_label(signature)}, {_lambda(signature, receiver)})"


def _label(signature: Signature) -> str:
    return f'"{signature.name}({", ".join(each.name for each in signature.parameters)})"'


def _lambda(signature: Signature, receiver: str, of: Entry | None = None) -> str:
    """Its type tells the header what to read, even where the name is overloaded."""
    required = [each for each in signature.parameters if not each.is_optional]
    declarations = [f"{of.class_name} &self"] if of else []
    declarations += (each.declaration for each in required)
    call = f"{receiver}{signature.name}({', '.join(each.name for each in required)})"
    return f"+[]({', '.join(declarations)}) {{ return {call}; }}"


def _is_a_class(node: Node) -> bool:
    return node.type in _CLASSES and bool(field(node, "name") and field(node, "body"))


def _class(node: Node, aliases: Container[str]) -> Class:
    name, body = text(field(node, "name")), field(node, "body")
    is_public, methods = node.type == "struct_specifier", []
    for member in descendants(body, without=(*_CLASSES, "function_definition")) if body else ():
        if member.type == "access_specifier":
            is_public = text(member).startswith("public")
        elif method := _method(member, aliases):
            methods.append(method._replace(is_public=is_public))
    made = [each.signature for each in methods if each.signature.name == name]
    others = [each for each in methods if each.signature.name != name]
    return Class(name, others, made, code_of([body]))


def _method(node: Node, aliases: Container[str]) -> Method | None:
    is_template = node.parent and node.parent.type == "template_declaration"
    if node.type not in ("function_definition", "field_declaration") or is_template:
        return None
    inner = descendants(node, without=("compound_statement", "field_declaration_list"))
    declarator = next((each for each in inner if each.type == "function_declarator"), None)
    name = text(declarator and field(declarator, "declarator"))
    if not (declarator and name.isidentifier()):
        return None
    body, result = field(node, "body"), type_of(text(field(node, "type")), aliases)
    parameters = tuple(_parameters(field(declarator, "parameters"), aliases))
    return Method(Signature(name, parameters, result, first_line(body)), code_of([body]))


def _parameters(listed: Node | None, aliases: Container[str]) -> Iterator[Parameter]:
    nodes = [each for each in listed.named_children if field(each, "type")] if listed else []
    for number, node in enumerate(node for node in nodes if text(node) != "void"):
        written, declarator = text(field(node, "type")), text(field(node, "declarator"))
        name = "".join(re.findall(r"\w+", declarator)[:1]) or f"argument{number + 1}"
        found = type_of(written, aliases)
        is_pointer = "*" in declarator or "[" in declarator
        if is_pointer and found.base not in (Base.LINKED_LIST, Base.TREE):
            found = found._replace(unsupported=found.unsupported or f"{written}*")
        declaration = f"{written} {'*' * is_pointer}&{name}"
        yield Parameter(name, found, declaration, field(node, "default_value") is not None)

"""Make a C, C++ or Java source report the lines that it runs, and the values on them.

build/support/_judge_tracer.py does the same for Python, and describes the reports.
"""

import re
from bisect import bisect
from collections.abc import Iterator

from tree_sitter import Node

from judge.mutation.rewriting import (
    Rewriting,
    Wrapper,
    is_condition,
    is_in_a_function,
    is_statement,
)
from judge.mutation.syntax import (
    ASSIGNMENTS,
    BLOCKS,
    DECLARATIONS,
    DIALECTS,
    FUNCTIONS,
    arguments,
    callee,
    line_of,
    parse,
    part,
    sign,
    text,
    walk,
)

_C_SUPPORT = b'#define JUDGE_LINES %d\n#include "judge_support.h"\n'
_JAVA_SUPPORT = b"""
class Judge_ {
    static final long[] counts = new long[%d], shown = new long[counts.length];
    static boolean line(int line) {
        long count = ++counts[line];
        if ((count & (count - 1)) == 0) System.err.println("\\036" + line + "#" + count);
        return true;
    }
    static boolean value(int line, String name, Object value) {
        boolean isPlain = value instanceof Comparable;
        if (isPlain && shown[line]++ < 12) System.err.println("\\036" + line + ":" + name + value);
        return true;
    }
    static boolean test(int line, boolean outcome) {
        return value(line, "", outcome) && outcome;
    }
}
"""
_PLAIN_TARGET = re.compile(rb"[\w.\[\] *+-]{1,40}")  # reading it again has no effect


def traced(source: bytes, language: str) -> Rewriting:
    dialect = DIALECTS[language]
    prefix = b"Judge_." if dialect.is_java else b"judge_"
    wrappers = [each for node in parse(source, language) for each in _probes(node, prefix)]
    support = (_JAVA_SUPPORT if dialect.is_java else _C_SUPPORT) % (source.count(b"\n") + 2)
    return Rewriting(source, dialect, support, wrappers)


def stand_ins(source: bytes, language: str, probed: set[int]) -> dict[int, int | None]:
    """For each other line of code, the probed one that runs when it does. None means always."""
    lines: dict[int, int | None] = {}
    in_order = sorted(probed)
    for node in parse(source, language):
        if node.type in FUNCTIONS:
            first, last = line_of(node), node.end_point[0] + 1
            inner = in_order[bisect(in_order, first - 1) : bisect(in_order, last)]
            for line in range(first, last + 1) if inner else ():
                lines[line] = inner[min(bisect(inner, line), len(inner) - 1)]
        elif node.type in (*DECLARATIONS, "preproc_def", "preproc_function_def", "type_definition"):
            lines.setdefault(line_of(node), None)
    texts = [b"", *source.split(b"\n")]
    is_code = re.compile(rb"[\s{}]*(?!//|/\*|\*|else\W*$)[^\s{}]").match
    return {
        line: other for line, other in lines.items() if line not in probed and is_code(texts[line])
    }


def _probes(node: Node, prefix: bytes) -> Iterator[Wrapper]:
    line = line_of(node)
    hit = b"%bline(%d)" % (prefix, line)

    def values(targets: Iterator[bytes], ending: bytes) -> bytes:
        plain = (each for each in targets if _PLAIN_TARGET.fullmatch(each))
        usable = (each for each in plain if b"++" not in each and b"--" not in each)
        return b"".join(
            b'%bvalue(%d, "%b = ", %b)%b' % (prefix, line, n, n, ending) for n in usable
        )

    if is_statement(node):
        yield Wrapper(node, b"{ %b; " % hit, b" %b}" % values(_assigned(node), b"; "))
    elif is_condition(node):
        step = node.parent and node.parent.child_by_field_name("update")
        if step and (shown := values(_assigned(step), b" && ")):
            yield Wrapper(node, b"%b && %b(" % (hit, shown), b")")
        else:
            outcome = b")" if b"." in prefix else b") ? 1 : 0"
            yield Wrapper(node, b"%b && %btest(%d, (" % (hit, prefix, line), outcome + b")")
    elif _is_local_declaration(node):
        yield Wrapper(node, hit + b"; ", b" " + values(_initialized(node), b"; "))


def _is_local_declaration(node: Node) -> bool:
    is_in_a_block = node.type in DECLARATIONS and node.parent and node.parent.type in BLOCKS
    return bool(is_in_a_block) and is_in_a_function(node) and not node.has_error


def _assigned(node: Node) -> Iterator[bytes]:
    for inner in () if node.type.startswith("return") else walk(node):
        if inner.type in ASSIGNMENTS:
            yield part(inner, "left")
        elif inner.type == "update_expression":
            yield text(inner).strip(b"+-")
        elif callee(inner) == b"scanf":
            yield from (text(each).removeprefix(b"&") for each in arguments(inner)[1:])
        elif sign(inner) == b">>" and text(inner).startswith((b"cin", b"std::cin")):
            yield part(inner, "right")


def _initialized(declaration: Node) -> Iterator[bytes]:
    for declarator in declaration.children_by_field_name("declarator"):
        if declarator.child_by_field_name("value") and declarator.children[0].type == "identifier":
            yield text(declarator.children[0])

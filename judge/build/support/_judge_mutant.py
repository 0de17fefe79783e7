"""Run a Python script with one line changed: `mutant_host.py SCRIPT [ARGUMENT...] LINE:TEXT`.

In place of LINE:TEXT, `0` runs it as it is, and `trace` also reports to stderr, in lines that
begin with the character 30: `LINE#COUNT` when a line has run a power of two times, and
`LINE:VALUE` for the first few things that it computed. They go out at once, so a crash loses none.
This may run on an old Python, so annotations are strings.
"""

import _signal  # type: ignore[import-not-found]
import ast
import os
import reprlib
import sys
from bisect import bisect
from functools import lru_cache
from importlib._bootstrap_external import decode_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_MAX_VALUES, _MAX_TRACED_VALUES = 12, 2000  # of one line, and of all
_LAZY_ANNOTATIONS = 0x1000000


class _Script:
    """It is compiled statement by statement, so that an edit costs only its own."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as stream:
            text = decode_source(stream.read())
        self.path, self.lines, self.tree = path, ["", *text.split("\n")], ast.parse(text)
        self._flags = _LAZY_ANNOTATIONS * ("__future__ import annotations" in text)
        firsts = (
            min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            for node in self.tree.body[1:]
            if node.col_offset == 0
        )
        self._starts = [1, *firsts, len(self.lines)]
        self.parts = [self._compile(at, at + 1, self.lines) for at in range(len(self._starts) - 1)]

    def edited(self, line: int, text: str) -> "list[CodeType]":
        at, lines = bisect(self._starts, line) - 1, self.lines.copy()
        lines[line] = text
        joins_the_last = line == self._starts[at] and text.startswith((" ", "\t", "elif"))
        first = max(0, at - joins_the_last)
        return [*self.parts[:first], self._compile(first, at + 1, lines), *self.parts[at + 1 :]]

    def _compile(self, first: int, end: int, lines: "list[str]") -> "CodeType":
        start = self._starts[first]
        text = "\n" * (start - 1) + "\n".join(lines[start : self._starts[end]]) + "\n"
        code: CodeType = compile(text, self.path, "exec", self._flags, dont_inherit=True)
        return code


class _Tracer:
    def __init__(self, script: _Script) -> None:
        self._path, self._counts = script.path, [0] * len(script.lines)
        self._shown, self._left = self._counts.copy(), _MAX_TRACED_VALUES
        self._names: dict[int, list[str]] = {}  # that each line sets, changes or tests
        for node in ast.walk(script.tree):
            for name in _names_shown_by(node):
                self._names.setdefault(name.lineno, []).append(name.id)

    def on_call(self, frame: "FrameType", event: str, value: object) -> "Any":
        if frame.f_code.co_filename != self._path:
            return None
        last = 0

        def on_event(frame: "FrameType", event: str, value: object) -> "Any":
            nonlocal last
            if self._left > 0 and self._shown[last] < _MAX_VALUES:
                self._show(last, frame, event, value)
            last = frame.f_lineno if event == "line" else 0
            count = self._counts[last] = self._counts[last] + 1
            if last and not count & (count - 1):
                os.write(2, b"\x1e%d#%d\n" % (last, count))
            return on_event

        return on_event

    def _show(self, line: int, frame: "FrameType", event: str, value: object) -> None:
        self._left -= 1
        known = {**frame.f_globals, **frame.f_locals}
        names = (name for name in dict.fromkeys(self._names.get(line, ())) if name in known)
        data = (name for name in names if not callable(known[name]))
        parts = [f"{name} = {_brief(known[name])}" for name in data if name != "self"]
        if event == "return" and value is not None and frame.f_code.co_name[0] != "<":
            parts = [f"returns {_brief(value)}"]
        if parts and line:
            self._shown[line] += 1
            os.write(2, f"\x1e{line}:{', '.join(parts)}\n".encode(errors="replace"))


def _names_shown_by(node: "Any") -> "list[ast.Name]":
    if isinstance(node, (ast.If, ast.While)):
        roots = [node.test]
    elif isinstance(node, (ast.For, ast.AugAssign, ast.AnnAssign)):
        roots = [node.target]
    else:
        roots = [node.value] if isinstance(node, ast.Expr) else getattr(node, "targets", [])
    return [each for root in roots for each in ast.walk(root) if isinstance(each, ast.Name)][:4]


def _brief(value: object) -> str:
    """The repr of an object of the script would run the script's code."""
    is_plain = type(value).__module__ in ("builtins", "collections", "fractions", "decimal")
    try:
        return reprlib.repr(value)[:80] if is_plain else f"<{type(value).__name__}>"
    except ValueError:  # a number with too many digits
        return "..."


class _OutOfTime(BaseException):
    pass


def _stop(*_: object) -> None:
    """An exception spares the process. If the script catches it, the next signal does not."""
    _signal.signal(_signal.SIGPROF, _signal.SIG_DFL)
    _signal.setitimer(_signal.ITIMER_PROF, 0.02)
    raise _OutOfTime


_load = lru_cache(1)(_Script)


def main() -> None:
    seconds, _ = _signal.setitimer(_signal.ITIMER_PROF, 0)  # compiling does not count
    _, *sys.argv[:], choice = sys.argv
    script, (line, has_text, text) = _load(sys.argv[0]), choice.partition(":")
    parts = script.edited(int(line), text) if has_text else script.parts
    sys.path[0] = os.path.dirname(os.path.realpath(script.path))
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = script.path
    if choice == "trace":
        sys.settrace(on_call := _Tracer(script).on_call)
        if any("threading" in line for line in script.lines):
            __import__("threading").settrace(on_call)
    _signal.signal(_signal.SIGPROF, _stop)
    _signal.setitimer(_signal.ITIMER_PROF, seconds)
    try:
        for part in parts:
            exec(part, vars(module))
    finally:
        _signal.setitimer(_signal.ITIMER_PROF, 0)
        _signal.signal(_signal.SIGPROF, _signal.SIG_DFL)
        sys.settrace(None)

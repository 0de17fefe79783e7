"""Run a Python script and report on its lines: `tracer_host.py SCRIPT [ARGUMENT...] lines|values`.

Each report is a line on stderr that begins with the character 30: `LINE#COUNT` when a line has run
a power of two times, and `LINE:VALUE` for the first few things that it computed. They go out at
once, so a crash loses none. This may run on an old Python, so annotations are strings.
"""

import ast
import os
import reprlib
import sys

from _judge_mutant import Script, load, run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_MAX_VALUES, _MAX_TRACED_VALUES = 12, 2000  # of one line, and of all


class _Tracer:
    def __init__(self, script: Script, shows_values: bool) -> None:
        self._path, self._counts = script.path, [0] * len(script.lines)
        self._shown, self._left = self._counts.copy(), _MAX_TRACED_VALUES * shows_values
        self._names: dict[int, list[str]] = {}  # that each line sets, changes or tests
        for node in ast.walk(script.tree) if shows_values else ():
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


def main() -> None:
    _, *sys.argv[:], detail = sys.argv
    script = load(sys.argv[0])
    on_call = _Tracer(script, shows_values=detail == "values").on_call
    if any("threading" in line for line in script.lines):
        __import__("threading").settrace(on_call)
    sys.settrace(on_call)
    try:
        run(script, script.parts)
    finally:
        sys.settrace(None)

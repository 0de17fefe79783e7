"""Run a Python script with one line changed: `mutant_host.py SCRIPT [ARGUMENT...] LINE:TEXT`.

In place of LINE:TEXT, `0` runs it as it is. This may run on an old Python, so annotations are
strings.
"""

import _signal  # type: ignore[import-not-found]
import ast
import os
import sys
from bisect import bisect
from functools import lru_cache
from importlib._bootstrap_external import decode_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_LAZY_ANNOTATIONS = 0x1000000


class Script:
    """It is compiled statement by statement, so that an edit costs only its own."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as stream:
            text = decode_source(stream.read())
        self.path, self.lines, self.tree = path, ["", *text.split("\n")], ast.parse(text)
        self.folder = os.path.dirname(os.path.realpath(path))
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


class _OutOfTime(BaseException):
    pass


def _stop(*_: object) -> None:
    """An exception spares the process. If the script catches it, the next signal does not."""
    _signal.signal(_signal.SIGPROF, _signal.SIG_DFL)
    _signal.setitimer(_signal.ITIMER_PROF, 0.02)
    raise _OutOfTime


load = lru_cache(1)(Script)


@lru_cache(1)  # the runs of one mutant come in a row
def _parts(script: Script, choice: str) -> "list[CodeType]":
    line, has_text, text = choice.partition(":")
    return script.edited(int(line), text) if has_text else script.parts


def run(script: Script, parts: "list[CodeType]") -> None:
    sys.path[0] = script.folder
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = script.path
    for part in parts:
        exec(part, vars(module))


def main() -> None:
    seconds, _ = _signal.setitimer(_signal.ITIMER_PROF, 0)  # compiling does not count
    _, *sys.argv[:], choice = sys.argv
    parts = _parts(script := load(sys.argv[0]), choice)
    if _signal.getsignal(_signal.SIGPROF) is not _stop:
        _signal.signal(_signal.SIGPROF, _stop)
    _signal.setitimer(_signal.ITIMER_PROF, seconds)
    try:
        run(script, parts)
    finally:
        _signal.setitimer(_signal.ITIMER_PROF, 0)

"""Call the function of a check.py, in a process apart from the judge.

Standard input holds the request that checking/function.py makes. The reply says whether the
checker is broken, and has its message, which is None if it accepts.
"""

import ast
import marshal
import os
import reprlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

_REJECTIONS = AssertionError, ValueError, IndexError, StopIteration
_MAX_VALUES, _MAX_MESSAGE = 8, 300
_NO_ANSWER = "it reads the answer, and there is none; give --against, or test `if answer:` first"
_SHOWN = reprlib.Repr()
_SHOWN.maxlist = _SHOWN.maxtuple = _SHOWN.maxset = 10
_SHOWN.maxstring = _SHOWN.maxother = 50


class Broken(Exception):
    """The checker is to blame."""


class Request(NamedTuple):
    path: str
    parameters: tuple[str, ...]
    texts: tuple[bytes, bytes, bytes | None]
    values: dict[str, Any]

    def arguments(self, output: bytes) -> list[Any]:
        given, _, answer = self.texts
        texts = {"input": given, "output": output, "answer": answer or b""}
        # Each call gets its own copy, which it may sort.
        known = marshal.loads(marshal.dumps(self.values))
        if "tests" in known:
            known["tests"] = [SimpleNamespace(**test) for test in known["tests"]]
        known |= {name: text.decode(errors="replace") for name, text in texts.items()}
        return [known[name] for name in self.parameters]


class Recorder(ast.NodeTransformer):
    """Rewrite a module to record the values in one assertion, and each use of the answer."""

    def __init__(self, line: int, answer_name: str) -> None:
        self.values: dict[str, str] = {}
        self.uses_answer, self._answer_name = False, answer_name
        self._line, self._is_in_assertion = line, False
        self._tested: ast.AST | None = None

    def record(self, text: str, value: object, is_shown: bool) -> object:
        self.uses_answer |= text == self._answer_name
        if is_shown and not (callable(value) or isinstance(value, Iterator | ModuleType)):
            self.values.pop(text, None)
            self.values[text] = _SHOWN.repr(value)
        return value

    def start(self) -> bool:
        self.values.clear()
        return True

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self._is_in_assertion = node.lineno <= self._line <= (node.end_lineno or 0)
        test = self.visit(node.test)
        node.test = (
            ast.BoolOp(ast.And(), [self._call("start"), test]) if self._is_in_assertion else test
        )
        self._is_in_assertion = False
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        """Asking whether there is an answer is no use of it."""
        test = node.test.values[0] if isinstance(node.test, ast.BoolOp) else node.test
        test = test.operand if isinstance(test, ast.UnaryOp) else test
        if isinstance(test, ast.Name):
            self._tested = test
        return self.generic_visit(node)

    def visit(self, node: Any) -> Any:
        kinds = ast.Name, ast.Call, ast.BinOp, ast.Subscript, ast.Attribute
        is_read = isinstance(node, kinds) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_answer = getattr(node, "id", None) == self._answer_name and node is not self._tested
        if not is_read or not (self._is_in_assertion or is_answer):
            return super().visit(node)
        text, is_shown = ast.Constant(ast.unparse(node)), ast.Constant(self._is_in_assertion)
        return self._call("record", text, self.generic_visit(node), is_shown)

    def _call(self, method: str, *arguments: Any) -> ast.expr:
        own = ast.Attribute(ast.Name("_recorder", ast.Load()), method, ast.Load())
        return ast.Call(own, list(arguments), [])


@lru_cache(2)
def _compiled(source: bytes | ast.Module, path: str) -> CodeType:
    return compile(source, path, "exec", optimize=0)


class Checker:
    def __init__(self, request: Request) -> None:
        self._request = request
        with open(request.path, "rb") as source:  # not through a .pyc, which may be stale
            self._source = source.read()
        self._function = self._load(self._source)

    def verdict(self) -> str | None:
        """Why the output is wrong. Raises Broken."""
        _, output, answer = self._request.texts
        if answer is not None and (rejection := self._rejection(answer)):
            raise Broken(f"it rejects the jury's answer: {rejection}")
        return None if output == answer else self._rejection(output)

    def _load(self, source: bytes | ast.Module, **names: object) -> Any:
        module = sys.modules["check"] = ModuleType("check")
        vars(module).update(names, __file__=self._request.path)
        exec(_compiled(source, self._request.path), vars(module))
        return module.check

    def _rejection(self, output: bytes) -> str | None:
        try:
            result = self._function(*self._request.arguments(output))
        except _REJECTIONS as error:
            return self._explained(error, output)
        if result is not None and not isinstance(result, bool):
            raise Broken(f"check returned {_SHOWN.repr(result)}; it must reject by a failed assert")
        if result is False:
            self._replay(0, output)
        return "check returned False" if result is False else None

    def _explained(self, error: Exception, output: bytes) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [own for own in frames if own.filename == self._request.path][-1]
        is_assertion = isinstance(error, AssertionError)
        values = self._replay((frame.lineno or 0) * is_assertion, output)
        cause = f"cannot parse the output: {str(error) or 'it ends too soon'}"
        lines = [(str(error) or "an assertion failed") if is_assertion else cause]
        lines.append(f"{os.path.basename(frame.filename)}:{frame.lineno}: {frame.line}")
        lines += [f"  {text} = {value}" for text, value in values.items()][-_MAX_VALUES:]
        return "\n".join(line[:_MAX_MESSAGE] for line in lines)

    def _replay(self, line: int, output: bytes) -> dict[str, str]:
        """Only a rejection pays for the recording."""
        lacks_answer = self._request.texts[2] is None and "answer" in self._request.parameters
        if not (line or lacks_answer):
            return {}
        names = dict(
            zip(self._request.parameters, self._function.__code__.co_varnames, strict=False)
        )
        recorder = Recorder(line, names.get("answer", ""))
        tree = ast.fix_missing_locations(recorder.visit(ast.parse(self._source)))
        with suppress(*_REJECTIONS):
            self._load(tree, _recorder=recorder)(*self._request.arguments(output))
        if lacks_answer and recorder.uses_answer:
            raise Broken(_NO_ANSWER)
        return recorder.values


def reply(request: Request) -> tuple[bool, str | None]:
    try:
        return False, Checker(request).verdict()
    except Broken as error:
        return True, str(error)
    except SystemExit:
        return True, "it called exit(); a function accepts by returning"
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        return True, "\n" + "".join(report.format()).rstrip()


def main() -> None:
    request = Request(*marshal.loads(sys.stdin.buffer.read()))
    sys.path[0] = os.path.dirname(request.path)
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(1_000_000)
    replies = os.dup(1)
    os.dup2(2, 1)  # so that what check.py prints is not taken for the reply
    with open(replies, "wb") as stream:
        stream.write(marshal.dumps(reply(request), 2))
        sys.stdout.flush()

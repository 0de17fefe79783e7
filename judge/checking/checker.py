"""Ask a problem's own checker, in the protocol that it speaks."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.checking.rejection import Rejection
from judge.execution.program import Program, Run
from judge.execution.runner import Runner
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case, Protocol
from judge.storage.blobs import read_at
from judge.storage.files import remove_tree, write_chunks

_MESSAGE_BYTES = 1000


class _Dialect(NamedTuple):
    arguments: tuple[str, ...]
    accepts: int
    rejects: frozenset[int]
    may_assert: bool = False  # a failed assertion is its usual way to reject


_DIALECTS = {
    # Wrong answer, and three kinds of presentation error.
    Protocol.TESTLIB: _Dialect(("input", "output", "answer"), 0, frozenset({1, 2, 4, 8})),
    Protocol.KATTIS: _Dialect(("input", "answer", "feedback"), 42, frozenset({43})),
    # From 126 on, the codes are the shell's, for a program that it could not start.
    Protocol.OJ: _Dialect(("input", "output", "answer"), 0, frozenset(range(1, 126)), True),
}


class Checker(NamedTuple):
    name: str
    program: Program
    protocol: Protocol
    limits: Limits

    def check(self, case: Case, output: Blob, runner: Runner) -> Rejection | None:
        dialect = _DIALECTS[self.protocol]
        folder = runner.folder / "checking"
        remove_tree(folder)
        (folder / "feedback").mkdir(parents=True)
        contents = {"input": case.input, "output": output, "answer": case.answer or b""}
        arguments = [
            str(_as_file(contents[name], folder / name))
            if name in contents
            else f"{folder}/{name}/"
            for name in dialect.arguments
        ]
        stdin = b"" if "output" in dialect.arguments else output
        run = runner.run(self.program, self.limits, stdin, arguments)
        if run.stopped is None and run.exit_code == dialect.accepts:
            return None
        if run.stopped is None and run.exit_code in dialect.rejects and not self._crashed(run):
            return Rejection(_message(run, folder) or f"rejected by {self.name}")
        raise BrokenProblem(
            f"the checker {self.name} ({self.protocol} protocol) failed on {case.name}: "
            + run.complaint(self.limits)
        )

    def _crashed(self, run: Run) -> bool:
        """An uncaught exception exits with 1 or 2, which would otherwise read as a rejection."""
        if _DIALECTS[self.protocol].may_assert and b"AssertionError" in run.stderr:
            return False
        pattern = self.program.crash.encode()
        return bool(pattern and re.search(pattern, run.stderr, re.MULTILINE))


def _as_file(content: Blob, path: Path) -> Path:
    return write_chunks(path, [content]) if isinstance(content, bytes) else content.absolute()


def _message(run: Run, folder: Path) -> str:
    feedback = folder / "feedback" / "judgemessage.txt"
    for source in (feedback if feedback.is_file() else b"", run.stderr, run.stdout):
        if message := read_at(source, 0, _MESSAGE_BYTES).strip():
            return message.decode(errors="backslashreplace")
    return ""

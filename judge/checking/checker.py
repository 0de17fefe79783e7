"""Run a problem's own checker or interactor, by the rules of its protocol."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.model.checking import Comparison, Protocol
from judge.model.errors import BrokenProblem
from judge.model.limits import MB, Limits
from judge.model.problem import Blob, Case
from judge.runtime.program import Call, InteractiveRun, Program, Run, Stop
from judge.runtime.runner import Runner
from judge.storage.blobs import read_at
from judge.storage.files import remove_tree, write_chunks

_MESSAGE_BYTES = 4096


class _ProtocolRules(NamedTuple):
    arguments: tuple[str, ...]
    accepts: int
    rejects: frozenset[int]
    may_assert: bool = False  # a failed assertion is its usual way to reject
    pipe_bytes: int = 65536  # how far a solver may write ahead of an interactor, or it of a solver


_PROTOCOLS = {
    # Wrong answer, and three kinds of presentation error.
    Protocol.TESTLIB: _ProtocolRules(("input", "output", "answer"), 0, frozenset({1, 2, 4, 8})),
    Protocol.KATTIS: _ProtocolRules(
        ("input", "answer", "feedback"), 42, frozenset({43}), pipe_bytes=MB
    ),
    # From 126 on, the codes are the shell's, for a program that it could not start.
    Protocol.OJ: _ProtocolRules(("input", "output", "answer"), 0, frozenset(range(1, 126)), True),
}
_TESTLIB_POINTS = 7


class CheckResult(NamedTuple):
    accepts: bool
    message: str


class Checker(NamedTuple):
    """Its methods raise BrokenProblem if its program neither accepts nor rejects."""

    name: str
    program: Program
    protocol: Protocol
    limits: Limits
    interacts: bool = False
    then: "Checker | None" = None  # must accept too; after an interactor, what that one wrote

    def check(self, case: Case, output: Blob, runner: Runner) -> CheckResult:
        arguments = self._prepare(case, output, runner)
        stdin = b"" if "output" in _PROTOCOLS[self.protocol].arguments else output
        run = runner.run(self.program, self.limits, stdin, arguments)
        return self.result_of(case, run, runner, output)

    def run_interactive(self, case: Case, solver: Call, runner: Runner) -> InteractiveRun:
        rules = _PROTOCOLS[self.protocol]
        own = Call(self.program, self.limits, self._prepare(case, b"", runner))
        return runner.run_interactive(solver, own, rules.accepts, rules.pipe_bytes)

    def has_accepted(self, run: Run) -> bool:
        return run.stopped is None and run.exit_code == _PROTOCOLS[self.protocol].accepts

    def result_of(
        self, case: Case, run: Run, runner: Runner, output: Blob | None = None
    ) -> CheckResult:
        """Interpret its latest run on this runner."""
        rules, folder = _PROTOCOLS[self.protocol], self._folder(runner)
        if self.has_accepted(run):
            message = _message(run, folder)
            if self.then is None:
                return CheckResult(True, message)
            later = self.then.check(case, folder / "output" if output is None else output, runner)
            return later._replace(message=later.message or message)
        if run.stopped is None and run.exit_code in rules.rejects and not self._crashed(run):
            return CheckResult(False, _message(run, folder) or f"rejected by {self.name}")
        role = "interactor" if self.interacts else "checker"
        cause = run.failure_message(self.limits)
        if self.interacts and run.stopped is Stop.WALL:
            cause = "it is asleep or blocked, and not waiting for the solver"
        elif self.protocol is Protocol.TESTLIB and run.exit_code == _TESTLIB_POINTS:
            cause = f"it gave points, and scores are not supported: {cause}"
        elif not run.stderr and (message := _message(run, folder)):
            cause += f"\n{message}"
        name = f"the {role} {self.name} ({self.protocol} protocol)"
        raise BrokenProblem(f"{name} failed on {case.name}: {cause}")

    def _folder(self, runner: Runner) -> Path:
        return runner.folder / ("interacting" if self.interacts else "checking")

    def _prepare(self, case: Case, output: Blob, runner: Runner) -> list[str]:
        """Lay out its files, and return its arguments."""
        folder = self._folder(runner)
        remove_tree(folder)
        (folder / "feedback").mkdir(parents=True)
        contents = {"input": case.input, "output": output, "answer": case.answer or b""}
        names, feedback = _PROTOCOLS[self.protocol].arguments, f"{folder}/feedback/"
        files = {name: _as_file(contents[name], folder / name) for name in contents.keys() & names}
        arguments = [str(files.get(name, feedback)) for name in names]
        return arguments + list(case.settings.check_flags) * (self.protocol is Protocol.KATTIS)

    def _crashed(self, run: Run) -> bool:
        """An uncaught exception exits with 1 or 2, which would otherwise read as a rejection."""
        is_assertion = _PROTOCOLS[self.protocol].may_assert and b"AssertionError" in run.stderr
        if is_assertion or self.protocol is Protocol.KATTIS:  # whose 43 is never an accident
            return False
        pattern = self.program.crash.encode()
        return bool(pattern and re.search(pattern, run.stderr, re.MULTILINE))


Check = Comparison | Checker


def checkers_in(check: Check | None) -> list[Checker]:
    return [check, *checkers_in(check.then)] if isinstance(check, Checker) else []


def _as_file(content: Blob, path: Path) -> Path:
    return write_chunks(path, [content]) if isinstance(content, bytes) else content.absolute()


def _message(run: Run, folder: Path) -> str:
    feedback = (folder / "feedback" / f"{name}message.txt" for name in ("judge", "team"))
    for source in (*filter(Path.is_file, feedback), run.stderr, run.stdout):
        if message := read_at(source, 0, _MESSAGE_BYTES).strip():
            return message.decode(errors="backslashreplace")
    return ""

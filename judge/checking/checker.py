"""Run a problem's own checker or interactor, by the rules of its protocol."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.checking import points
from judge.checking.function import CheckFunction
from judge.checking.protocols import PROTOCOLS, TESTLIB_PARTIAL, TESTLIB_POINTS
from judge.model.checking import Comparison, Protocol
from judge.model.errors import BrokenProblem
from judge.model.limits import MB, Limits
from judge.model.problem import Blob, Case
from judge.model.scoring import Points, PointsRule
from judge.runtime.persistent import PersistentRun, PersistentRuns
from judge.runtime.program import Call, InteractiveRun, Program, Run, Stop
from judge.runtime.runner import Runner
from judge.storage.blobs import read_at
from judge.storage.files import remove_tree, write_chunks
from judge.storage.text import without_broken_end

_MESSAGE_BYTES = 4096
_MAX_SEARCHED_BYTES = 64 * MB
_NOT_STARTED = re.compile(rb"^sh: .*(not found|denied|format error)|error while loading shared")
_WANTS_ARGUMENTS = re.compile(rb"\bargv\b|^usage:", re.IGNORECASE)


class CheckResult(NamedTuple):
    accepts: bool
    message: str
    points: Points | None = None
    next_input: bytes | None = None  # for another pass


class Checker(NamedTuple):
    """Its methods raise BrokenProblem if its program neither accepts nor rejects."""

    name: str
    program: Program
    protocol: Protocol
    limits: Limits
    interacts: bool = False
    then: "Checker | None" = None  # must accept too; after an interactor, what that one wrote
    function: CheckFunction | None = None  # if `program` is only its host
    sought: tuple[str, ...] = ()  # texts to quote from its message, however far into it they are
    sees_submission: bool = False
    max_passes: int = 1

    @property
    def drives(self) -> bool:
        """Whether it gives the solver more than the case's input."""
        return self.interacts or self.max_passes > 1

    @property
    def _reads_stdin(self) -> bool:
        return "output" not in PROTOCOLS[self.protocol].arguments

    def check(
        self, case: Case, output: Blob, solver: Program, runner: Runner, is_later_pass: bool = False
    ) -> CheckResult:
        if self.function:
            return self._call_function(self.function, case, output, runner)
        if (rule := case.settings.points) and rule.is_measured_by_answer:
            return self._check_beside_answer(case, rule, output, solver, runner)
        call = self._call(case, output, solver, self._folder(runner), is_later_pass)
        stdin = output if self._reads_stdin else b""
        run = runner.run(call.program, self.limits, stdin, call.arguments, call.files)
        return self.result_of(case, run, solver, runner, output)

    def screen(
        self, outputs: Sequence[tuple[Case, bytes]], solver: Program, runner: Runner
    ) -> list[bool]:
        """Which outputs a persistent run of it accepts. The others are for `check`."""
        has_points = any(case.settings.points for case, _ in outputs)
        is_plain = len(outputs) > 1 and not (self.then or self.sees_submission or has_points)
        if is_plain and self.function:
            return self.function.screen(self.program, self.limits, outputs, runner)
        # A fork server cannot give each run its own arguments.
        if not (is_plain and self.program.is_persistent) or self.program.binary:
            return [False] * len(outputs)
        folders = (runner.folder / f"screening/{at}" for at in range(len(outputs)))
        arguments = [
            self._call(*pair, solver, folder, False).arguments
            for pair, folder in zip(outputs, folders, strict=True)
        ]
        inputs = [output * self._reads_stdin for _, output in outputs]
        code = PROTOCOLS[self.protocol].accepts
        return [
            run is not None and run.exit_code == code and not self._is_partial(run)
            for run in PersistentRuns(self.program, self.limits, inputs, runner, arguments)
        ]

    def run_interactive(
        self, case: Case, solver: Call, runner: Runner, is_later_pass: bool = False
    ) -> InteractiveRun:
        rules = PROTOCOLS[self.protocol]
        call = self._call(case, b"", solver.program, self._folder(runner), is_later_pass)
        call = call._replace(arguments=()) if self.protocol is Protocol.OJ else call
        return runner.run_interactive(solver, call, rules.accepts, rules.pipe_bytes)

    def has_accepted(self, run: Run) -> bool:
        has_code = run.exit_code == PROTOCOLS[self.protocol].accepts
        return run.stopped is None and has_code and not self._is_partial(run)

    def result_of(
        self, case: Case, run: Run, solver: Program, runner: Runner, output: Blob | None = None
    ) -> CheckResult:
        """Interpret its latest run on this runner."""
        try:
            result = self._read_result(run, case.settings.points, self._folder(runner))
        except ValueError as error:
            role = "interactor" if self.interacts else "checker"
            name = f"the {role} {self.name} ({self.protocol} protocol)"
            raise BrokenProblem(f"{name} failed on {case.name}: {error}") from None
        if self.then is None or not self.has_accepted(run):
            return result
        if (rule := case.settings.points) and result.points:
            settings = case.settings._replace(points=rule._replace(is_required=False))
            case = case._replace(settings=settings)
        output = self.written_output(runner) if output is None else output
        later = self.then.check(case, output, solver, runner)
        earlier = result.points if later.accepts else None
        return later._replace(
            message=later.message or result.message, points=later.points or earlier
        )

    def written_output(self, runner: Runner) -> Blob:
        """What an interactor left for a checker, in its latest run."""
        return self._folder(runner) / "output"

    def _check_beside_answer(
        self, case: Case, rule: PointsRule, output: Blob, solver: Program, runner: Runner
    ) -> CheckResult:
        lenient = rule._replace(is_measured_by_answer=False, accepts_partial=True)
        case = case._replace(settings=case.settings._replace(points=lenient))
        result = self.check(case, output, solver, runner)
        if not (result.accepts and result.points):
            return result
        full = self.check(case, case.answer, solver, runner).points if case.answer else None
        accepts = points.reaches(result.points, full or Points(0))
        return result._replace(accepts=accepts, points=None if rule.is_worthless else result.points)

    def _call_function(
        self, function: CheckFunction, case: Case, output: Blob, runner: Runner
    ) -> CheckResult:
        try:
            rejection = function.call(self.program, self.limits, case, output, runner)
        except ValueError as error:
            raise BrokenProblem(f"the checker {self.name} failed on {case.name}: {error}") from None
        return CheckResult(rejection is None, rejection or "")

    def _read_result(self, run: Run, rule: PointsRule | None, folder: Path) -> CheckResult:
        """Raises ValueError with what it did wrong."""
        message, has_accepted = _message(run, folder, self.sought), self.has_accepted(run)
        has_points = self.protocol is Protocol.TESTLIB and run.exit_code == TESTLIB_POINTS
        is_partial = self._is_partial(run) or (has_points and rule is not None)
        if run.stopped or not (has_accepted or is_partial or self._has_rejected(run)):
            raise ValueError(self._failure(run, message))
        if self.max_passes > 1 and (request := folder / "feedback/nextpass.in").is_file():
            if not has_accepted:
                raise ValueError("it rejected the output, yet wrote nextpass.in")
            next_input = request.read_bytes()
            request.unlink()
            return CheckResult(True, message, next_input=next_input)
        given, accepts = None, has_accepted
        if rule and self.protocol is Protocol.KATTIS:
            given = points.from_files(folder / "feedback", has_accepted=has_accepted)
        elif rule and is_partial:
            given = points.from_testlib(run.stderr, rule)
        elif rule and rule.is_required and has_accepted:
            given = points.from_message(message)
        if rule and (given or (has_accepted and self.then is None)):
            accepts = points.is_accepted(given, rule)
        return CheckResult(accepts, message or f"rejected by {self.name}" * (not accepts), given)

    def _failure(self, run: Run, message: str) -> str:
        cause = run.failure_message(self.limits)
        if self.interacts and run.stopped is Stop.WALL:
            cause = "it is asleep or blocked, and not waiting for the solver"
        elif self.protocol is Protocol.TESTLIB and run.exit_code == TESTLIB_POINTS:
            remedy = "Give --objective to rank by them, or state [subtasks] in problem.toml."
            cause = f"it gave points, but the problem has no scores: {cause}\n{remedy}"
        elif self._lacks_arguments(run):
            cause += "\noj gives an interactor no arguments; --protocol testlib gives it three."
        elif self.protocol is not Protocol.OJ and re.search(rb"(?m)^AssertionError", run.stderr):
            cause += "\nIf it rejects an output by a failing assert, as for oj, give --protocol oj."
        elif not run.stderr and message:
            cause += f"\n{message}"
        return cause

    def _folder(self, runner: Runner) -> Path:
        return runner.folder / ("interacting" if self.interacts else "checking")

    def _call(
        self, case: Case, output: Blob, solver: Program, folder: Path, is_later_pass: bool
    ) -> Call:
        """Lay out its files, and say how to start it."""
        if not is_later_pass:  # it may keep its state there
            remove_tree(folder)
            (folder / "feedback").mkdir(parents=True)
        contents = {"input": case.input, "output": output, "answer": case.answer or b""}
        names, feedback = PROTOCOLS[self.protocol].arguments, f"{folder}/feedback/"
        files = {name: _as_file(contents[name], folder / name) for name in contents.keys() & names}
        arguments = [str(files.get(name, feedback)) for name in names]
        arguments += case.settings.check_flags if self.protocol is Protocol.KATTIS else ()
        if self.protocol is Protocol.TESTLIB and not self.interacts:
            arguments += case.settings.testlib_flags
        if not self.sees_submission:
            return Call(self.program, self.limits, arguments)
        # Its own files are copied last, so that no submission can replace one.
        program = self.program._replace(files=solver.submitted)
        return Call(program, self.limits, arguments, self.program.files)

    def _is_partial(self, run: Run | PersistentRun) -> bool:
        return self.protocol is Protocol.TESTLIB and run.stderr.startswith(TESTLIB_PARTIAL)

    def _lacks_arguments(self, run: Run) -> bool:
        gets_none = self.interacts and self.protocol is Protocol.OJ
        return gets_none and bool(_WANTS_ARGUMENTS.search(run.stderr))

    def _has_rejected(self, run: Run) -> bool:
        if run.exit_code not in PROTOCOLS[self.protocol].rejects:
            return False
        if self.protocol is Protocol.OJ:
            is_not_started = run.exit_code in (126, 127) and _NOT_STARTED.search(run.stderr)
            return not (is_not_started or self._lacks_arguments(run))
        # An uncaught exception exits with 1 or 2, which testlib would read as a rejection.
        crash = self.program.crash.encode() if self.protocol is Protocol.TESTLIB else b""
        return not (crash and re.search(crash, run.stderr, re.MULTILINE))


Check = Comparison | Checker


def checkers_in(check: Check | None) -> list[Checker]:
    return [check, *checkers_in(check.then)] if isinstance(check, Checker) else []


def _as_file(content: Blob, path: Path) -> Path:
    return write_chunks(path, [content]) if isinstance(content, bytes) else content.absolute()


def _message(run: Run, folder: Path, sought: tuple[str, ...]) -> str:
    feedback = (folder / "feedback" / f"{name}message.txt" for name in ("judge", "team"))
    for source in (*filter(Path.is_file, feedback), run.stderr, run.stdout):
        whole = read_at(source, 0, _MAX_SEARCHED_BYTES if sought else _MESSAGE_BYTES).strip()
        if start := without_broken_end(whole[:_MESSAGE_BYTES]).decode(errors="backslashreplace"):
            later = [text for text in sought if text not in start and text.encode() in whole]
            return "\n... ".join([start, *later])
    return ""

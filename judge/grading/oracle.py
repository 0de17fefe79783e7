"""The test oracle: judge generated inputs, which have no stored answer."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from judge.checking.answers import has_free_part
from judge.checking.checker import Check, Checker
from judge.checking.rules import compare_answers
from judge.grading.differential import compare_outputs
from judge.grading.hints import file_hint, misdirected_output
from judge.grading.task import Capture, Task, grade
from judge.model.checking import Comparison
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Case, CaseSettings, Solver
from judge.model.results import CaseResult, Setup
from judge.model.search import Dropped, SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.program import Call, Program, Run
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.storage.text import first_lines

GENERATED = "a generated input"  # the name of its case


class BuiltSolver(NamedTuple):
    """A solver that is ready to run."""

    solver: Solver
    program: Program
    setup: Setup


class Reference(NamedTuple):
    name: str
    program: Program
    limits: Limits
    interactor: Checker | None = None  # if so, the file that it writes stands for the output

    @property
    def programs(self) -> list[Program]:
        return [runner.program for runner in (self, self.interactor) if runner]

    def run(self, case: Case, runner: Runner) -> Run:
        if self.interactor:
            return self._interact(self.interactor, case, runner)
        arguments, files = case.settings.arguments, case.settings.files
        run = runner.run(self.program, self.limits, case.input, arguments, files)
        has_ended_well = run.succeeded and run.stdout_bytes <= self.limits.output_bytes
        if not has_ended_well:
            cause = run.failure_message(self.limits) + file_hint(run, self.program)
        elif not (cause := misdirected_output(run, self.program)):
            return run
        error = BrokenProblem(f"the reference {self.name} failed on {case.name}: {cause}")
        error.is_limit = run.stopped is not None or b"RecursionError" in run.stderr
        raise error

    def _interact(self, interactor: Checker, case: Case, runner: Runner) -> Run:
        interaction = interactor.run_interactive(case, Call(self.program, self.limits), runner)
        own = interaction.solver
        if own.succeeded and interactor.has_accepted(interaction.interactor):
            return own._replace(stdout=read_all(interactor.written_output(runner)))
        ended = interaction.interactor.failure_message(interactor.limits)
        cause = f"{own.ending(self.limits)}; the interactor: {ended}"
        raise BrokenProblem(f"the reference {self.name} failed on {case.name}: {cause}")


class Trial(NamedTuple):
    """One solver on one input."""

    input: bytes
    answer: bytes | None
    result: CaseResult
    reference_cost: tuple[float, int] = (0.0, 0)  # CPU seconds and KiB

    @property
    def is_failure(self) -> bool:
        return self.result.verdict.is_failure or self.result.disputed

    @property
    def output(self) -> bytes:
        return read_all(self.result.full_output or b"")


class SelfCheck(Protocol):
    """See self_checks/."""

    kind: SelfCheckKind

    def trial(self, solver: BuiltSolver, text: bytes, runner: Runner) -> Trial: ...


class Oracle(NamedTuple):
    """Its methods raise BrokenProblem if the reference or the checker fails."""

    check: Check
    reference: Reference | None
    voters: tuple[BuiltSolver, ...] = ()  # for differential testing, with no reference or checker
    settings: CaseSettings = CaseSettings()
    self_check: SelfCheck | None = None  # in place of a reference

    @property
    def checks_answers(self) -> bool:
        return bool(self.reference or self.voters) or not isinstance(self.check, Comparison)

    @property
    def compares_outputs(self) -> bool:
        return self.checks_answers and isinstance(self.check, Comparison)

    @property
    def runs_on_stdin_alone(self) -> bool:
        """Whether a solver needs nothing but its input: no interactor, argument or file."""
        is_driven = isinstance(self.check, Checker) and self.check.drives
        return not (is_driven or self.settings.arguments or self.settings.files)

    @property
    def programs(self) -> list[Program]:
        """Those that its decisions depend on, apart from checkers."""
        return [decider.program for decider in (self.reference, *self.voters) if decider]

    def case(self, text: bytes, runner: Runner) -> Case:
        case = Case(GENERATED, text, settings=self.settings)
        if self.reference is None:
            return case
        try:
            run = self.reference.run(case, runner)
        except BrokenProblem as error:
            raise _with_input(str(error), text, is_limit=error.is_limit) from None
        cost = run.cpu_seconds, run.memory_kib
        return case._replace(answer=read_all(run.stdout), reference_cost=cost)

    def has_free_part(self, text: bytes, answer: bytes | None) -> bool:
        """Whether a right solver might get DIFF on such a case."""
        how = self.check
        if not (isinstance(how, Comparison) and how.allows_several):
            return False
        return answer is None or has_free_part(text, answer, how)

    def require_same_answer(self, case: Case, earlier_answer: bytes | None) -> None:
        if (
            self.reference
            and isinstance(self.check, Comparison)
            and compare_answers(
                case, case.answer or b"", earlier_answer or b"", self.check.lenient()
            )
        ):
            message = f"the reference {self.reference.name} is nondeterministic"
            raise _with_input(message, read_all(case.input))

    def trial(self, solver: BuiltSolver, text: bytes, runner: Runner) -> Trial:
        return self.trials([solver], self.case(text, runner), runner)[0]

    def trials(self, solvers: Sequence[BuiltSolver], case: Case, runner: Runner) -> list[Trial]:
        text = read_all(case.input)
        if self.self_check:
            return [self.self_check.trial(built, text, runner) for built in solvers]
        tasks = {
            built.solver: Task(built.program, built.setup.limits, case, self.check, Capture(), True)
            for built in (*self.voters, *solvers)
        }
        results = {solver: grade(task, runner) for solver, task in tasks.items()}
        for result in results.values():
            if result.verdict is Verdict.JE:
                raise _with_input(result.detail, text)
        answer = None if case.answer is None else read_all(case.answer)
        trials = {
            solver: Trial(text, answer, result, case.reference_cost)
            for solver, result in results.items()
        }
        if self.voters and isinstance(self.check, Comparison):
            for solver, result, other in compare_outputs(results, case, self.check):
                trials[solver] = Trial(text, read_all(other), result)
        return [trials[built.solver] for built in solvers]


def _with_input(message: str, text: bytes, *, is_limit: bool = False) -> BrokenProblem:
    error = BrokenProblem(f"{message}\nThe input begins:\n{first_lines(text)}")
    error.input, error.cause, error.is_limit = text, message, is_limit
    return error


def as_dropped(error: BrokenProblem) -> Dropped:
    """For the error of an oracle, on an input that is then left out."""
    return Dropped(1, error.input or b"", error.cause or str(error), not error.is_limit)

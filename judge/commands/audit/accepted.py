"""The accepted solvers: one answers new inputs, and the others must agree with it."""

from collections.abc import Sequence
from enum import IntEnum

from judge.checking.checker import Checker
from judge.commands.audit.result import Gap, GapKind
from judge.grading.oracle import BuiltSolver, Oracle, Reference, Trial
from judge.grading.task import Task, grade
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

SMALL_BYTES = 10_000  # of a case


class Support(IntEnum):
    """For an input's answer."""

    DISPUTED = 0
    ONE_SOLVER = 1  # the reference did not finish, and there is no second solver
    CONFIRMED = 2


class AcceptedSolvers:
    """Safe to share between threads."""

    def __init__(
        self, solvers: Sequence[BuiltSolver], own: Oracle, *, independent: int, may_be_illegal: bool
    ) -> None:
        """The first solver answers. `own` is the problem's oracle, with its reference if any.
        `independent` counts the solvers that are not copies of each other."""
        first = solvers[0]
        interactor = own.reference and own.reference.interactor
        answers = Reference(first.solver.name, first.program, first.setup.limits, interactor)
        has_answers = interactor or not (isinstance(own.check, Checker) and own.check.drives)
        self.solvers = solvers
        self.oracle = own._replace(reference=answers if has_answers else None, voters=())
        self.dropped = 0  # inputs
        self._reference, self._may_be_illegal = own.reference, may_be_illegal
        self._faults: dict[str, Gap] = {}
        self._support: dict[int, Support] = {}
        self._is_alone = independent < 2

    @property
    def gaps(self) -> list[Gap]:
        return list(self._faults.values())

    @property
    def stands_for_the_reference(self) -> bool:
        """Whether answers rest on one solver, since the problem has nothing else."""
        return self._is_alone and self._reference is None and self.oracle.reference is not None

    def answered(self, text: bytes, runner: Runner) -> Case:
        """Raises BrokenProblem if the input has to be dropped."""
        try:
            return self.oracle.case(text, runner)
        except BrokenProblem as error:
            if error.is_limit or self._may_be_illegal:
                self.dropped += 1
            else:
                self.record(self.solvers[0], self._trial(self.solvers[0], text, runner))
            raise

    def support_for(self, case: Case, runner: Runner) -> Support:
        """The first solver runs again too, in case its output varies."""
        if (key := hash(case.input)) not in self._support:
            self._support[key] = self._vote(case, runner)
        return self._support[key]

    def with_second(self, gap: Gap, case: Case, runner: Runner) -> Gap:
        """With another input that shows the gap, if that may become a small case."""
        text, answer = read_all(case.input), None if case.answer is None else read_all(case.answer)
        is_fit = len(text) <= SMALL_BYTES and text != gap.input and gap.is_confirmed
        is_fit = is_fit and self.support_for(case, runner) is Support.CONFIRMED
        return gap._replace(second=(text, answer)) if is_fit else gap

    def record(self, built: BuiltSolver, trial: Trial) -> None:
        """An accepted solver has failed on an input."""
        result, name = trial.result, built.solver.name
        if result.verdict is not Verdict.WA and self._may_be_illegal:
            self.dropped += 1
        elif result.verdict.is_failure:
            self._record_fault(name, trial.input, trial.answer, result)

    def _record_fault(self, name: str, text: bytes, answer: bytes | None, run: CaseResult) -> None:
        first = self.solvers[0].solver.name
        summary = f"{name} passes every case, but gets {run.verdict} on this input"
        if run.verdict is Verdict.WA and answer is not None and name != first:
            summary = f"{name} and {first} pass every case, but disagree on this input"
        gap = Gap(GapKind.ACCEPTED_SOLVER, summary, text, answer, solver=name, detail=run.detail)
        if name not in self._faults or len(text) < len(self._faults[name].input):
            self._faults[name] = gap._replace(evidence=run.evidence)

    def _trial(self, built: BuiltSolver, text: bytes, runner: Runner) -> Trial:
        return self.oracle._replace(reference=None).trial(built, text, runner)

    def _vote(self, case: Case, runner: Runner) -> Support:
        check = self.oracle.check
        text, answer = read_all(case.input), None if case.answer is None else read_all(case.answer)
        for built in self.solvers:
            result = grade(Task(built.program, built.setup.limits, case, check), runner)
            if result.verdict is not Verdict.AC:
                self.record(built, Trial(text, answer, result))
                return Support.DISPUTED
        if reference := self._reference:  # a brute force, which need not finish
            result = grade(Task(reference.program, reference.limits, case, check), runner)
            if result.verdict is Verdict.WA:
                self._record_fault(reference.name, text, answer, result)
                return Support.DISPUTED
            if result.verdict is not Verdict.AC and self._is_alone:
                return Support.ONE_SOLVER
        return Support.CONFIRMED

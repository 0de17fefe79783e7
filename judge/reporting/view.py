"""How the reports show one problem's result. A command's own view overrides what differs."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from judge.model.command import Command
from judge.model.events import Finished
from judge.model.results import Evidence, ProblemResult, SolverResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.reporting import messages
from judge.reporting.formatting import escape_control, pluralize
from judge.reporting.order import ranked

Outcome = TypeVar("Outcome")
Fields = dict[str, Any]
Conclusion = tuple[str, str]  # a line and its colour


class Totals(NamedTuple):
    """Of a whole request."""

    finished: Finished
    solvers: list[SolverResult]
    unexpected: int
    unjudged: int
    is_clean: bool  # it ran to its end, and every solver did as expected


class Finding(NamedTuple):
    """Something about the problem itself, which a JUnit report shows as a test."""

    name: str
    kind: str = ""
    lines: tuple[str, ...] = ()
    evidence: Evidence | None = None
    is_failure: bool = False
    seconds: float = 0.0


class View(Generic[Outcome]):
    """This one shows solvers on cases, as `run` does."""

    template: ClassVar[str] = "cases.html"  # in the command's folder, or among the shared ones
    terminal: ClassVar[str] = ""  # the module with its `print_result`, which alone brings rich
    csv_columns: ClassVar[tuple[str, ...]] = ()
    has_cases: ClassVar[bool] = True
    states_start_up: ClassVar[bool] = False  # it says itself how long an interpreter takes to start

    def __init__(self, result: ProblemResult) -> None:
        self.result, self.outcome = result, cast(Outcome, result.outcome)

    # Words

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        """The last lines, after those on what went wrong."""
        if totals.is_clean:
            count = pluralize(len(totals.solvers) - totals.unjudged, "solver")
            yield with_unjudged(f"{count} did as expected", totals)

    def work(self) -> str:
        """What was done, for the heading."""
        plan = self.result.plan
        work = pluralize(len(plan.case_names()), "case")
        if (scoring := plan.scoring) and scoring.objective:
            if scoring.is_heuristic:
                work += ", higher is better" if scoring.objective == "max" else ", lower is better"
            elif scoring.root.points is not None:
                work += f", {format_score(scoring.root.points)} points"
        return work

    def terms(self) -> str:
        return messages.terms(self.result, self.work())

    def notes(self, solver: SolverResult) -> Iterator[tuple[str, str]]:
        """Each in general terms, which many solvers may share, and in full."""
        return messages.notes(solver)

    def where_failed(self, solver: SolverResult) -> str:
        return f"on {solver.first_failure.name}" if solver.first_failure else "by its grader"

    def seconds_to_find(self, solver: SolverResult) -> float:
        """Its failing input, if that is not among the cases."""
        return 0.0

    def ranked(self, solvers: Sequence[SolverResult]) -> list[tuple[int | None, SolverResult]]:
        return ranked(solvers)

    def suspect_lines(self, solver: SolverResult) -> list[tuple[int, str]]:
        """Of its source, by their numbers, for its author's page."""
        return []

    # JSON

    def problem_fields(self) -> Fields:
        return {}

    def solver_fields(self, solver: SolverResult) -> Fields:
        return {}

    # CSV and JUnit

    def csv_cells(self, solver: SolverResult) -> Fields:
        return {}

    def csv_rows(self) -> list[Fields]:
        """Beside those of the solvers."""
        return []

    def findings(self) -> list[Finding]:
        return []


AnyView = View[Any]


def view_type(command: Command) -> type[AnyView]:
    return cast(type[AnyView], import_module(command.module("view")).VIEW)


def view_of(result: ProblemResult, command: Command) -> AnyView:
    """A command that ended early has only verdicts to show."""
    return View(result) if result.outcome is None else view_type(command)(result)


def views_of(finished: Finished) -> list[AnyView]:
    return [view_of(result, finished.options.command) for result in finished.results]


def with_unjudged(line: str, totals: Totals) -> Conclusion:
    if totals.unjudged:
        return f"{line}; {totals.unjudged:,} could not be judged in full.", "yellow"
    return f"{line}.", "green"


def _each_solver_once(results: Sequence[ProblemResult]) -> list[SolverResult]:
    """One that is searched in several subtasks counts by its worst result."""
    once: dict[object, SolverResult] = {}
    for result in results:
        for each in result.solvers:
            key = result.problem.folder, result.problem.name, each.solver.name, each.solver.path
            once[key] = each if key not in once or once[key].as_expected else once[key]
    return list(once.values())


def conclusion(finished: Finished) -> Iterator[Conclusion]:
    """The closing lines of a report."""
    solvers = _each_solver_once(finished.results)
    faulty = [result for result in finished.results if not result.was_judged]
    unexpected = [own for own in solvers if not own.as_expected and own.verdict is not Verdict.JE]
    differing = [solver for solver in unexpected if solver.verdict is Verdict.DIFF]
    choosing = sum(solver.may_have_another_answer for solver in differing)
    if finished.interrupted:
        yield "Interrupted; these are the results so far.", "yellow"
    elif faulty:
        names = ", ".join(escape_control(result.problem.heading) for result in faulty)
        cases = [case for result in faulty for solver in result.solvers for case in solver.cases]
        if cases and all(case.is_unchecked for case in cases):
            yield f"Could not be judged, for want of answers: {names}.", "yellow"
        else:
            yield f"Could not be judged: {names}.", "red"
    if (folder := finished.options.feedback) is not None and not finished.interrupted:
        yield f"Each student's page is in {escape_control(folder)}.", "dim"
    total = pluralize(len(solvers), "solver")
    if failing := len(unexpected) - len(differing):
        yield f"{failing:,} of {total} did not do as expected.", "red"
    examples = [solver.counterexample for solver in differing if solver.counterexample]
    if undefined := sum(example.is_undefined for example in examples):
        yield f"{undefined:,} of {total} got DIFF, for undefined behaviour.", "yellow"
    if ordered := sum(example.may_depend_on_order for example in examples):
        yield (
            f"{ordered:,} of {total} got DIFF: the tests may be meant to depend on each other.",
            "yellow",
        )
    if doubtful := len(differing) - choosing - undefined - ordered:
        yield f"{doubtful:,} of {total} got DIFF: check that the input is legal.", "yellow"
    if choosing:
        yield f"{choosing:,} of {total} got DIFF: only a checker can tell.", "yellow"
    unjudged = sum(solver.verdict is Verdict.SKIP and solver.as_expected for solver in solvers)
    is_clean = not (finished.interrupted or faulty or unexpected)
    totals = Totals(finished, solvers, len(unexpected), unjudged, is_clean)
    yield from view_type(finished.options.command).conclusion(totals)

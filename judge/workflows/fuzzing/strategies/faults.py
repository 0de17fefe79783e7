"""Ask the sanitizers on which line a solver goes wrong, on its smallest failing input."""

from contextlib import suppress

from judge.build.instrumentation import Instrumentation
from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.self_checks.sanitizer import SanitizerCheck
from judge.model.errors import OutOfTime
from judge.model.search import SourceLine
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner, WorkerLost
from judge.workflows.fuzzing.reductions import Reductions
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget


def locate_fault(
    variants: Variants, reductions: Reductions, target: FuzzTarget, runner: Runner
) -> None:
    reducer = target.reducer
    if not reducer or target.solver.solver.expectation.may_fail:
        return
    with suppress(OutOfTime), runner.until(reductions.end):
        runner.check_time()
        if found := fault_of(target.solver, reducer.best, reductions.oracle, variants, runner):
            reducer.annotate(*found)


def fault_of(
    solver: BuiltSolver, failure: Trial, oracle: Oracle, variants: Variants, runner: Runner
) -> tuple[str, SourceLine | None] | None:
    """The failure's detail with the sanitizers' report, and the line that they name."""
    how, result = Instrumentation.SANITIZERS, failure.result
    if result.verdict.is_limit or not oracle.runs_on_stdin_alone:
        return None
    with suppress(WorkerLost):
        if variants.is_pending(solver.program, how):
            variants.build(solver.program, how, runner)
        sanitized = variants.get(solver.program, how)
        report = sanitized and SanitizerCheck(oracle, sanitized).report(
            solver, failure.input, runner
        )
        if report and (report.is_undefined or (result.verdict is Verdict.RE and report.lines)):
            is_the_finding = result.detail.startswith(report.text.partition("\n")[0])
            detail = report.text if is_the_finding else f"{result.detail}\n{report.text}"
            return detail, next(iter(report.lines), None)
    return None

"""Ask the sanitizers on which line a solver goes wrong, on its smallest failing input."""

from contextlib import suppress

from judge.build.instrumentation import Instrumentation
from judge.commands.fuzz.reductions import Reductions
from judge.commands.fuzz.strategies.variants import Variants
from judge.commands.fuzz.target import FuzzTarget
from judge.grading.self_checks.sanitizer import SanitizerCheck
from judge.model.errors import OutOfTime
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner, WorkerLost


def locate_fault(
    variants: Variants, reductions: Reductions, target: FuzzTarget, runner: Runner
) -> None:
    reducer, solver, how = target.reducer, target.solver, Instrumentation.SANITIZERS
    if not reducer or solver.solver.expectation.may_fail or reducer.best.result.verdict.is_limit:
        return
    if not reductions.oracle.runs_on_stdin_alone:
        return
    with suppress(OutOfTime, WorkerLost), runner.until(reductions.end):
        runner.check_time()
        if variants.is_pending(solver.program, how):
            variants.build(solver.program, how, runner)
        sanitized, result = variants.get(solver.program, how), reducer.best.result
        check = sanitized and SanitizerCheck(reductions.oracle, sanitized)
        report = check and check.report(solver, reducer.best.input, runner)
        if report and (report.is_undefined or (result.verdict is Verdict.RE and report.lines)):
            is_the_finding = result.detail.startswith(report.text.partition("\n")[0])
            detail = report.text if is_the_finding else f"{result.detail}\n{report.text}"
            reducer.annotate(detail, next(iter(report.lines), None))

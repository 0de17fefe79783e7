"""Run one program on one case and give the verdict."""

import re
from typing import NamedTuple

from judge.checking.checker import Checker
from judge.checking.compare import compare
from judge.checking.excerpt import excerpt
from judge.checking.rejection import Rejection
from judge.execution.program import Program, Run, Stop
from judge.execution.runner import Runner, WorkerLost
from judge.model.errors import BrokenProblem
from judge.model.limits import MB, Limits
from judge.model.problem import Blob, Case, Comparison
from judge.model.results import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.storage.blobs import chunks, read_all, read_at, size_of
from judge.storage.files import new_folder, write_chunks

_FLOOD_BYTES = 128 * 1024
# The line of a crash report that says the most, if it is not the last one.
_TELLING_LINE = re.compile(
    r"^SUMMARY: .*|runtime error: .*|^Exception in thread .*|^panic: .*|^fatal error: .*"
    r"|panicked at .*\n.*|^\w*Error\b.*(?=\n +at )",
    re.MULTILINE,
)


class Task(NamedTuple):
    """A unit of work: plain data that can be sent anywhere."""

    program: Program
    limits: Limits
    case: Case
    check: Comparison | Checker
    keeps_output: bool = False  # in memory, unless it is accepted


def fingerprint_of(check: Comparison | Checker) -> object:
    return (check.program.fingerprint, check.protocol) if isinstance(check, Checker) else check


def grade(task: Task, runner: Runner) -> CaseResult:
    """A limit outranks RE, and RE outranks WA."""
    case = task.case
    try:
        run = runner.run(task.program, task.limits, case.input)
    except WorkerLost as error:
        return CaseResult(case.name, Verdict.JE, f"{case.name}: {error}")
    rejection = None
    if failure := _limit_broken(run, task) or _crash(run, task):
        verdict, detail = failure
    elif case.answer is None and isinstance(task.check, Comparison):
        verdict, detail = Verdict.SKIP, "no answer to check it against"
    else:
        try:
            rejection = _check(task, run, runner)
            verdict, detail = (Verdict.WA, rejection.reason) if rejection else (Verdict.AC, "")
        except (BrokenProblem, WorkerLost) as error:
            verdict, detail = Verdict.JE, str(error)
    return CaseResult(
        name=case.name,
        verdict=verdict,
        detail=detail,
        cpu_ms=run.cpu_seconds * 1000,
        wall_ms=run.wall_seconds * 1000,
        memory_kib=run.memory_kib,
        evidence=evidence_of(case, run.stdout, run.stderr, rejection)
        if verdict.is_failure
        else None,
        output=_kept_output(run, verdict, task, runner),
    )


def _kept_output(run: Run, verdict: Verdict, task: Task, runner: Runner) -> Blob | None:
    if task.keeps_output and verdict is not Verdict.AC:
        is_whole = verdict in (Verdict.WA, Verdict.SKIP)
        return read_all(run.stdout) if is_whole else read_at(run.stdout, 0, _FLOOD_BYTES)
    if verdict is Verdict.SKIP:  # for comparing with the other solvers' later
        return write_chunks(new_folder(runner.folder) / "output", chunks(run.stdout))
    return None


def _limit_broken(run: Run, task: Task) -> tuple[Verdict, str] | None:
    limits = task.limits
    for stream, size in (("stdout", run.stdout_bytes), ("stderr", run.stderr_bytes)):
        if size > limits.output_bytes:
            return Verdict.OLE, f"over {limits.output_mb:g} MB on {stream}"
    if run.stopped is Stop.MEMORY or run.memory_kib > limits.memory_kib:
        return Verdict.MLE, f"over {limits.memory_mb:g} MB of memory"
    if run.stopped and (flood := _flood(run, task.case)):
        return Verdict.OLE, flood
    if run.stopped:
        return Verdict.TLE, run.ending(limits)
    if run.cpu_seconds > limits.seconds:
        return Verdict.TLE, f"over {limits.seconds:g} s of CPU time"
    pattern = task.program.out_of_memory.encode()
    if run.exit_code and pattern and re.search(pattern, run.stderr, re.MULTILINE):
        return Verdict.MLE, f"it asked for more memory than it could get ({run.ending(limits)})"
    return None


def _flood(run: Run, case: Case) -> str | None:
    """Printing short lines without end can use up the time before it fills the output limit."""
    if not run.was_printing:
        return None
    if case.answer is not None and run.stdout_bytes > 2 * size_of(case.answer) + _FLOOD_BYTES:
        stream, size = "stdout", run.stdout_bytes
    elif run.stderr_bytes > _FLOOD_BYTES:
        stream, size = "stderr", run.stderr_bytes
    else:
        return None
    return f"still printing to {stream} at the time limit, {size / MB:.1f} MB by then"


def _crash(run: Run, task: Task) -> tuple[Verdict, str] | None:
    if run.exit_code == 0:
        return None
    report = run.stderr.decode(errors="backslashreplace").strip()
    found = _TELLING_LINE.search(report)
    said = " ".join(found[0].split()) if found else report.rpartition("\n")[2]
    return Verdict.RE, run.ending(task.limits) + (f": {said[:200]}" if said else "")


def _check(task: Task, run: Run, runner: Runner) -> Rejection | None:
    if isinstance(task.check, Checker):
        return task.check.check(task.case, run.stdout, runner)
    assert task.case.answer is not None
    return compare(task.case.answer, run.stdout, task.check)


def evidence_of(case: Case, output: Blob, stderr: bytes, rejection: Rejection | None) -> Evidence:
    where = rejection or Rejection("")
    return Evidence(
        input=excerpt(case.input),
        input_file=case.origin,
        expected=None if case.answer is None else excerpt(case.answer, where.answer_offset),
        actual=excerpt(output, where.output_offset),
        stderr=stderr,
    )

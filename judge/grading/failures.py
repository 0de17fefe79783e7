"""The ways in which a run fails whatever it printed: by breaking a limit, or by crashing."""

import re

from judge.grading.hints import file_hint
from judge.model.limits import MB, Limits
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.runtime.program import Program, Run, Stop
from judge.storage.blobs import size_of
from judge.storage.files import display_path

FLOOD_BYTES = 128 * 1024
# The line of a crash report that says the most, if it is not the last one.
_SUMMARY_LINE = re.compile(
    r"^SUMMARY: .*|runtime error: .*|^Exception in thread .*|^panic: .*|^fatal error: .*"
    r"|panicked at .*\n.*|^\w*Error\b.*(?=\n +at )",
    re.MULTILINE,
)

Failure = tuple[Verdict, str]


def failure_of(run: Run, program: Program, limits: Limits, case: Case) -> Failure | None:
    return _limit_broken(run, program, limits, case) or _crash(run, program, limits, case)


def _limit_broken(run: Run, program: Program, limits: Limits, case: Case) -> Failure | None:
    counted = run.stdout_bytes + run.stderr_bytes * limits.counts_stderr
    for stream, size, max_bytes in (
        (program.named_files.output or "stdout", run.stdout_bytes, limits.output_bytes),
        ("stderr", run.stderr_bytes, limits.stderr_bytes),
        ("stdout and stderr", counted, limits.output_bytes),
    ):
        if size > max_bytes:
            return Verdict.OLE, f"over {max_bytes / MB:g} MB on {stream}"
    if run.stopped is Stop.MEMORY or run.memory_kib > limits.memory_kib:
        return Verdict.MLE, f"over {limits.memory_mb:g} MB of memory"
    if run.stopped and (flood := _flood(run, case)):
        return Verdict.OLE, flood
    if run.stopped:
        return Verdict.TLE, run.ending(limits)
    if run.cpu_seconds > limits.seconds:
        return Verdict.TLE, f"over {limits.seconds:g} s of CPU time"
    pattern = program.out_of_memory.encode()
    if run.exit_code and pattern and re.search(pattern, run.stderr, re.MULTILINE):
        return Verdict.MLE, f"it asked for more memory than it could get ({run.ending(limits)})"
    return None


def _flood(run: Run, case: Case) -> str | None:
    """Printing short lines without end can use up the time before it fills the output limit."""
    if not run.was_printing:
        return None
    if case.answer is not None and run.stdout_bytes > 2 * size_of(case.answer) + FLOOD_BYTES:
        stream, size = "stdout", run.stdout_bytes
    elif run.stderr_bytes > FLOOD_BYTES:
        stream, size = "stderr", run.stderr_bytes
    else:
        return None
    return f"still printing to {stream} at the time limit, {size / MB:.1f} MB by then"


def _crash(run: Run, program: Program, limits: Limits, case: Case) -> Failure | None:
    if run.exit_code == 0:
        return None
    report = run.stderr.decode(errors="backslashreplace").strip()
    if run.exit_code == program.misfit_status:
        name, cause = case.origin and display_path(case.origin), report.rpartition("\n")[2]
        return Verdict.JE, f"{name or case.name} does not fit the function: {cause[:300]}"
    found = _SUMMARY_LINE.search(report)
    said = " ".join(found[0].split()) if found else report.rpartition("\n")[2]
    return Verdict.RE, run.ending(limits) + (f": {said[:200]}" if said else "") + file_hint(
        run, program
    )

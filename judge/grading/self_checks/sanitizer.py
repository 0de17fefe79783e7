"""Undefined behaviour, as a build with ASan, UBSan and the library's assertions reports it."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.build.builder import SANITIZER_ALLOWANCE
from judge.build.sources import text_of
from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.self_checks.base import Outputs, SelfCheck, outputs_of
from judge.grading.task import evidence_of
from judge.model.problem import Case
from judge.model.search import SelfCheckKind, SourceLine
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.files import display_path

_UBSAN = re.compile(r"^(?P<place>.+?:\d{1,9})(?::\d+)?: runtime error: (?P<what>.*)", re.MULTILINE)
_ASAN = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?(?P<what>[\w-]+)")
_ASSERTION = re.compile(r"/c\+\+/.*?(?P<type>std::\w+).*Assertion '(?P<test>.*)' failed")
_FRAME = re.compile(r"^ +#\d+ 0x\w+ in .* (?P<file>/[^:]+):(?P<line>\d{1,9})", re.MULTILINE)
_SYSTEM_FILE = re.compile(
    r"/(usr|Library|Applications)/|.*/(c\+\+|libsanitizer|compiler-rt)/|.*/judge_function\.h"
)
_ASAN_WORDS = {
    "heap-buffer-overflow": "an index is out of range, on the heap",
    "stack-buffer-overflow": "an index is out of range, in a local array",
    "dynamic-stack-buffer-overflow": "an index is out of range, in a local array",
    "stack-buffer-underflow": "an index is out of range, in a local array",
    "global-buffer-overflow": "an index is out of range, in a global array",
    "container-overflow": "an index is past the size of a vector",
    "SEGV": "an index is far out of range, or a pointer is invalid",
    "heap-use-after-free": "memory is used after it was freed",
}
# These are no undefined behaviour, or come from the memory that the sanitizers themselves take.
_CRASHES = {"stack-overflow": "the stack overflows", "ABRT": "it aborts"} | dict.fromkeys(
    ("allocator", "requested", "out", "failed", "calloc"), "it asks for too much memory"
)
_MAX_UNEXPLAINED, _MAX_LINES = 3, 4


class SanitizerReport(NamedTuple):
    message: str
    lines: tuple[SourceLine, ...]  # of the user's code: the faulty one, and then its callers
    is_undefined: bool = True  # else it only says where the program crashed

    @property
    def text(self) -> str:
        places = (f"{line.file}:{line.number}: {line.text}".rstrip() for line in self.lines)
        head = "undefined behaviour: " * self.is_undefined + self.message
        return "\n".join(
            [head, *(f"  {'from' if at else 'at'} {s}" for at, s in enumerate(places))]
        )


class SanitizersFail(Exception):
    """The build does not run here."""


class SanitizerCheck(SelfCheck):
    kind, may_give_wa = SelfCheckKind.SANITIZER, False

    def __init__(self, oracle: Oracle, sanitized: Program) -> None:
        super().__init__(oracle)
        self._sanitized = sanitized
        self._quick = without_lines(sanitized)
        self._has_worked, self._unexplained = False, 0

    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        limits = SANITIZER_ALLOWANCE.apply(solver.setup.limits)
        for text, output in zip(
            texts, outputs_of(self._quick, limits, texts, runner), strict=False
        ):
            self._has_worked |= output is not None
            if output is None:
                yield text

    def report(self, solver: BuiltSolver, text: bytes, runner: Runner) -> SanitizerReport | None:
        """With the user's lines, also for a crash that is no undefined behaviour."""
        program = _with_options(self._sanitized, "handle_abort=1")
        run = runner.run(program, SANITIZER_ALLOWANCE.apply(solver.setup.limits), text)
        return read_report(run.stderr, solver.solver.path) if run.exit_code else None

    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> Trial | None:
        run = runner.run(
            self._quick, limits := SANITIZER_ALLOWANCE.apply(solver.setup.limits), trial.input
        )
        report = read_report(run.stderr, solver.solver.path) if run.exit_code else None
        if report and report.is_undefined:
            evidence = evidence_of(Case("", trial.input), trial.output, b"", None)
            result = trial.result._replace(verdict=Verdict.DIFF, detail=report.text)
            return trial._replace(result=result._replace(evidence=evidence))
        self._unexplained += bool(run.exit_code and not run.stopped and not self._has_worked)
        if self._unexplained == _MAX_UNEXPLAINED:
            self._unexplained += 1
            raise SanitizersFail(run.failure_message(limits))
        return None


def read_report(stderr: bytes, source: Path) -> SanitizerReport | None:
    text, is_undefined = stderr.decode(errors="replace"), True
    places: list[tuple[str, str]] = []
    if found := _UBSAN.search(text):
        message = re.sub(r" (address )?0x\w+", "", found["what"])
        places.append(found["place"].rpartition(":")[::2])
    elif found := _ASSERTION.search(text):
        message = f"a {found['type']} is misused: it needs {found['test'].replace('__', '')}"
    elif found := _ASAN.search(text):
        is_undefined = found["what"] not in _CRASHES
        message = (_ASAN_WORDS | _CRASHES).get(found["what"], found["what"])
    else:
        return None
    first_stack = text[found.end() :].partition("    #0 ")[2].partition("\n\n")[0]
    places += _FRAME.findall(f"    #0 {first_stack}")
    lines = (
        _source_line(Path(file), int(number), source)
        for file, number in dict.fromkeys(places)
        if os.path.basename(file) == source.name or not _SYSTEM_FILE.match(file)
    )
    return SanitizerReport(message, tuple(lines)[:_MAX_LINES], is_undefined)


def _source_line(file: Path, number: int, source: Path) -> SourceLine:
    """A solver could print a report that names any file, so only its own source is quoted."""
    lines = text_of(source).split("\n")[number - 1 : number] if file == source else []
    return SourceLine(display_path(file), number, "".join(lines).strip()[:200])


def without_lines(sanitized: Program) -> Program:
    """Finding the lines for a report takes far longer than a run."""
    return _with_options(sanitized, "symbolize=0")


def _with_options(program: Program, options: str) -> Program:
    environment = tuple(
        (name, f"{value}:{options}" if name in ("ASAN_OPTIONS", "UBSAN_OPTIONS") else value)
        for name, value in program.environment
    )
    return program._replace(environment=environment)

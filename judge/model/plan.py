"""What is to be done for one problem: its own settings, with a request's options applied."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.checking import Checking
from judge.model.functions import Function
from judge.model.limits import Allowance, Limits, Overrides
from judge.model.problem import Blob, Bundle, Groups, Problem, Solver, cases_in
from judge.model.scoring import Scoring, Subtask


class Plan(NamedTuple):
    problem: Problem
    solvers: tuple[Solver, ...] = ()
    groups: Groups = ()
    has_all_cases: bool = True  # `groups` are just the problem's own
    limits: Limits = Limits()  # the problem's, stated or inferred
    overrides: Overrides = Overrides()
    checking: Checking = Checking()
    scoring: Scoring | None = None
    subtask: Subtask | None = None  # to which a search keeps
    reference: Path | None = None
    generator: Path | None = None  # in place of those in inputs.py
    generator_arguments: tuple[str, ...] = ("{seed}",)
    spec: Path | None = None
    statement: Blob | None = None
    statement_cases: tuple[str, ...] = ()  # the names of the samples that only it has
    validator: Path | None = None  # a program, in place of the problem's validators
    bundles: Mapping[Path, Bundle] = {}
    programs: Mapping[Path, Bundle] = {}  # the solvers of several files, even if built in place
    named_files: NamedFiles = NamedFiles()
    function: Function = Function()
    flags: tuple[str, ...] = ()  # for compilers
    flagged_languages: tuple[str, ...] = ()
    languages: Mapping[Path, str] = {}  # of the solvers for which one was asked
    cases_path: Path | None = None  # the folder or file that the cases were read from
    seconds: float = 0.0  # the budget for fuzzing or timing

    @property
    def helpers(self) -> list[Path]:
        programs = self.reference, self.generator, self.validator, *self.checking.programs
        return [path for path in programs if path]

    @property
    def narrowing_subtasks(self) -> list[Subtask]:
        return [self.subtask] if self.subtask and self.subtask.rules else []

    @property
    def generator_takes_size(self) -> bool:
        return any("{size}" in word for word in self.generator_arguments)

    def case_names(self) -> list[str]:
        return [case.name for case in cases_in(self.groups)]

    def differential_cases(self) -> list[str]:
        """The cases on which outputs can only be compared with each other."""
        if self.reference or self.checking.programs:
            return []
        return [case.name for case in cases_in(self.groups) if case.answer is None]

    def limits_for(self, language: str, build_allowance: Allowance) -> Limits:
        allowed = self.problem.allowances.get(language, Allowance()).apply(self.limits)
        return self.overrides.apply(build_allowance.apply(allowed))

    @property
    def helper_limits(self) -> Limits:
        """Generous limits for the reference, the checker and inputs.py, on one case."""
        asked = self.overrides.apply(self.limits)
        return Limits(
            self.problem.helper_seconds or max(10.0, 5 * self.limits.seconds, 2 * asked.seconds),
            max(self.problem.helper_memory_mb, 2 * asked.memory_mb),
            max(256.0, asked.output_mb),
        )


class Diagnostics:
    """Warnings and notes, collected while a problem is read and judged, for its result."""

    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}  # an ordered set, since a step may run twice
        self.notes: list[str] = []

    def warn(self, *warnings: str) -> None:
        self.warnings |= dict.fromkeys(warnings)

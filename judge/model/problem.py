"""A problem, its cases and its solvers, whichever layout they were read from."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from judge.model.expectation import Expectation
from judge.model.limits import Allowance, Limits, Overrides

Blob = bytes | Path  # content that is at hand, or a file of any size that holds it


class Mode(StrEnum):
    TOKENS = "tokens"
    LINES = "lines"
    EXACT = "exact"
    KATTIS = "kattis"  # a package's default validator, which each case's flags steer


class Protocol(StrEnum):
    TESTLIB = "testlib"
    KATTIS = "kattis"
    OJ = "oj"


class Comparison(NamedTuple):
    mode: Mode = Mode.TOKENS
    tolerance: float | None = None


class CaseSettings(NamedTuple):
    """What a Kattis package says of one case."""

    check_flags: tuple[str, ...] = ()  # for the default validator, or a checker of that protocol
    validator_flags: tuple[tuple[str, ...], ...] = ()  # for each of the input validators
    arguments: tuple[str, ...] = ()  # for the solver
    files: Path | None = None  # a folder whose content the solver finds in its working folder
    is_verbatim: bool = False  # its whitespace counts, so its files are not cleaned


class Case(NamedTuple):
    name: str  # such as "sample/1"
    input: Blob
    answer: Blob | None = None
    origin: Path | None = None  # the user's own input file; a generated case has none
    settings: CaseSettings = CaseSettings()


def group_of(case_name: str) -> str:
    group, slash, _ = case_name.partition("/")
    return group if slash else ""


class GeneratedGroup(NamedTuple):
    name: str
    size: int
    function: str = "generate"
    seed: int = 0

    def case_names(self) -> list[str]:
        return [f"{self.name}/{number}" for number in range(1, self.size + 1)]


class Multitest(NamedTuple):
    """An input is a count T on a line of its own, and then T tests."""

    lines_per_test: int = 1
    max_tests: int | None = None


class Solver(NamedTuple):
    name: str
    path: Path
    expectation: Expectation = Expectation()


class Bundle(NamedTuple):
    """A program's files, to be built in a folder that holds nothing else."""

    files: tuple[tuple[str, Path], ...]  # each with its name in that folder
    language: str  # the id of its row, or a name for a language that has none
    sources: tuple[str, ...]  # the files in that language; the one to start from is first
    constants: tuple[tuple[str, str], ...] = ()  # what stands for each {{name}} in them


class TimeRule(NamedTuple):
    """How a Kattis package's time limit relates to the times of its submissions."""

    is_stated: bool
    lower_bound_submissions: tuple[
        Solver, ...
    ]  # those that bound it from below, whether or not they are judged
    factor: float  # the limit is at least this many times their slowest run
    resolution: float
    margin: float  # one that must time out also does at this many times the limit


class Problem(NamedTuple):
    name: str
    folder: Path | None = None  # its folder under cases/, if it is a workspace's
    package: Path | None = None  # its folder, if it is a Kattis package
    solvers: tuple[Solver, ...] = ()
    cases: tuple[Case, ...] = ()
    generated: tuple[GeneratedGroup, ...] = ()
    limits: Limits = Limits()
    time_rule: TimeRule | None = None
    allowances: Mapping[str, Allowance] = {}  # by language
    overrides: Overrides = Overrides()
    helper_seconds: float | None = None
    helper_memory_mb: float = 2048.0
    comparison: Comparison = Comparison()
    checkers: tuple[Path, ...] = ()  # all must accept
    interactor: Path | None = None
    protocol: Protocol = Protocol.TESTLIB
    reference: Path | None = None
    inputs: Path | None = None  # its inputs.py
    multitest: Multitest | None = None
    generator: Path | None = None  # a program, in place of what inputs.py has
    validator: Path | None = None  # likewise
    input_validators: tuple[Path, ...] = ()  # a package's, which its cases must pass
    settings: CaseSettings = CaseSettings()  # for inputs that are made on the spot
    bundles: Mapping[Path, Bundle] = {}  # for each of its programs that is no plain file
    selected: frozenset[str] | None = None  # the cases to run, if not all of them
    has_all_cases: bool = True  # False if the cases are not the ones that the problem declares
    warnings: tuple[str, ...] = ()
    unsupported_reason: str = ""  # why it cannot be judged at all
    notes: tuple[str, ...] = ()

    def case_names(self) -> list[str]:
        names = [case.name for case in self.cases]
        names += [name for group in self.generated for name in group.case_names()]
        return [name for name in names if self.is_selected(name)]

    def is_selected(self, case_name: str) -> bool:
        return self.selected is None or case_name in self.selected

    def limits_for(self, language: str, build_allowance: Allowance) -> Limits:
        allowed = self.allowances.get(language, Allowance()).apply(self.limits)
        return self.overrides.apply(build_allowance.apply(allowed))

    @property
    def helper_limits(self) -> Limits:
        """Roomy limits for the reference, the checker and inputs.py, on one case."""
        asked = self.overrides.apply(self.limits)
        return Limits(
            self.helper_seconds or max(10.0, 5 * self.limits.seconds, 2 * asked.seconds),
            max(self.helper_memory_mb, 2 * asked.memory_mb),
            max(256.0, asked.output_mb),
        )

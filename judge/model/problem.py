"""A problem as its folder describes it, in whichever format."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.checking import Checking
from judge.model.functions import Function
from judge.model.limits import Allowance, Limits, Overrides
from judge.model.scoring import PointsRule, Scoring, Subtask
from judge.model.verdict import Expectation, ScoreRange

Blob = bytes | Path  # content in memory, or a file of any size that holds it


class CaseSettings(NamedTuple):
    """What a package or a problem.toml says of one case."""

    check_flags: tuple[str, ...] = ()  # for the default validator, or a checker of that protocol
    validator_flags: tuple[tuple[str, ...], ...] = ()  # for each of the input validators
    arguments: tuple[str, ...] = ()  # for the solver
    files: Path | None = None  # a folder whose content the solver finds in its working folder
    is_verbatim: bool = False  # its whitespace counts, so its files are not cleaned
    keeps_answer: bool = False  # that file alone is not cleaned, as it may be in any format
    testlib_flags: tuple[str, ...] = ()  # for a checker of that protocol
    points: PointsRule | None = None  # if the problem has scores


class GeneratorCall(NamedTuple):
    """A package's command that makes an input."""

    program: Path
    arguments: tuple[str, ...]
    file: str = ""  # which it writes, in place of stdout


def is_flag(word: str) -> bool:
    """Whether a generator may take the word after it for its value, as testlib does."""
    return bool(re.fullmatch(r"--?[A-Za-z][^=]*", word))


class Case(NamedTuple):
    name: str  # its group's name comes first, as in "sample/1"
    input: Blob
    answer: Blob | None = None
    origin: Path | None = None  # the user's own input file, if there is one
    settings: CaseSettings = CaseSettings()
    reference_cost: tuple[float, int] = (0.0, 0)  # CPU seconds and KiB, if it has just run
    generator: GeneratorCall | None = None  # if its input is still to be made
    checksums: tuple[str, str] = ("", "")  # the SHA-256 that a package states of its two files


class ValidatorTest(NamedTuple):
    """An input that must be refused or, with an output, one that must get a certain verdict."""

    case: Case
    output: Path | None = None
    is_valid: bool = False


class Generation(NamedTuple):
    """How a group's inputs are made."""

    function: str | None = None  # of inputs.py; else its `generate`, or without that, input.spec
    seed: int = 0
    size: int | None = None  # of the lists, with which input.spec is used in any case
    subtasks: tuple[Subtask, ...] = ()  # that hold its cases and have rules, without their members


class Group(NamedTuple):
    name: str  # empty for cases that lie in no folder
    cases: tuple[Case, ...]
    generation: Generation | None = None  # if set, the cases' inputs are still to be made


Groups = tuple[Group, ...]


def group_of(case_name: str) -> str:
    group, slash, _ = case_name.partition("/")
    return group if slash else ""


def is_sample(case_name: str) -> bool:
    return case_name.lower().startswith(("sample", "example"))


def grouped(cases: Iterable[Case]) -> Groups:
    """The cases keep their order."""
    runs = groupby(cases, lambda case: group_of(case.name))
    return tuple(Group(name, tuple(members)) for name, members in runs)


def cases_in(groups: Iterable[Group], name: str | None = None) -> Iterator[Case]:
    """The cases of all groups, or of the one with this name."""
    return (case for group in groups if name in (None, group.name) for case in group.cases)


def stored_cases(groups: Iterable[Group]) -> Iterator[Case]:
    """Those whose inputs need not be generated."""
    cases = cases_in(group for group in groups if not group.generation)
    return (case for case in cases if not case.generator)


def matches_pattern(name: str, pattern: str) -> bool:
    """Whether it is the name, a folder above it, or a glob that matches it."""
    is_within = name.startswith(pattern.rstrip("/") + "/")
    return name == pattern or is_within or fnmatchcase(name, pattern)


def with_settings(groups: Groups, settings_of: Callable[[Case], CaseSettings]) -> Groups:
    return tuple(
        group._replace(cases=tuple(c._replace(settings=settings_of(c)) for c in group.cases))
        for group in groups
    )


def filter_cases(groups: Groups, is_kept: Callable[[str], bool]) -> Groups:
    """Keep the cases with certain names, and drop the groups that become empty."""
    narrowed = (
        group._replace(cases=tuple(case for case in group.cases if is_kept(case.name)))
        for group in groups
    )
    return tuple(group for group in narrowed if group.cases)


class Multitest(NamedTuple):
    """An input is a count T on a line of its own, and then T tests."""

    lines_per_test: int = 1
    max_tests: int | None = None


class Solver(NamedTuple):
    name: str
    path: Path
    expectation: Expectation = Expectation()
    student_folder: Path | None = None  # if it was handed in as one of several folders
    defect: str = ""  # why there is no program to build, as when nothing was handed in
    caveat: str = ""  # how its own judge differs from this one, which may explain a surprise


class Bundle(NamedTuple):
    """A program's files, to be built in a folder that holds nothing else."""

    files: tuple[tuple[str, Blob], ...]  # each with its name in that folder
    language: str  # the id of its row, or a name for a language that has none
    sources: tuple[str, ...]  # the files in that language; the entry point is first
    constants: tuple[tuple[str, str], ...] = ()  # the value of each {{name}} in them
    is_complete: bool = False  # a package's program, which by its format reads no other file
    flags: tuple[str, ...] = ()  # for its compiler
    flag_choices: tuple[tuple[str, ...], ...] = ()  # it also gets the first that it compiles with


class TimeRule(NamedTuple):
    """How a Kattis package's time limit relates to the times of its submissions."""

    is_stated: bool
    lower_bound_submissions: tuple[Solver, ...]  # whether or not they are to be judged
    factor: float  # the limit is at least this many times their slowest run
    resolution: float
    margin: float  # a submission that must time out also does at this many times the limit


class Problem(NamedTuple):
    name: str
    title: str = ""  # for headings, where its name would say little
    folder: Path | None = None  # its folder under cases/, if it is a workspace's
    package: Path | None = None  # its folder, if it is a package
    submissions: tuple[Solver, ...] = ()  # a package's
    groups: Groups = ()
    limits: Limits = Limits()
    own_limits: Overrides = Overrides()  # those that it states, which outrank its statement's
    time_rule: TimeRule | None = None
    allowances: Mapping[str, Allowance] = {}  # by language
    helper_seconds: float | None = None
    helper_memory_mb: float = 2048.0
    checking: Checking = Checking()
    scoring: Scoring | None = None
    expected_scores: Mapping[str, ScoreRange] = {}  # by patterns for solvers' names
    named_files: NamedFiles = NamedFiles()
    function: Function = Function()
    reference: Path | None = None
    inputs: Path | None = None  # its inputs.py
    spec: Path | None = None  # its spec of the input
    statement: Path | None = None
    expand_statement: Callable[[str], str] | None = None  # if that is a template
    multitest: Multitest | None = None
    input_validators: tuple[Path, ...] = ()  # a package's
    unread_validators: int = 0  # how many more it has, of kinds that are not supported
    validator_tests: tuple[ValidatorTest, ...] = ()
    generators: tuple[GeneratorCall, ...] = ()  # a package's, each with {seed} in its arguments
    settings: CaseSettings = CaseSettings()  # for inputs that are not among its cases
    bundles: Mapping[Path, Bundle] = {}  # for each of its programs that is not one plain file
    bundle_of: Callable[[Path], Bundle | None] | None = None  # for a solver from elsewhere
    forbids_file_writing: bool = False
    unsupported_reason: str = ""  # why it cannot be judged at all

    @property
    def heading(self) -> str:
        return self.title or self.name

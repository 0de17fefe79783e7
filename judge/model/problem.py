"""A problem as its folder describes it, in whichever format."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.checking import Checking
from judge.model.limits import Allowance, Limits
from judge.model.verdict import Expectation

Blob = bytes | Path  # content in memory, or a file of any size that holds it


class CaseSettings(NamedTuple):
    """What a Kattis package says of one case."""

    check_flags: tuple[str, ...] = ()  # for the default validator, or a checker of that protocol
    validator_flags: tuple[tuple[str, ...], ...] = ()  # for each of the input validators
    arguments: tuple[str, ...] = ()  # for the solver
    files: Path | None = None  # a folder whose content the solver finds in its working folder
    is_verbatim: bool = False  # its whitespace counts, so its files are not cleaned


class Case(NamedTuple):
    name: str  # its group's name comes first, as in "sample/1"
    input: Blob
    answer: Blob | None = None
    origin: Path | None = None  # the user's own input file, if there is one
    settings: CaseSettings = CaseSettings()
    reference_cost: tuple[float, int] = (0.0, 0)  # CPU seconds and KiB, if it has just run


class Generation(NamedTuple):
    """How inputs.py makes a group's inputs."""

    function: str = "generate"
    seed: int = 0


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


class Bundle(NamedTuple):
    """A program's files, to be built in a folder that holds nothing else."""

    files: tuple[tuple[str, Blob], ...]  # each with its name in that folder
    language: str  # the id of its row, or a name for a language that has none
    sources: tuple[str, ...]  # the files in that language; the entry point is first
    constants: tuple[tuple[str, str], ...] = ()  # the value of each {{name}} in them
    is_complete: bool = False  # a package's program, which by its format reads no other file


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
    time_rule: TimeRule | None = None
    allowances: Mapping[str, Allowance] = {}  # by language
    helper_seconds: float | None = None
    helper_memory_mb: float = 2048.0
    checking: Checking = Checking()
    named_files: NamedFiles = NamedFiles()
    reference: Path | None = None
    inputs: Path | None = None  # its inputs.py
    spec: Path | None = None  # its description of the input
    statement: Path | None = None
    multitest: Multitest | None = None
    input_validators: tuple[Path, ...] = ()  # a package's
    settings: CaseSettings = CaseSettings()  # for inputs that are not among its cases
    bundles: Mapping[Path, Bundle] = {}  # for each of its programs that is not one plain file
    bundle_of: Callable[[Path], Bundle | None] | None = None  # for a solver from elsewhere
    forbids_file_writing: bool = False
    unsupported_reason: str = ""  # why it cannot be judged at all

    @property
    def heading(self) -> str:
        return self.title or self.name

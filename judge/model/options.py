"""The table of options. The command line, its help and the API's keywords all come from it."""

import os
from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from judge.model.command import Command, Section
from judge.model.limits import MAX_JOBS

if TYPE_CHECKING:  # --help does not wait for it
    from judge.model.problem import Bundle, Problem, Solver


class Kind(Enum):
    """What an option's value is."""

    SWITCH = auto()
    NUMBER = auto()  # above 0
    NUMBER_OR_ZERO = auto()
    INTEGER = auto()
    COUNT = auto()  # from 1 to its maximum
    SIZE = auto()  # a count, or "max"
    TEXT = auto()
    PATH = auto()
    PATTERNS = auto()
    FLAGS = auto()
    # In the API, each of these may also be given as a Python object:
    PROGRAM = auto()
    GENERATOR = auto()
    CASES = auto()


class Option(NamedTuple):
    kind: Kind
    section: Section | None  # without one, commands take it by its name
    metavar: str
    help: str
    choices: tuple[str, ...] = ()
    maximum: int = 10**9
    short: str = ""
    role: str = ""  # what messages call its program, if not by the option's name
    is_repeated: bool = False  # it can change a verdict, so a repeat command has it too
    is_session_default: bool = False
    is_keyword: bool = True  # else only the command line has it


def _switch(help: str) -> Option:
    return Option(Kind.SWITCH, None, "", help)


def _setting(kind: Kind, section: Section, metavar: str, help: str, *choices: str) -> Option:
    """It can change a verdict, and a session may set it for all its calls."""
    return Option(kind, section, metavar, help, choices, is_repeated=True, is_session_default=True)


def _of_problem(kind: Kind, section: Section, metavar: str, help: str, *choices: str) -> Option:
    """It can change a verdict, and belongs to one problem."""
    return Option(kind, section, metavar, help, choices, is_repeated=True)


_MODES = "tokens", "lines", "exact", "unordered-tokens", "unordered-lines"
_GENERAL, _LIMITS, _CHECKING, _BUILDING, _RUNNING, _INPUTS = Section


class Options(NamedTuple):
    """One request. A field with an Option is a flag, and a keyword of the API."""

    command: Command = Command("run")
    targets: tuple[str, ...] = ()

    problem: Annotated[
        str | None, Option(Kind.TEXT, _GENERAL, "NAME", "the problem of solvers outside solutions/")
    ] = None
    solver: Annotated[
        tuple[str, ...], Option(Kind.PATTERNS, _GENERAL, "PATTERN", "only these solvers")
    ] = ()
    feedback: Annotated[
        str | None, Option(Kind.PATH, _GENERAL, "DIR", "write a page for each student")
    ] = None
    show_cases: Annotated[
        bool, Option(Kind.SWITCH, _GENERAL, "", "those pages may show cases that are no samples")
    ] = False

    statement: Annotated[
        str | None,
        Option(Kind.PATH, _INPUTS, "FILE", "the problem's page, saved or as text; - to paste it"),
    ] = None
    cases: Annotated[
        str | None, _of_problem(Kind.CASES, _INPUTS, "DIR", "samples to infer the spec from")
    ] = None
    spec: Annotated[
        str | None,
        Option(Kind.PATH, _INPUTS, "FILE", "what a legal input is, as judge spec prints it"),
    ] = None
    gen: Annotated[
        str | None,
        Option(
            Kind.GENERATOR,
            _INPUTS,
            "PROGRAM",
            "prints one input: a file, called as FILE SEED, or a command with {seed} and {size}",
            role="generator",
        ),
    ] = None
    validator: Annotated[
        str | None,
        Option(
            Kind.PROGRAM, _INPUTS, "PROGRAM", "reads an input; exits with 0 or 42 if it is legal"
        ),
    ] = None

    time_limit: Annotated[
        float | None, _setting(Kind.NUMBER, _LIMITS, "SECONDS", "of CPU time (default: 2)")
    ] = None
    memory_limit: Annotated[
        float | None, _setting(Kind.NUMBER, _LIMITS, "MB", "of resident memory (default: 256)")
    ] = None
    output_limit: Annotated[
        float | None, _setting(Kind.NUMBER, _LIMITS, "MB", "of each stream (default: 64)")
    ] = None

    function: Annotated[
        str | None,
        _of_problem(Kind.TEXT, _RUNNING, "NAME", "solvers have this function, and no main program"),
    ] = None
    input_file: Annotated[
        str | None,
        _of_problem(Kind.TEXT, _RUNNING, "NAME", "solvers read this file in place of stdin"),
    ] = None
    output_file: Annotated[
        str | None,
        _of_problem(Kind.TEXT, _RUNNING, "NAME", "solvers write this file in place of stdout"),
    ] = None

    compare: Annotated[
        str | None,
        _setting(
            Kind.TEXT,
            _CHECKING,
            "",
            "(default: as the statement says, or tokens)",
            *_MODES,
        ),
    ] = None
    tolerance: Annotated[
        float | None, _setting(Kind.NUMBER_OR_ZERO, _CHECKING, "E", "absolute or relative")
    ] = None
    ignore_case: Annotated[
        bool, _setting(Kind.SWITCH, _CHECKING, "", "take YES, Yes and yes for the same")
    ] = False
    checker: Annotated[
        str | None,
        _of_problem(Kind.PROGRAM, _CHECKING, "FILE", "a program, or a check.py, that decides"),
    ] = None
    interactor: Annotated[
        str | None,
        _of_problem(Kind.PROGRAM, _CHECKING, "FILE", "a program that talks with the solver"),
    ] = None
    protocol: Annotated[
        str | None,
        _of_problem(
            Kind.TEXT, _CHECKING, "", "of either (default: testlib)", "testlib", "kattis", "oj"
        ),
    ] = None
    objective: Annotated[
        str | None,
        _of_problem(
            Kind.TEXT, _CHECKING, "", "rank by the number that the checker gives", "max", "min"
        ),
    ] = None

    jobs: Annotated[
        int | None,
        Option(
            Kind.COUNT,
            _RUNNING,
            "N",
            "runs at once (default: one per core)",
            maximum=MAX_JOBS,
            short="-j",
            is_session_default=True,
        ),
    ] = None
    cold: Annotated[
        bool, _setting(Kind.SWITCH, _RUNNING, "", "start a fresh Python for every run")
    ] = False

    language: Annotated[
        str | None,
        Option(Kind.TEXT, _BUILDING, "ID", "such as pypy for .py files", is_session_default=True),
    ] = None
    flags: Annotated[
        tuple[str, ...],
        _setting(Kind.FLAGS, _BUILDING, "WORDS", "more for the compiler, as '-DLOCAL -I acl'"),
    ] = ()
    sanitize: Annotated[
        bool, _setting(Kind.SWITCH, _BUILDING, "", "build C and C++ with ASan and UBSan")
    ] = False

    sandbox: Annotated[
        bool, _setting(Kind.SWITCH, _RUNNING, "", "confine solvers and compilers with bubblewrap")
    ] = False
    cluster: Annotated[
        str | None,
        Option(
            Kind.TEXT, _RUNNING, "ADDRESS", "a Dask scheduler's HOST:PORT", is_session_default=True
        ),
    ] = None
    no_cache: Annotated[
        bool,
        Option(
            Kind.SWITCH,
            _RUNNING,
            "",
            "reuse nothing of earlier runs but builds",
            is_session_default=True,
        ),
    ] = False
    verbose: Annotated[
        bool,
        Option(
            Kind.SWITCH,
            _RUNNING,
            "",
            "log commands, cache hits and choices",
            short="-v",
            is_keyword=False,
        ),
    ] = False

    case: Annotated[
        tuple[str, ...],
        Option(Kind.PATTERNS, None, "PATTERN", "only these cases: a name, a group or a glob"),
    ] = ()
    subtask: Annotated[
        str | None, Option(Kind.TEXT, None, "NAME", "only inputs that obey this subtask's rules")
    ] = None
    all_cases: Annotated[bool, _switch("go on after repeated timeouts")] = False
    fail_fast: Annotated[bool, _switch("stop each solver at its first failure")] = False
    watch: Annotated[
        bool, Option(Kind.SWITCH, None, "", "run again whenever a file is saved", is_keyword=False)
    ] = False
    against: Annotated[
        str | None,
        Option(
            Kind.PROGRAM,
            None,
            "SOLVER",
            "the trusted solver (default: the reference)",
            role="reference",
        ),
    ] = None
    time: Annotated[
        float | None, Option(Kind.NUMBER, None, "SECONDS", "in all (default: 20 for each problem)")
    ] = None
    no_save: Annotated[bool, _switch("do not save the failing input")] = False
    add: Annotated[bool, _switch("write cases that close the gaps")] = False
    sources: Annotated[bool, _switch("show the sentence that each rule came from")] = False
    vscode: Annotated[bool, _switch("only print an entry for VS Code's launch.json")] = False
    seed: Annotated[int | None, Option(Kind.INTEGER, None, "N", "(default: a new one)")] = None
    size: Annotated[
        int | str | None, Option(Kind.SIZE, None, "N|max", "of its lists (default: small)")
    ] = None

    destination: Path | None = None
    reports: Mapping[str, str] = {}  # the file for each report format
    inline_solvers: tuple["Solver", ...] = ()  # beside `targets`
    inline_cases: "Problem | None" = None  # in place of `cases`
    pasted_statement: bytes | None = None  # in place of the file `statement`
    bundles: Mapping[Path, "Bundle"] = {}  # the programs whose paths are not real files
    gen_is_module: bool = False  # `gen` has the generators of an inputs.py
    keeps_all_output: bool = False  # that of accepted runs too
    run_first: Mapping["Solver", str] = {}  # for some solvers, a case to report before the others
    command_line: tuple[str, ...] = ()  # the words that were typed, if it came from there

    @property
    def cases_path(self) -> Path | None:
        return None if self.cases is None else Path(os.path.abspath(self.cases))

    @property
    def needs_solvers(self) -> bool:
        return not self.command.prints_text

    @property
    def hides_cases(self) -> bool:
        """Whether what is found goes to students, who may see only the samples."""
        return self.feedback is not None and not self.show_cases

    @property
    def gives_cases(self) -> bool:
        return self.cases is not None or self.inline_cases is not None


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0]
    for name, hint in Options.__annotations__.items()
    if hasattr(hint, "__metadata__")
}


def options_of(command: Command) -> dict[str, Option]:
    """With the help that they have there."""
    return {
        name: option._replace(help=command.help.get(name, option.help))
        for name, option in OPTIONS.items()
        if (name in command.takes or option.section in command.takes)
        and name not in command.without
    }


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")

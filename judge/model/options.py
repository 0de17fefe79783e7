"""What the user asked for, on the command line or through the API."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.model.problem import Case, Solver


@dataclass(frozen=True)
class Source:
    """A program held as a string, as in `Source("print(5)", "python")`.

    `language` is a language's id or one of its file endings. `name` is what reports call it.
    """

    text: str
    language: str
    name: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(part, str) for part in (self.text, self.language, self.name or "")):
            raise JudgeError("a Source's text, language and name must be strings")


class Options(NamedTuple):
    """One request. Each field down to `no_cache` means what the flag of that name does."""

    command: str = "run"
    targets: tuple[str | Source, ...] = ()
    problem: str | None = None
    solver: tuple[str, ...] = ()
    cases: str | None = None
    case: tuple[str, ...] = ()
    all_cases: bool = False
    time_limit: float | None = None
    memory_limit: float | None = None
    output_limit: float | None = None
    compare: str | None = None
    tolerance: float | None = None
    checker: str | Source | None = None
    interactor: str | Source | None = None
    protocol: str | None = None
    against: str | Source | None = None
    gen: str | Source | None = None
    validator: str | Source | None = None
    time: float | None = None
    seed: int | None = None
    no_save: bool = False
    jobs: int | None = None
    cold: bool = False
    sanitize: bool = False
    sandbox: bool = False
    cluster: str | None = None
    no_cache: bool = False

    reports: Mapping[str, str] = {}  # the file for each report format
    inline_cases: tuple[Case, ...] | None = None  # in place of `cases`
    gen_module: Source | None = None  # in place of `gen`: a module with inputs.py's generators
    keeps_all_output: bool = False  # that of accepted runs too
    run_first: Mapping[Solver, str] = {}  # for some solvers, a case to report before the others

    @property
    def cases_folder(self) -> Path | None:
        return None if self.cases is None else Path(os.path.abspath(self.cases))

    @property
    def gives_cases(self) -> bool:
        return self.cases is not None or self.inline_cases is not None

    @property
    def gives_generator(self) -> bool:
        return self.gen is not None or self.gen_module is not None

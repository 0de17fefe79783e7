"""What the user asked for, on the command line or through the API."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.problem import Bundle, Case, Solver


class Options(NamedTuple):
    """One request. Each field down to `no_cache` means what the flag of that name does."""

    command: str = "run"
    targets: tuple[str, ...] = ()
    problem: str | None = None
    solver: tuple[str, ...] = ()
    cases: str | None = None
    case: tuple[str, ...] = ()
    all_cases: bool = False
    fail_fast: bool = False
    time_limit: float | None = None
    memory_limit: float | None = None
    output_limit: float | None = None
    compare: str | None = None
    tolerance: float | None = None
    ignore_case: bool = False
    input_file: str | None = None
    output_file: str | None = None
    flags: tuple[str, ...] = ()
    language: str | None = None
    checker: str | None = None
    interactor: str | None = None
    protocol: str | None = None
    objective: str | None = None
    against: str | None = None
    gen: str | None = None
    spec: str | None = None
    statement: str | None = None
    size: int | str | None = None
    validator: str | None = None
    time: float | None = None
    seed: int | None = None
    no_save: bool = False
    add: bool = False
    jobs: int | None = None
    cold: bool = False
    sanitize: bool = False
    sandbox: bool = False
    cluster: str | None = None
    no_cache: bool = False

    reports: Mapping[str, str] = {}  # the file for each report format
    inline_solvers: tuple[Solver, ...] = ()  # beside `targets`
    inline_cases: tuple[Case, ...] | None = None  # in place of `cases`
    bundles: Mapping[Path, Bundle] = {}  # the programs whose paths are not real files
    gen_is_module: bool = False  # `gen` has the generators of an inputs.py
    keeps_all_output: bool = False  # that of accepted runs too
    run_first: Mapping[Solver, str] = {}  # for some solvers, a case to report before the others
    command_line: tuple[str, ...] = ()  # the words that were typed, if it came from there

    @property
    def cases_path(self) -> Path | None:
        return None if self.cases is None else Path(os.path.abspath(self.cases))

    @property
    def needs_solvers(self) -> bool:
        return self.command not in ("spec", "gen")

    @property
    def gives_cases(self) -> bool:
        return self.cases is not None or self.inline_cases is not None

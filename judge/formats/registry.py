"""The problem formats. A new one is a module with `read_problem`, and a row here."""

import os
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Languages
from judge.model.plan import Diagnostics
from judge.model.problem import Problem


class ProblemFormat(NamedTuple):
    module: str  # imported only when it is needed, since it may bring a parser
    matches: Callable[[Path], bool]
    is_package: bool  # it holds its own submissions, and is never written to


def _is_kattis_package(folder: Path) -> bool:
    """Two of the three signs will do: an old package may have no problem.yaml."""
    has_cases = os.path.isdir(folder / "data/secret") or os.path.isdir(folder / "data/sample")
    has_submissions = os.path.isdir(folder / "submissions")
    return has_cases + has_submissions + os.path.isfile(folder / "problem.yaml") >= 2


# The first that matches a folder reads it.
FORMATS = (
    ProblemFormat("judge.formats.kattis.package", _is_kattis_package, is_package=True),
    ProblemFormat("judge.formats.plain", lambda folder: True, is_package=False),
)


def format_of(folder: Path) -> ProblemFormat:
    return next(candidate for candidate in FORMATS if candidate.matches(folder))


def read_problem(
    folder: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    """Some layouts name the solver that a case is for; `solver_stems` then choose the cases."""
    module = import_module(format_of(folder).module)
    problem: Problem = module.read_problem(folder, languages, diagnostics, solver_stems)
    return problem

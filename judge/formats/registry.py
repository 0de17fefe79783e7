"""The problem formats. A new one is a module with `read_problem`, and a row here."""

import os
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Languages
from judge.formats import cph
from judge.formats.case_files import holds_cases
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


def is_cph(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix == cph.SUFFIX
    return bool(cph.prob_files(path)) and not holds_cases(path)


# The first that matches a folder, or a file of cases, reads it.
FORMATS = (
    ProblemFormat("judge.formats.kattis.package", _is_kattis_package, is_package=True),
    ProblemFormat("judge.formats.cph", is_cph, is_package=False),
    ProblemFormat("judge.formats.plain", lambda path: True, is_package=False),
)


def is_package(folder: Path) -> bool:
    return any(known.is_package and known.matches(folder) for known in FORMATS)


def read_problem(
    path: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    """Some layouts name the solver that a case is for; `solver_stems` then choose the cases."""
    module = import_module(next(known for known in FORMATS if known.matches(path)).module)
    problem: Problem = module.read_problem(path, languages, diagnostics, solver_stems)
    return problem

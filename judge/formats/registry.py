"""The problem formats. A new one is a module with `read_problem`, and a row here."""

import os
import re
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Languages
from judge.formats import cph
from judge.formats.case_files import holds_cases
from judge.model.limits import MB
from judge.model.plan import Diagnostics
from judge.model.problem import Problem
from judge.storage.blobs import read_at


class ProblemFormat(NamedTuple):
    module: str  # imported only when it is needed, since it may bring a parser
    matches: Callable[[Path], bool]
    submissions: str = ""  # the folder of those, in a package, which is never written to


_RECORD_KEY = re.compile(rb'"(inputs|outputs|input_output|public_test_cases|testtype)"\s*:')
SIGNS_OF_A_PACKAGE = {"problem.yaml", "domjudge-problem.ini", "problem.xml", "info.toml"}


def _is_kattis_package(folder: Path) -> bool:
    """Two of the three signs will do: an old package may have no problem.yaml."""
    has_cases = os.path.isdir(folder / "data/secret") or os.path.isdir(folder / "data/sample")
    has_submissions = os.path.isdir(folder / "submissions")
    has_settings = any(
        os.path.isfile(folder / name) for name in ("problem.yaml", "domjudge-problem.ini")
    )
    return has_cases + has_submissions + has_settings >= 2


def _has(settings: str, *folders: str) -> Callable[[Path], bool]:
    """Other tools have files of these names too, so one of the folders must lie beside it."""
    return lambda path: (
        os.path.isfile(path / settings) and any(os.path.isdir(path / name) for name in folders)
    )


def is_cph(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix == cph.SUFFIX
    return bool(cph.prob_files(path)) and not holds_cases(path)


def is_record(path: Path) -> bool:
    if not path.is_dir():
        is_json = path.suffix == ".json" and path.is_file()
        return is_json and bool(_RECORD_KEY.search(read_at(path, 0, 4 * MB)))
    return os.path.isfile(path / "input_output.json") and not holds_cases(path)


# The first that matches a folder, or a file of cases, reads it.
FORMATS = (
    ProblemFormat("judge.formats.kattis.package", _is_kattis_package, "submissions"),
    ProblemFormat(
        "judge.formats.polygon.package",
        _has("problem.xml", "files", "solutions", "tests"),
        "solutions",
    ),
    ProblemFormat("judge.formats.library_checker", _has("info.toml", "gen", "sol"), "sol"),
    ProblemFormat("judge.formats.cph", is_cph),
    ProblemFormat("judge.formats.records", is_record),
    ProblemFormat("judge.formats.plain", lambda path: True),
)


def is_package(folder: Path) -> bool:
    return any(known.submissions and known.matches(folder) for known in FORMATS)


def submissions_folder(package: Path) -> Path:
    return package / next(known.submissions for known in FORMATS if known.matches(package))


def read_problem(
    path: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    """Some layouts name the solver that a case is for; `solver_stems` then choose the cases."""
    module = import_module(next(known for known in FORMATS if known.matches(path)).module)
    problem: Problem = module.read_problem(path, languages, diagnostics, solver_stems)
    return problem

"""Commands for the user to type."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from judge.formats.workspace import problem_dir_of
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.storage.files import display_path

_SCRIPT = os.path.abspath(sys.argv[0])


def command(*words: str) -> str:
    return shlex.join([*_own_name(), *words])


def as_word(path: Path) -> str:
    word = display_path(path)
    return f"./{word}" if word.startswith("-") else word


def _own_name() -> list[str]:
    """How to call this judge from here; under `make`, it is not on the PATH."""
    if os.path.basename(_SCRIPT) != "judge":
        return [display_path(Path(sys.executable)), "-m", "judge"]
    on_path = shutil.which("judge")
    if on_path and os.path.samefile(on_path, _SCRIPT):
        return ["judge"]
    word = display_path(Path(_SCRIPT))
    return [word if "/" in word else f"./{word}"]


_OPTIONS_THAT_MATTER = (
    *("cases", "time_limit", "memory_limit", "output_limit"),
    *("compare", "tolerance", "checker", "interactor", "protocol", "cold", "sanitize", "sandbox"),
)


def repeat_command(options: Options, plan: Plan, solver: Solver, case: str) -> str | None:
    """The command that repeats one case. There is none if it would need a string from the API."""
    if options.inline_cases is not None or options.bundles:
        return None
    problem = plan.problem
    solvers = plan.solvers if case in plan.differential_cases() else (solver,)
    paths = [member.path for member in solvers]
    own_folders = (found.cases for found in map(problem_dir_of, paths) if found)
    if problem.folder and problem.folder not in own_folders:
        paths.append(problem.folder)
    if problem.package and not all(path.is_relative_to(problem.package) for path in paths):
        cases = options.cases_folder
        paths += [] if cases and cases.resolve() == problem.package.resolve() else [problem.package]
    words = ["run", *map(as_word, paths), *_option("case", case)]
    for name in _OPTIONS_THAT_MATTER:
        if (value := getattr(options, name)) is not None and value is not False:
            words += _option(name, value)
    return command(*words)


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]

"""The command that repeats one case of one solver."""

import os
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from judge.model.problem import Problem, Solver
from judge.problems.workspace import home_of
from judge.storage.files import shown

_OPTIONS_THAT_MATTER = (
    *("cases", "time_limit", "memory_limit", "output_limit"),
    *("compare", "tolerance", "checker", "interactor", "protocol", "cold", "sanitize"),
)


def repeat_command(arguments: Namespace, problem: Problem, solver: Solver, case: str) -> str:
    # An output with no answer means something only beside the other solvers'.
    has_no_answer = not (problem.reference or problem.checkers or problem.interactor) and not any(
        one.name == case and one.answer for one in problem.cases
    )
    solvers = problem.solvers if has_no_answer else (solver,)
    words = [*_own_name(), "run", *(_as_word(one.path) for one in solvers)]
    if problem.folder and not any(_belongs(one, problem.folder) for one in solvers):
        words.append(_as_word(problem.folder))
    if problem.package and not all(one.path.is_relative_to(problem.package) for one in solvers):
        words += [] if arguments.cases == shown(problem.package) else [_as_word(problem.package)]
    words += _option("case", case)
    for name in _OPTIONS_THAT_MATTER:
        value = getattr(arguments, name, None)
        if value is not None and value is not False:
            words += _option(name, value)
    return shlex.join(words)


def _belongs(solver: Solver, folder: Path) -> bool:
    home = home_of(solver.path)
    return home is not None and home.cases == folder


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _as_word(path: Path) -> str:
    word = shown(path)
    return f"./{word}" if word.startswith("-") else word


def _own_name() -> list[str]:
    """How to call this judge from here; under `make`, it is not on the PATH."""
    script = sys.argv[0]
    if os.path.basename(script) != "judge":
        return [shown(Path(sys.executable)), "-m", "judge"]
    on_path = shutil.which("judge")
    if on_path and os.path.samefile(on_path, script):
        return ["judge"]
    word = shown(Path(script))
    return [word if "/" in word else f"./{word}"]

"""The command that repeats one case of one solver."""

from argparse import Namespace
from pathlib import Path

from judge.cli.command_line import as_word, command
from judge.formats.workspace import problem_dir_of
from judge.model.problem import Problem, Solver

_OPTIONS_THAT_MATTER = (
    *("cases", "time_limit", "memory_limit", "output_limit"),
    *("compare", "tolerance", "checker", "interactor", "protocol", "cold", "sanitize", "sandbox"),
)


def repeat_command(arguments: Namespace, problem: Problem, solver: Solver, case: str) -> str:
    # An output with no answer means something only beside the other solvers'.
    has_no_answer = not (problem.reference or problem.checkers or problem.interactor) and not any(
        one.name == case and one.answer for one in problem.cases
    )
    solvers = problem.solvers if has_no_answer else (solver,)
    words = ["run", *(as_word(one.path) for one in solvers)]
    if problem.folder and not any(_belongs(one, problem.folder) for one in solvers):
        words.append(as_word(problem.folder))
    if problem.package and not all(one.path.is_relative_to(problem.package) for one in solvers):
        is_named = arguments.cases and Path(arguments.cases).resolve() == problem.package.resolve()
        words += [] if is_named else [as_word(problem.package)]
    words += _option("case", case)
    for name in _OPTIONS_THAT_MATTER:
        value = getattr(arguments, name, None)
        if value is not None and value is not False:
            words += _option(name, value)
    return command(*words)


def _belongs(solver: Solver, folder: Path) -> bool:
    home = problem_dir_of(solver.path)
    return home is not None and home.cases == folder


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]

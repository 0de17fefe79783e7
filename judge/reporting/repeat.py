"""The command that repeats one case of one solver."""

from pathlib import Path

from judge.formats.workspace import problem_dir_of
from judge.model.options import Options, Source
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.reporting.command_line import as_word, command

_OPTIONS_THAT_MATTER = (
    *("cases", "time_limit", "memory_limit", "output_limit"),
    *("compare", "tolerance", "checker", "interactor", "protocol", "cold", "sanitize", "sandbox"),
)


def repeat_command(options: Options, plan: Plan, solver: Solver, case: str) -> str | None:
    """There is none if a program or the case was held as a string."""
    given = *options.targets, options.checker, options.interactor
    if options.inline_cases is not None or any(isinstance(value, Source) for value in given):
        return None
    problem = plan.problem
    solvers = plan.solvers if case in plan.differential_cases() else (solver,)
    paths = [member.path for member in solvers]
    if problem.folder and not any(_belongs(path, problem.folder) for path in paths):
        paths.append(problem.folder)
    if problem.package and not all(path.is_relative_to(problem.package) for path in paths):
        cases = options.cases_folder
        paths += [] if cases and cases.resolve() == problem.package.resolve() else [problem.package]
    words = ["run", *map(as_word, paths), *_option("case", case)]
    for name in _OPTIONS_THAT_MATTER:
        if (value := getattr(options, name)) is not None and value is not False:
            words += _option(name, value)
    return command(*words)


def _belongs(solver: Path, folder: Path) -> bool:
    problem_dir = problem_dir_of(solver)
    return problem_dir is not None and problem_dir.cases == folder


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]

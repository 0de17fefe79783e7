"""Commands for the user to type."""

import math
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from judge.formats.workspace import problem_dir_of
from judge.model.checking import Mode, Protocol, Setting
from judge.model.limits import Limits
from judge.model.options import OPTIONS, Options, flag_of
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.storage.files import display_path, is_unpacked

_SCRIPT = os.path.abspath(sys.argv[0])
_SEARCH_OPTIONS = "against", "gen", "spec", "validator"
_SECONDS_TO_SEARCH_AGAIN = 15  # by default, `explain` has time for these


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


def repeat_command(options: Options, plan: Plan, solver: Solver, case: str) -> str | None:
    """The command that repeats one case. There is none if it would need a string from the API."""
    solvers = plan.solvers if case in plan.differential_cases() else (solver,)
    is_whole_file = os.path.isfile(options.cases or "") and len(plan.case_names()) == 1
    return _run_command(options, plan, solvers, None if is_whole_file else case)


def replay_command(
    options: Options, plan: Plan, solver: Solver, file: Path, is_disputed: bool
) -> str | None:
    """The command that runs a counterexample from the file that it was saved in."""
    solvers = plan.solvers if is_disputed else (solver,)
    options, case = options._replace(inline_cases=None), None
    if plan.problem.folder and file.is_relative_to(plan.problem.folder):
        options, case = options._replace(cases=None), f"{file.parent.name}/{file.stem}"
    else:
        options = options._replace(cases=as_word(file))
    if plan.cases_path and plan.cases_path != file.parent and not plan.problem.folder:
        options = _with_settings_of(plan, options)
    return _run_command(options, plan, solvers, case)


def explain_command(options: Options, plan: Plan, solver: Solver, seconds: float) -> str | None:
    """The command that explains a failure. `seconds` are those of the search that found it."""
    words = _run_words(options, plan, [solver], None)
    helpers = [getattr(options, name) for name in _SEARCH_OPTIONS]
    if words is None or any(Path(each) in options.bundles for each in helpers if each):
        return None
    words += statement_option(options) * ("--statement" not in words)
    for name, value in zip(_SEARCH_OPTIONS, helpers, strict=True):
        words += _option(name, value) if value else []
    words += _option("subtask", plan.subtask.name) if plan.subtask else []
    if seconds:
        words += _option("seed", options.seed)
        words += (
            _option("time", math.ceil(2 * seconds)) if seconds > _SECONDS_TO_SEARCH_AGAIN else []
        )
    return command("explain", *words)


def _with_settings_of(plan: Plan, options: Options) -> Options:
    """Spell out what came with the cases, for a file that does not lie among them."""
    limits, default, checking = plan.overrides.apply(plan.limits), Limits(), plan.checking
    if not plan.problem.package:
        comparison, checker = checking.comparison, next(iter(checking.checkers), None)
        stated = dict(checking.stated)  # --statement gives these again
        is_plain = comparison.mode is Mode.TOKENS and Setting.COMPARE not in checking.given
        options = options._replace(
            compare=None if is_plain or Setting.COMPARE in stated else comparison.mode,
            tolerance=None if Setting.TOLERANCE in stated else comparison.tolerance,
            ignore_case=comparison.ignores_case and Setting.IGNORE_CASE not in stated,
            checker=as_word(checker) if checker else None,
            interactor=as_word(checking.interactor) if checking.interactor else None,
            protocol=None if checking.protocol is Protocol.TESTLIB else checking.protocol,
        )
    return options._replace(
        time_limit=limits.seconds if limits.seconds != default.seconds else None,
        memory_limit=limits.memory_mb if limits.memory_mb != default.memory_mb else None,
        input_file=plan.named_files.input or None,
        output_file=plan.named_files.output or None,
    )


def _run_command(
    options: Options, plan: Plan, solvers: Sequence[Solver], case: str | None
) -> str | None:
    words = _run_words(options, plan, solvers, case)
    return None if words is None else command("run", *words)


def _run_words(
    options: Options, plan: Plan, solvers: Sequence[Solver], case: str | None
) -> list[str] | None:
    if options.inline_cases is not None or any(
        solver.path in options.bundles for solver in solvers
    ):
        return None
    if any(path in options.bundles for path in plan.checking.programs):
        return None
    problem = plan.problem
    # A program of several files is named by its folder.
    paths = [each.path.parent if each.path in plan.programs else each.path for each in solvers]
    own_folders = (found.cases for found in map(problem_dir_of, paths) if found)
    if problem.folder and problem.folder not in own_folders:
        paths.append(problem.folder)
    if problem.package and not all(path.is_relative_to(problem.package) for path in paths):
        cases = options.cases_path
        paths += [] if cases and cases.resolve() == problem.package.resolve() else [problem.package]
    if plan.cases_path and is_unpacked(plan.cases_path) and options.cases is None:
        options = options._replace(cases=as_word(plan.cases_path))  # it was given as a target
    words = [*map(as_word, paths), *(_option("case", case) if case else ())]
    is_elsewhere = options.cases_path != plan.cases_path and not problem.folder
    # For its rules, or for its names:
    is_needed = plan.checking.stated or plan.checking.checkers or plan.function.parameter_names
    if options.statement and (is_needed or case in plan.statement_cases):
        words += statement_option(options)
    elif plan.checking.stated and is_elsewhere and isinstance(plan.statement, Path):
        words += ["--statement", as_word(plan.statement)]
    elif options.statement and plan.limits != problem.limits:
        limits = plan.overrides.apply(plan.limits)
        options = options._replace(time_limit=limits.seconds, memory_limit=limits.memory_mb)
    for name in (name for name, option in OPTIONS.items() if option.is_repeated):
        given = getattr(options, name)
        for value in given if isinstance(given, tuple) else [given]:
            words += _option(name, value) if value is not None and value is not False else []
    if any(solver.path in plan.languages for solver in solvers):
        words += _option("language", options.language)
    return words


def statement_option(options: Options) -> list[str]:
    given = options.statement
    return ["--statement", given if given == "-" else as_word(Path(given))] if given else []


def _option(name: str, value: object) -> list[str]:
    flag = flag_of(name)
    if value is True:
        return [flag]
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]

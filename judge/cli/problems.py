"""The problems that a command line asks for, with its options laid over their own settings."""

import os
from argparse import Namespace
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.selection import select_cases, select_solvers
from judge.formats.targets import resolve_targets
from judge.formats.workspace import find_config
from judge.model.errors import JudgeError
from judge.model.limits import Overrides
from judge.model.problem import Case, Comparison, Mode, Problem, Protocol

_DEFAULT_SECONDS = 20


def load_languages(arguments: Namespace) -> Languages:
    """With the judge.toml nearest to the current folder or, failing that, to a target."""
    targets = [] if arguments.sandbox else arguments.targets  # its commands are trusted
    starts = (Path(os.path.abspath(start)) for start in (".", *targets))
    return Languages(next(filter(None, map(find_config, starts)), None))


def load_problems(arguments: Namespace, languages: Languages) -> list[Problem]:
    cases = Path(os.path.abspath(arguments.cases)) if arguments.cases is not None else None
    stands_alone = arguments.gen is not None or bool(
        arguments.interactor and arguments.protocol == "oj"
    )
    problems = resolve_targets(
        arguments.targets,
        arguments.problem,
        cases,
        languages,
        needs_no_problem=stands_alone,
        distrusts_targets=arguments.sandbox,
    )
    if len(problems) > 1 and (arguments.gen or arguments.against):
        raise JudgeError("--gen and --against are for one problem: name it, or name its solvers")
    problems = [_apply_options(problem, arguments) for problem in problems]
    return select_cases(select_solvers(problems, arguments.solver), arguments.case)


def seconds_for_each(problems: list[Problem], arguments: Namespace) -> float:
    budget: float | None = arguments.time
    return budget / len(problems) if budget else _DEFAULT_SECONDS


def _apply_options(problem: Problem, arguments: Namespace) -> Problem:
    overrides = Overrides(arguments.time_limit, arguments.memory_limit, arguments.output_limit)
    problem = problem._replace(overrides=overrides)
    if arguments.compare or arguments.tolerance is not None:
        if arguments.checker or arguments.interactor or problem.interactor:
            decider = "--checker" if arguments.checker else "an interactor"
            raise JudgeError(f"{decider} decides alone: leave out --compare and --tolerance")
        problem = problem._replace(checkers=(), comparison=_comparison(problem, arguments))
    if checker := _file(arguments.checker):
        problem = problem._replace(checkers=(checker,))
    if interactor := _file(arguments.interactor):
        problem = problem._replace(interactor=interactor, checkers=tuple(filter(None, [checker])))
    if arguments.protocol:
        problem = problem._replace(protocol=Protocol(arguments.protocol))
    elif interactor or (checker and not problem.interactor):
        problem = problem._replace(protocol=Protocol.TESTLIB)
    if problem.interactor:
        problem = _as_interactive(problem, arguments)
    if arguments.against:
        problem = problem._replace(reference=_file(arguments.against))
    problem = problem._replace(generator=_file(arguments.gen), validator=_file(arguments.validator))
    # These may lie in the folder of solvers, but are none of them.
    helpers = [*problem.checkers, problem.interactor, problem.generator, problem.validator]
    helpers += [_file(arguments.against)] if len(problem.solvers) > 1 else []
    return problem._replace(solvers=tuple(s for s in problem.solvers if s.path not in helpers))


def _as_interactive(problem: Problem, arguments: Namespace) -> Problem:
    if arguments.against:
        raise JudgeError("an interactor decides alone: leave out --against")
    if problem.checkers and problem.protocol is Protocol.KATTIS:
        raise JudgeError(
            f"{problem.name}: a Kattis interactor decides alone; leave out the checker"
        )
    if problem.protocol is Protocol.OJ and not problem.case_names() and not arguments.cases:
        return problem._replace(cases=(Case("1", b""),))  # it makes up its own secret
    return problem


def _file(name: str | None) -> Path | None:
    if name is not None and not os.path.isfile(name):
        raise JudgeError(f"{name}: no such file")
    return Path(os.path.abspath(name)) if name else None


def _comparison(problem: Problem, arguments: Namespace) -> Comparison:
    own = problem.comparison
    if arguments.compare == Mode.EXACT:
        if arguments.tolerance is not None:
            raise JudgeError("--tolerance cannot go with --compare exact")
        return Comparison(Mode.EXACT)
    mode = Mode(arguments.compare or (own.mode if own.mode is Mode.LINES else Mode.TOKENS))
    return Comparison(mode, own.tolerance if arguments.tolerance is None else arguments.tolerance)

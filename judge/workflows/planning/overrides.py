"""Let a request's options override a problem's own limits and programs."""

import os
from pathlib import Path

from judge.model.building import NamedFiles
from judge.model.checking import Checking, Comparison, Mode, Protocol, Setting
from judge.model.errors import JudgeError
from judge.model.limits import Overrides
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Case, grouped
from judge.workflows.planning.generator_command import parse_generator
from judge.workflows.planning.statement import given_statement


def apply_options(plan: Plan, options: Options) -> Plan:
    def program(name: str | None) -> Path | None:
        if name is None or Path(name) in options.bundles:
            return Path(name) if name else None
        if not os.path.isfile(name):
            raise JudgeError(f"{name}: no such file")
        return Path(os.path.abspath(name))

    checker, interactor = map(program, (options.checker, options.interactor))
    checking = _checking(plan.checking, options, checker, interactor)
    groups = plan.groups
    if (rule := plan.problem.settings.points) and rule.is_required and not checking.programs:
        cause = "an objective needs a checker or an interactor, which gives the number"
        raise JudgeError(f"{plan.problem.name}: {cause}")
    if checking.interactor:
        if options.against:
            raise JudgeError("an interactor decides alone: leave out --against")
        if checking.checkers and checking.protocol is Protocol.KATTIS:
            cause = "a Kattis interactor decides alone; leave out the checker"
            raise JudgeError(f"{plan.problem.name}: {cause}")
        if checking.protocol is Protocol.OJ and not groups and not options.gives_cases:
            groups = grouped([Case("1", b"")])  # it draws its own secret
    against, validator = map(program, (options.against, options.validator))
    if options.gen is None or Path(options.gen) in options.bundles:
        generator, arguments = program(options.gen), plan.generator_arguments
    else:
        generator, arguments = parse_generator(options.gen)
    # These may lie in the folder of solvers, but are not solvers.
    helpers = [*checking.programs, generator, validator, against if plan.solvers[1:] else None]
    return plan._replace(
        solvers=tuple(solver for solver in plan.solvers if solver.path not in helpers),
        groups=groups,
        overrides=Overrides(options.time_limit, options.memory_limit, options.output_limit),
        checking=checking,
        reference=against or plan.reference,
        generator=generator,
        generator_arguments=arguments,
        spec=program(options.spec) or (None if options.statement else plan.problem.spec),
        statement=given_statement(options) or plan.problem.statement,
        validator=validator,
        named_files=_named_files(plan, options, checking),
    )


def _named_files(plan: Plan, options: Options, checking: Checking) -> NamedFiles:
    own = plan.named_files
    names = NamedFiles(options.input_file or own.input, options.output_file or own.output)
    if error := names.error():
        raise JudgeError(f"--input-file and --output-file: {error}")
    if checking.interactor and (names.input or names.output):
        cause = "an interactor talks through stdin and stdout; leave out the named files"
        raise JudgeError(f"{plan.problem.name}: {cause}")
    return names


def _checking(
    own: Checking, options: Options, checker: Path | None, interactor: Path | None
) -> Checking:
    given = (
        each
        for each in Setting
        if (value := getattr(options, each)) is not None and value is not False
    )
    own = own._replace(given=own.given.union(given))
    if options.compare or options.tolerance is not None:
        if checker or interactor or own.interactor:
            decider = "--checker" if checker else "an interactor"
            raise JudgeError(f"{decider} decides alone: leave out --compare and --tolerance")
        own = own._replace(checkers=(), comparison=_comparison(own.comparison, options))
    if options.ignore_case:
        own = own._replace(comparison=own.comparison._replace(ignores_case=True))
    if checker or interactor:
        # A checker for the problem's own interactor keeps that interactor's protocol.
        protocol = own.protocol if own.interactor and not interactor else Protocol.TESTLIB
        checkers = (checker,) if checker else ()
        own = Checking(own.comparison, checkers, interactor or own.interactor, protocol)
    return own._replace(protocol=Protocol(options.protocol or own.protocol))


def _comparison(own: Comparison, options: Options) -> Comparison:
    if options.compare == Mode.EXACT:
        if options.tolerance is not None:
            raise JudgeError("--tolerance cannot go with --compare exact")
        return own._replace(mode=Mode.EXACT, tolerance=None)
    mode = Mode(
        options.compare or (Mode.TOKENS if own.mode in (Mode.EXACT, Mode.KATTIS) else own.mode)
    )
    tolerance = own.tolerance if options.tolerance is None else options.tolerance
    return own._replace(mode=mode, tolerance=tolerance)

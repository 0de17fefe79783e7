"""Build a problem's own programs, into a check and an input format."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from judge.build.builder import Build, Kind
from judge.build.compiling import CompileError
from judge.build.flags import header_flags
from judge.build.sources import Sources, text_of
from judge.build.toolchain import MissingToolchain
from judge.inputs.host import HOSTS, Host
from judge.inputs.input_format import InputFormat
from judge.inputs.validators import (
    KATTIS_VALID,
    TESTLIB_VALID,
    FunctionValidator,
    ProgramValidator,
    SpecValidator,
    Validator,
)
from judge.model.building import BuildOptions
from judge.model.checking import Protocol
from judge.model.errors import BrokenProblem
from judge.model.plan import Plan
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.files import display_path
from judge.workflows.context import Context

_log = logging.getLogger(__name__)


def sources_of(role: str, path: Path, plan: Plan) -> Sources:
    """A reference is often a solver's twin, so it gets its flags. Others get only its headers."""
    options = BuildOptions(prefers_cpp23=bool(plan.problem.package or plan.function.is_expected))
    if role in ("solver", "reference"):
        options = options._replace(
            language=plan.languages.get(path, "") if role == "solver" else "",
            flags=plan.flags,
            flagged_languages=plan.flagged_languages,
            named_files=plan.named_files._replace(allows_streams=role == "reference"),
            function=None if plan.problem.package else plan.function,
        )
    else:
        options = options._replace(
            header_flags=header_flags(plan.flags) + _testlib_flags(path, plan)
        )
    return Sources(path, plan.bundles.get(path), options)


def _testlib_flags(source: Path, plan: Plan) -> tuple[str, ...]:
    """Not -I, which would let a file called `map` or `random` hide a standard header."""
    if not re.search(r"<testlib\.h>|\"testlib\.h\"", text := text_of(source)):
        return ()
    cases = plan.cases_path
    homes = [source.parent, plan.problem.folder, cases, cases and cases.parent, Path.cwd()]
    folders = (folder for home in homes if home for folder in (home, home / "files"))
    found = next((folder for folder in folders if (folder / "testlib.h").is_file()), None)
    if found is None or (found == source.parent and "<testlib.h>" not in text):
        return ()
    return "-iquote", str(found), "-idirafter", str(found)


def build_helper(
    role: str, source: Path, plan: Plan, context: Context, kind: Kind = Kind.HELPER
) -> Build:
    return context.local.call(lambda runner: _build(role, source, plan, context, kind, runner))


def build_helpers(
    role: str, sources: Iterable[Path], plan: Plan, context: Context
) -> dict[Path, Program | BrokenProblem]:
    """Side by side. Each gets its program, or the error that building it raised."""

    def build(source: Path, runner: Runner) -> Program | BrokenProblem:
        try:
            return _build(role, source, plan, context, Kind.HELPER, runner).program
        except BrokenProblem as error:
            return error

    distinct = list(dict.fromkeys(sources))
    return dict(zip(distinct, context.local.map(build, distinct), strict=True))


def _build(
    role: str, source: Path, plan: Plan, context: Context, kind: Kind, runner: Runner
) -> Build:
    name, sources = display_path(source), sources_of(role, source, plan)
    _log.debug("the %s is %s", role, name)
    try:
        return context.builder.build(kind, sources, runner)
    except CompileError as error:
        raise BrokenProblem(f"the {role} {name} does not compile:\n{error}") from None
    except MissingToolchain as error:
        raise BrokenProblem(f"the {role} {name} cannot run: {error}") from error


def build_host(source: Path | None, plan: Plan, context: Context) -> Host:
    """The host of a module such as inputs.py or, with no module, of Hypothesis alone."""
    kind = Kind.OWN_SCRIPT
    module = build_helper("script", source, plan, context, kind).program if source else None
    program = build_helper("script", HOSTS / "inputs_host.py", plan, context, kind).program
    preload = [*program.preload, "_judge_choices", "contextlib", "signal", "traceback"]
    if not module or b"hypothesis" in Path(module.command[1]).read_bytes():
        preload.append("_judge_hypothesis")
    # It runs the module, which has a fingerprint of its own, so what it reads is the module's.
    reads = module.reads if module else None
    program = program._replace(preload=tuple(preload), reads=reads, is_self_contained=True)
    name = display_path(source) if source else "Hypothesis"
    return Host(name, program, module, plan.helper_limits)


def build_package_validator(plan: Plan, context: Context) -> Validator | None:
    """A program with no toolchain gets only a warning, since no verdict depends on it."""
    members = {}
    for position, source in enumerate(plan.problem.input_validators):
        try:
            is_script = source.suffix == ".ctd" and source.is_file()
            kind = Kind.OWN_SCRIPT if is_script else Kind.HELPER
            program = build_helper("input validator", source, plan, context, kind).program
            if is_script:
                program = program._replace(preload=("checktestdata.pyctd",), files=None)
            members[position] = display_path(source), program
        except BrokenProblem as error:
            if not isinstance(error.__cause__, MissingToolchain):
                raise
            context.diagnostics.warn(str(error))
    code = KATTIS_VALID if plan.problem.checking.protocol is Protocol.KATTIS else TESTLIB_VALID
    return ProgramValidator(members, plan.helper_limits, code) if members else None


def build_format(plan: Plan, context: Context) -> InputFormat:
    problem = plan.problem
    host = build_host(problem.inputs, plan, context) if problem.inputs else None
    names, scope = context.local.call(host.describe) if host else (frozenset(), "")
    validator: Validator | None
    if plan.validator:
        program = build_helper("validator", plan.validator, plan, context).program
        members = {0: (display_path(plan.validator), program)}
        validator = ProgramValidator(members, plan.helper_limits)
    elif host and "validate" in names:
        validator = FunctionValidator(host)
    else:
        validator = build_package_validator(plan, context)
    validator = with_spec(validator, plan)
    return InputFormat(validator, problem.multitest, host, names, scope, problem.settings)


def with_spec(validator: Validator | None, plan: Plan) -> Validator | None:
    if plan.spec is None:
        return validator
    from judge.spec.loading import read_spec  # most problems have none

    spec = read_spec(plan.spec, plan.narrowing_subtasks)
    return SpecValidator(spec, spec_name(plan), validator)


def spec_name(plan: Plan) -> str:
    added = "".join(f" with the rules of {each.name}" for each in plan.narrowing_subtasks)
    return display_path(plan.spec) + added if plan.spec else "the inferred spec"

"""Choose the input, build the solver for a debugger, and say how to start that."""

import shutil
from collections.abc import Generator
from pathlib import Path

from judge.build.builder import Build, is_c_family
from judge.build.compiling import CompileError
from judge.build.functions.python import script_in_place
from judge.commands.debug.debuggers import Target, launch_entry, native_debugger, pdb
from judge.commands.debug.result import Debugger
from judge.grading.oracle import BuiltSolver
from judge.model.errors import NotApplicable
from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.problem import Case
from judge.model.results import ProblemResult
from judge.runtime.program import Program
from judge.storage.blobs import chunks
from judge.storage.files import display_path, new_folder, write_chunks
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import judge_cases
from judge.workflows.last_failures import last_failing_input

_USAGE = "Type n for the next line, p NAME for a value, c to go on and q to quit."


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    if len(plan.solvers) != 1:
        raise NotApplicable("name one solver, as in: judge debug a.cpp")
    if plan.checking.drives_the_solver:
        raise NotApplicable("this problem has an interactor or several passes, and no one input")
    (outcome,) = (yield from build_solvers(plan, context)).outcomes.values()
    if not isinstance(outcome, BuiltSolver):
        raise NotApplicable(f"{outcome.solver.name} cannot be run:\n{outcome.detail}")
    build = context.builder.builds[outcome.program.fingerprint]
    program = _for_a_debugger(build, outcome, context)
    case, origin = yield from _case(plan, outcome, context)
    function, start = build.sources.options.function, ""
    script = outcome.solver.path
    if function and function.entry:
        start = f"{script}:{(function.entry.constructor or function.entry.functions[0]).line}"
        if not program.binary:
            text = script_in_place(script, program, function.entry, function)
            script = context.cache.export(text, ".py") or write_chunks(
                context.scratch / "main.py", [text]
            )
            program = program._replace(command=(program.command[0], str(script)))
    if context.options.vscode:
        target = _lasting_target(outcome, program, script, case, context)._replace(start=start)
        return ProblemResult(plan, (), outcome=launch_entry(target))
    given, folder = (
        write_chunks(context.scratch / "input", chunks(case.input)),
        new_folder(context.scratch),
    )
    for files in filter(None, (program.files, case.settings.files)):
        shutil.copytree(files, folder, dirs_exist_ok=True)
    if name := plan.named_files.input:
        shutil.copy(given, folder / name)
    target = Target(outcome.solver.name, program.command, given, case.settings.arguments, start)
    command = native_debugger(target) if program.binary else pdb(target)
    introduction = f"{outcome.solver.name} reads {origin}.\n{_USAGE}"
    stack_bytes = outcome.setup.limits.memory_kib * 1024
    debugger = Debugger(command, folder, program.environment, stack_bytes, introduction)
    return ProblemResult(plan, (), outcome=debugger)


def _for_a_debugger(build: Build, solver: BuiltSolver, context: Context) -> Program:
    language = build.toolchain.language
    if language.driver == "python":
        return solver.program
    if not is_c_family(language):
        raise NotApplicable(
            f"{solver.solver.name} is {language.name}; this debugs C, C++ and Python"
        )
    try:
        return context.local.call(
            lambda runner: context.builder.variant(build, runner, ("-g", "-O0"))
        )
    except CompileError as error:
        raise NotApplicable(
            f"{solver.solver.name} does not compile with -g -O0:\n{error}"
        ) from None


def _case(
    plan: Plan, solver: BuiltSolver, context: Context
) -> Generator[Event, None, tuple[Case, str]]:
    """Also returns what to call it."""
    options = context.options
    is_named = bool(options.case or options.cases or options.statement)
    if not is_named and (file := last_failing_input(solver.solver, context.cache)):
        case = Case(file.name, file, origin=file, settings=plan.problem.settings)
        return case, f"{display_path(file)}, the input that it failed last"
    if plan.groups or is_named:
        judged = yield from judge_cases(plan, context, {}, max_timeouts=1)
        (result,) = judged.results.values()
        if failure := result.first_failure:
            case = judged.cases[result.cases.index(failure)]
            return case, f"the case {case.name}, on which it gets {failure.verdict}"
        if is_named:
            return judged.cases[0], f"the case {judged.cases[0].name}"
    remedy = "find one with judge run or judge fuzz, or give --cases FILE"
    raise NotApplicable(f"no input is known that {solver.solver.name} fails; {remedy}")


def _lasting_target(
    solver: BuiltSolver, program: Program, script: Path, case: Case, context: Context
) -> Target:
    """With files that outlast this command."""
    given = context.cache.export(case.input, ".in")
    binary = program.binary and context.cache.export(program.binary, ".bin")
    if given is None or (program.binary and binary is None):
        raise NotApplicable(f"the cache cannot be written: {context.cache.folder}")
    if binary:
        binary.chmod(0o755)
    command = (str(binary),) if binary else (program.command[0], str(script))
    return Target(solver.solver.name, command, given, case.settings.arguments)

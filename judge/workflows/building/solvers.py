"""Build a plan's solvers."""

import logging
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from judge.build.builder import Kind
from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.grading.oracle import BuiltSolver
from judge.model.errors import JudgeError, NotApplicable
from judge.model.events import Progress
from judge.model.plan import Plan
from judge.model.problem import Solver, cases_in
from judge.model.results import Setup, SolverResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_at, size_of
from judge.storage.text import read_clean, without_broken_end
from judge.workflows.building.helpers import sources_of
from judge.workflows.context import Context

_log = logging.getLogger(__name__)

_MAX_SHOWN_BYTES = 64 * 1024


class BuildResults(NamedTuple):
    outcomes: dict[Solver, BuiltSolver | SolverResult]  # a result, if it cannot run
    sources: dict[Solver, tuple[tuple[str, str], ...]]  # as they were when they were built

    @property
    def solvers(self) -> list[BuiltSolver]:
        return [outcome for outcome in self.outcomes.values() if isinstance(outcome, BuiltSolver)]

    def merged(self, results: Iterable[SolverResult]) -> tuple[SolverResult, ...]:
        """With those of the solvers that could not run, in the plan's order."""
        merged = self.outcomes | {result.solver: result for result in results}
        done = (result for result in merged.values() if isinstance(result, SolverResult))
        return tuple(
            result._replace(sources=self.sources.get(result.solver, ())) for result in done
        )


def build_solvers(plan: Plan, context: Context) -> Generator[Progress, None, BuildResults]:
    problem = plan.problem
    if not plan.solvers:
        if problem.package and problem.time_rule is None:
            raise NotApplicable("no solvers: the package lists none; name one beside it")
        folder = "submissions/accepted" if problem.package else f"solutions/{problem.name}"
        raise NotApplicable(f"no solvers: put one in {folder}/")
    context.cache.solvers |= {os.path.realpath(solver.path) for solver in plan.solvers}
    if sandbox := context.builder.sandbox:
        sandbox.hide(_private_folders(plan))
        sandbox.solvers |= {solver.path.resolve() for solver in plan.solvers}

    def build(solver: Solver, runner: Runner) -> BuiltSolver | SolverResult:
        if solver.defect:
            return SolverResult(solver, Verdict.CE, as_expected=False, detail=solver.defect)
        try:
            sources = sources_of("solver", solver.path, plan)
            built = context.builder.build(Kind.SOLVER, sources, runner)
        except CompileError as error:
            is_expected = Verdict.CE in solver.expectation.overall
            return SolverResult(solver, Verdict.CE, is_expected, detail=str(error))
        except MissingToolchain as error:
            return SolverResult(solver, Verdict.SKIP, as_expected=True, detail=str(error))
        except WorkerLost as error:
            return SolverResult(solver, Verdict.JE, as_expected=False, detail=str(error))
        language, program = built.toolchain.language, built.program
        limits = plan.limits_for(language.id, built.allowance)
        start = "warm" if program.warm else "cold"
        _log.debug("%s: %s, %s, %g s, %g MB", solver.name, language.name, start, *limits[:2])
        setup = Setup(language.id, language.name, built.toolchain.version, limits, program.warm)
        return BuiltSolver(solver, program, setup)

    outcomes: dict[Solver, BuiltSolver | SolverResult] = {}
    for done in context.local.map_unordered(build, plan.solvers, outcomes.__setitem__):
        yield Progress(f"{problem.heading}: building", done, len(plan.solvers))
    shown = plan.solvers if "html" in context.options.reports else ()
    texts = {solver: tuple(_texts(solver, plan)) for solver in shown}
    return BuildResults({solver: outcomes[solver] for solver in plan.solvers}, texts)


def _texts(solver: Solver, plan: Plan) -> Iterator[tuple[str, str]]:
    """The files of a solver, for the page. A link might lead to a file that is not the solver's."""
    bundle = plan.bundles.get(solver.path) or plan.programs.get(solver.path)
    room = _MAX_SHOWN_BYTES
    for name, file in bundle.files if bundle else [(solver.path.name, solver.path)]:
        if isinstance(file, Path) and (file.is_symlink() or not file.is_file()):
            continue
        with suppress(OSError, JudgeError):
            text = read_clean(without_broken_end(read_at(file, 0, room)))
            if text and b"\0" not in text:
                cut = "...\n" * (size_of(file) > room)
                yield name, text.decode(errors="replace") + cut
                room = max(0, room - len(text))


def _private_folders(plan: Plan) -> Iterator[Path]:
    problem = plan.problem
    cases = chain(cases_in(plan.groups), cases_in(problem.groups))
    files = [plan.reference, *plan.checking.programs, *(solver.path for solver in plan.solvers)]
    blobs = (blob for case in cases for blob in (case.input, case.answer))
    files += [blob for blob in blobs if isinstance(blob, Path)]
    yield from (file.parent for file in files if file)
    yield from (solver.student_folder.parent for solver in plan.solvers if solver.student_folder)
    yield from filter(None, [problem.package, problem.folder and problem.folder.parents[1]])

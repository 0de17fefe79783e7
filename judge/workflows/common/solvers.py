"""Build a plan's solvers."""

import logging
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from judge.build.builder import Kind
from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.grading.oracle import BuiltSolver
from judge.model.errors import NotApplicable
from judge.model.events import Progress
from judge.model.plan import Plan
from judge.model.problem import Solver, cases_in
from judge.model.results import Setup, SolverResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner, WorkerLost
from judge.workflows.common.helpers import sources_of
from judge.workflows.context import Context

_log = logging.getLogger(__name__)


class BuildResults(NamedTuple):
    outcomes: dict[Solver, BuiltSolver | SolverResult]  # a result, if it cannot run

    @property
    def solvers(self) -> list[BuiltSolver]:
        return [outcome for outcome in self.outcomes.values() if isinstance(outcome, BuiltSolver)]

    def merged(self, results: Iterable[SolverResult]) -> tuple[SolverResult, ...]:
        """With those of the solvers that could not run, in the plan's order."""
        merged = self.outcomes | {result.solver: result for result in results}
        return tuple(result for result in merged.values() if isinstance(result, SolverResult))


def build_solvers(plan: Plan, context: Context) -> Generator[Progress, None, BuildResults]:
    problem = plan.problem
    if not plan.solvers:
        folder = "submissions/accepted" if problem.package else f"solutions/{problem.name}"
        raise NotApplicable(f"no solvers: put one in {folder}/")
    if sandbox := context.builder.sandbox:
        sandbox.hide(_private_folders(plan))
        sandbox.solvers |= {solver.path.resolve() for solver in plan.solvers}

    def build(solver: Solver, runner: Runner) -> BuiltSolver | SolverResult:
        try:
            built = context.builder.build(Kind.SOLVER, sources_of(solver.path, plan), runner)
        except CompileError as error:
            return SolverResult(solver, Verdict.CE, as_expected=False, detail=str(error))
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
        yield Progress(f"{problem.name}: building", done, len(plan.solvers))
    return BuildResults({solver: outcomes[solver] for solver in plan.solvers})


def _private_folders(plan: Plan) -> Iterator[Path]:
    problem = plan.problem
    cases = chain(cases_in(plan.groups), cases_in(problem.groups))
    files = [plan.reference, *plan.checking.programs, *(solver.path for solver in plan.solvers)]
    blobs = (blob for case in cases for blob in (case.input, case.answer))
    files += [blob for blob in blobs if isinstance(blob, Path)]
    yield from (file.parent for file in files if file)
    yield from filter(None, [problem.package, problem.folder and problem.folder.parents[1]])

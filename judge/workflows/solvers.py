"""What all workflows begin with: go through the problems, and build each one's solvers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.grading.oracle import BuiltSolver
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.problem import Problem, Solver
from judge.model.results import Event, ProblemResult, Progress, Setup, SolverResult
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner, WorkerLost
from judge.workflows.context import Resources

Work = Callable[[Problem, Resources], Generator[Event, None, ProblemResult]]


class NotApplicable(Exception):
    """The problem lacks something that this command needs. Its message says what."""


def each_problem(work: Work, problems: Sequence[Problem], resources: Resources) -> Iterator[Event]:
    """If the pool is interrupted, this ends early, with the results that are known by then."""
    with suppress(Interrupted):
        for problem in problems:
            if resources.pool.is_interrupted:
                return
            try:
                if problem.unsupported_reason:
                    raise NotApplicable(problem.unsupported_reason)
                yield (yield from work(problem, resources))
            except NotApplicable as lack:
                yield ProblemResult(problem, (), str(lack))
            except BrokenProblem as error:
                unjudged = (
                    SolverResult(s, Verdict.JE, False, detail=str(error)) for s in problem.solvers
                )
                yield ProblemResult(problem, tuple(unjudged), str(error))


class BuildResults(NamedTuple):
    built: dict[Solver, BuiltSolver | SolverResult]  # a result, if it cannot run

    @property
    def entrants(self) -> list[BuiltSolver]:
        return [outcome for outcome in self.built.values() if isinstance(outcome, BuiltSolver)]

    def in_order(self, results: Iterable[SolverResult]) -> tuple[SolverResult, ...]:
        """The entrants' results among those of the solvers that could not run."""
        of = {result.solver: result for result in results}
        return tuple(
            of[solver] if isinstance(outcome, BuiltSolver) else outcome
            for solver, outcome in self.built.items()
        )


def build_solvers(
    problem: Problem, resources: Resources
) -> Generator[Progress, None, BuildResults]:
    if not problem.solvers:
        place = "submissions/accepted" if problem.package else f"solutions/{problem.name}"
        raise NotApplicable(f"no solvers: put one in {place}/")

    if sandbox := resources.builder.sandbox:
        sandbox.hide(_folders_of(problem))

    def build(solver: Solver, runner: Runner) -> BuiltSolver | SolverResult:
        try:
            built = resources.builder.solver(solver.path, runner, problem.bundles.get(solver.path))
        except CompileError as error:
            return SolverResult(solver, Verdict.CE, as_expected=False, detail=str(error))
        except MissingToolchain as error:
            return SolverResult(solver, Verdict.SKIP, as_expected=True, detail=str(error))
        except WorkerLost as error:
            return SolverResult(solver, Verdict.JE, as_expected=False, detail=str(error))
        language, program = built.toolchain.language, built.program
        limits = problem.limits_for(language.id, built.allowance)
        setup = Setup(language.id, language.name, built.toolchain.version, limits, program.warm)
        return BuiltSolver(solver, program, setup)

    outcomes: dict[Solver, BuiltSolver | SolverResult] = {}
    for done in resources.pool.drive(build, problem.solvers, outcomes.__setitem__):
        yield Progress(f"{problem.name}: building", done, len(problem.solvers))
    return BuildResults({solver: outcomes[solver] for solver in problem.solvers})


def _folders_of(problem: Problem) -> Iterator[Path]:
    files = [problem.reference, problem.interactor, *problem.checkers]
    files += [solver.path for solver in problem.solvers]
    files += [
        one for case in problem.cases for one in (case.input, case.answer) if isinstance(one, Path)
    ]
    yield from (file.parent for file in files if file)
    yield from filter(None, [problem.package, problem.folder and problem.folder.parents[1]])

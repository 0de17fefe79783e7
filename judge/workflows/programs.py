"""Build a problem's programs: its solvers, and the helpers that judging them needs."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path

from judge.checking.checker import Checker
from judge.execution.build import CompileError
from judge.execution.program import Program
from judge.execution.runner import Runner
from judge.execution.toolchain import MissingToolchain
from judge.model.errors import BrokenProblem
from judge.model.problem import Comparison, Problem, Solver
from judge.model.results import Progress, Setup, SolverResult
from judge.model.verdict import Verdict
from judge.problems.inputs import HOST, Inputs
from judge.storage.files import shown
from judge.workflows.resources import Resources


@dataclass(frozen=True, slots=True)
class Entrant:
    """A solver that is ready to run."""

    solver: Solver
    program: Program
    setup: Setup


def build_solvers(
    problem: Problem, resources: Resources
) -> Generator[Progress, None, dict[Solver, Entrant | SolverResult]]:
    """For each solver, its program, or its result if it has none."""

    def build(solver: Solver, runner: Runner) -> Entrant | SolverResult:
        try:
            built = resources.builder.solver(solver.path, runner)
        except CompileError as error:
            return SolverResult(solver, Verdict.CE, as_expected=False, detail=str(error))
        except MissingToolchain as error:
            return SolverResult(solver, Verdict.SKIP, as_expected=True, detail=str(error))
        language = built.toolchain.language
        limits = problem.limits_for(language.id, built.allowance)
        setup = Setup(
            language.id, language.name, built.toolchain.version, limits, built.program.warm
        )
        return Entrant(solver, built.program, setup)

    outcomes: dict[Solver, Entrant | SolverResult] = {}
    for done in resources.pool.drive(build, problem.solvers, outcomes.__setitem__):
        yield Progress(f"{problem.name}: building", done, len(problem.solvers))
    return outcomes


def build_check(problem: Problem, resources: Resources) -> Comparison | Checker:
    if problem.checker is None:
        return problem.comparison
    program = _build_helper("checker", problem.checker, resources.builder.helper, resources)
    return Checker(shown(problem.checker), program, problem.protocol, problem.helper_limits)


def build_reference(reference: Path, resources: Resources) -> Program:
    return _build_helper("reference", reference, resources.builder.helper, resources)


def build_inputs(problem: Problem, resources: Resources) -> Inputs | None:
    if problem.inputs is None:
        return None
    script, host = (
        _build_helper("script", source, resources.builder.own_script, resources)
        for source in (problem.inputs, HOST)
    )
    return Inputs(
        problem.inputs, script.fingerprint + host.fingerprint, host, problem.helper_limits
    )


def _build_helper(
    role: str, source: Path, build: Callable[[Path, Runner], Program], resources: Resources
) -> Program:
    try:
        return resources.pool.map(build, [source])[0]
    except CompileError as error:
        raise BrokenProblem(f"the {role} {shown(source)} does not compile:\n{error}") from None
    except MissingToolchain as error:
        raise BrokenProblem(f"the {role} {shown(source)} cannot run: {error}") from None

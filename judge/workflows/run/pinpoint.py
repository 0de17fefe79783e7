"""When a file of T tests fails in `judge run`, find the test that is to blame."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.grading.oracle import BuiltSolver, Trial
from judge.model.errors import BrokenProblem
from judge.model.limits import MB
from judge.model.problem import Case, Problem
from judge.model.results import Progress, SolverResult
from judge.model.search import Method
from judge.model.verdict import Verdict
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, size_of
from judge.workflows.context import Resources
from judge.workflows.findings import with_input_file
from judge.workflows.search_tools import build_format, build_oracle

_SECONDS = 20
_MAX_FILE_BYTES = 8 * MB
_MAX_TESTS_WORTH_SHOWING = 10


def pinpoint(
    problem: Problem,
    results: dict[BuiltSolver, SolverResult],
    cases: Sequence[Case],
    resources: Resources,
) -> Iterator[Progress]:
    """Add a counterexample to each result for which one is found."""
    case_named = {case.name: case for case in cases}
    failures = [
        (entrant, first)
        for entrant, result in results.items()
        if (first := result.first_unexpected)
        and first.verdict not in (Verdict.JE, Verdict.SKIP)
        and size_of(case_named[first.name].input) <= _MAX_FILE_BYTES
    ]
    if not failures:
        return
    with suppress(BrokenProblem):  # the verdicts stand without this
        input_format = build_format(problem, resources)
        if not input_format.has_tests:
            return
        oracle = build_oracle(problem, [], resources)

        def cut(index: int, runner: Runner) -> None:
            entrant, failure = failures[index]
            trial = Trial(read_all(case_named[failure.name].input), None, failure)
            reducer = Reducer(entrant, trial, oracle, input_format)
            reducer.cut_tests(time.monotonic() + _SECONDS, runner)
            example = reducer.counterexample()
            if example.method is Method.TESTS and example.tests <= _MAX_TESTS_WORTH_SHOWING:
                found = with_input_file(reducer.best.result, example, resources), example
                results[entrant] = results[entrant]._replace(counterexample=found)

        for done in resources.pool.drive(cut, range(len(failures))):
            yield Progress(f"{problem.name}: finding the failing test", done, len(failures))

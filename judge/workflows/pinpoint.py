"""When a file of T tests fails in `judge run`, find the test that is to blame."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from judge.execution.runner import Runner
from judge.grading.referee import Entrant, Trial
from judge.model.errors import BrokenProblem
from judge.model.limits import MB
from judge.model.problem import Case, Problem
from judge.model.results import Progress, SolverResult
from judge.model.search import Method
from judge.model.verdict import Verdict
from judge.storage.blobs import read_all, size_of
from judge.workflows.culprit import Culprit
from judge.workflows.findings import with_input_file
from judge.workflows.resources import Resources
from judge.workflows.search_tools import build_format, build_referee

_SECONDS = 20
_LARGEST_FILE_BYTES = 8 * MB
_MOST_TESTS_WORTH_SHOWING = 10


def pinpoint(
    problem: Problem,
    results: dict[Entrant, SolverResult],
    cases: Sequence[Case],
    resources: Resources,
) -> Iterator[Progress]:
    """Add a counterexample to each result for which one is found."""
    case_named = {case.name: case for case in cases}
    failures = [
        (entrant, first)
        for entrant, result in results.items()
        if (first := result.first_surprise)
        and first.verdict not in (Verdict.JE, Verdict.SKIP)
        and size_of(case_named[first.name].input) <= _LARGEST_FILE_BYTES
    ]
    if not failures:
        return
    with suppress(BrokenProblem):  # the verdicts stand without this
        input_format = build_format(problem, resources)
        if not input_format.has_tests:
            return
        referee = build_referee(problem, [], resources)

        def cut(index: int, runner: Runner) -> None:
            entrant, failure = failures[index]
            trial = Trial(read_all(case_named[failure.name].input), None, failure)
            culprit = Culprit(entrant, trial, referee, input_format)
            culprit.cut_tests(time.monotonic() + _SECONDS, runner)
            example = culprit.counterexample()
            if example.method is Method.TESTS and example.tests <= _MOST_TESTS_WORTH_SHOWING:
                found = with_input_file(culprit.best.result, example, resources), example
                results[entrant] = results[entrant]._replace(counterexample=found)

        for done in resources.pool.drive(cut, range(len(failures))):
            yield Progress(f"{problem.name}: finding the failing test", done, len(failures))

"""When a file of T tests fails, find the tests that cause the failure."""

import time
from collections.abc import Generator
from contextlib import suppress

from judge.grading.oracle import BuiltSolver, Trial
from judge.model.errors import BrokenProblem, Interrupted
from judge.model.events import Progress
from judge.model.limits import MB
from judge.model.results import FailingInput
from judge.model.search import Method
from judge.model.verdict import Verdict
from judge.reduce.passes import remove_tests
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, size_of
from judge.workflows.building.helpers import build_format
from judge.workflows.building.oracle import build_oracle
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged
from judge.workflows.searching.findings import with_input_file

_SECONDS = 20
_MAX_FILE_BYTES = 8 * MB
_MAX_TESTS_WORTH_SHOWING = 10


def find_failing_tests(
    judged: Judged, context: Context
) -> Generator[Progress, None, dict[BuiltSolver, FailingInput | None]]:
    inputs = {case.name: case.input for case in judged.cases}
    failures = {
        built: first
        for built, result in judged.results.items()
        if (first := result.first_unexpected)
        and first.verdict not in (Verdict.JE, Verdict.SKIP)
        and not first.may_be_another_answer
        and size_of(inputs[first.name]) <= _MAX_FILE_BYTES
    }

    def reduce(built: BuiltSolver, runner: Runner) -> FailingInput | None:
        trial = Trial(read_all(inputs[failures[built].name]), None, failures[built])
        reducer = Reducer(built, trial, oracle, input_format)
        reducer.apply(remove_tests, time.monotonic() + _SECONDS, runner)
        example = reducer.failing_input()
        is_useful = example.method is Method.TESTS and example.tests <= _MAX_TESTS_WORTH_SHOWING
        return with_input_file(example, context.cache) if is_useful else None

    examples: dict[BuiltSolver, FailingInput | None] = {}
    with suppress(BrokenProblem, Interrupted):  # the verdicts stand without this
        if failures and (input_format := build_format(judged.plan, context)).has_tests:
            oracle = build_oracle(judged.plan, [], context)
            stage = f"{judged.plan.problem.heading}: finding the failing test"
            for done in context.local.map_unordered(reduce, failures, examples.__setitem__):
                yield Progress(stage, done, len(failures))
    return examples

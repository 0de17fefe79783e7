"""Build the solvers, and fuzz them."""

from collections.abc import Generator

from judge.model.events import Event
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.workflows.building.solvers import build_solvers
from judge.workflows.context import Context
from judge.workflows.fuzzing.fuzzer import Fuzzer, prepare_fuzzing
from judge.workflows.judging.feedback import with_scores
from judge.workflows.judging.time_limit import infer_time_limit


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    plan, _ = yield from infer_time_limit(plan, context)
    builds = yield from build_solvers(plan, context)
    fuzzer = Fuzzer(prepare_fuzzing(plan, builds.solvers, context), builds.solvers, context)
    yield from fuzzer.run()
    return (yield from with_scores(fuzzer.result(builds), context))

"""The parts of a search, on real programs, for tests that call them directly."""

from contextlib import closing, contextmanager
from typing import NamedTuple

from judge import Source
from judge.api.context import JobSlots, open_context
from judge.api.keywords import options_from
from judge.commands.registry import COMMANDS
from judge.runtime.worker_pool import WorkerPool
from judge.storage.memo import Memo
from judge.workflows.building.helpers import build_format, build_host
from judge.workflows.building.oracle import build_oracle
from judge.workflows.building.solvers import build_solvers
from judge.workflows.planning.plans import load_languages, make_plans


class Search(NamedTuple):
    context: object
    solvers: list
    oracle: object
    input_format: object
    hypothesis: object


@contextmanager
def open_search(judge, monkeypatch, files, *solvers):
    """`files` are those of the problem's folder."""
    judge.write(
        {"solutions/p/.keep": ""} | {f"cases/p/{name}": text for name, text in files.items()}
    )
    monkeypatch.chdir(judge.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(judge.cache.parent))
    monkeypatch.setenv("PATH", judge.environment["PATH"])
    targets = tuple(Source(text, "python") for text in solvers)
    options = options_from(COMMANDS["fuzz"], targets, {"problem": "p"})
    languages = load_languages(options)
    ((plan, _),) = make_plans(options, languages)
    pool = WorkerPool(4)
    with closing(pool), open_context(options, languages, JobSlots(1), Memo(), pool) as context:
        built = result_of(build_solvers(plan, context)).solvers
        oracle, input_format = build_oracle(plan, built, context), build_format(plan, context)
        yield Search(context, built, oracle, input_format, build_host(None, plan, context))


def result_of(events):
    try:
        while True:
            next(events)
    except StopIteration as end:
        return end.value

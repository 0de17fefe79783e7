"""What a workflow works with, for the length of one request."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.executors.base import Executor
from judge.executors.threads import JobSlots, ThreadExecutor
from judge.model.diagnostics import Diagnostics
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.storage.cache import Cache, user_cache_folder
from judge.storage.files import scratch_folder
from judge.storage.memo import Memo


class Context(NamedTuple):
    options: Options
    scratch: Path
    cache: Cache
    builder: Builder
    local: ThreadExecutor
    executor: Executor  # for the bulk of the runs: a cluster, or `local`
    diagnostics: Diagnostics  # of the current problem


@contextmanager
def open_context(
    options: Options, languages: Languages, slots: JobSlots, memo: Memo
) -> Iterator[Context]:
    """`slots` and `memo` are a session's. Everything else is gone afterwards."""
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        local = stack.enter_context(closing(ThreadExecutor(slots, scratch, options.jobs)))
        cache = Cache(user_cache_folder(), scratch, reuse=not options.no_cache)
        sandbox = None
        if options.sandbox:
            from judge.build.sandbox import Sandbox

            sandbox = local.call(partial(Sandbox, (Path.cwd(), scratch, cache.folder), memo))
        builder = Builder(
            languages, cache, memo, cold=options.cold, sanitize=options.sanitize, sandbox=sandbox
        )
        executor: Executor = local
        if options.cluster is not None:
            try:
                from judge.executors.dask.executor import open_cluster
            except ModuleNotFoundError:
                raise JudgeError(
                    "--cluster needs Dask: install the judge with its extra, as in "
                    "pip install '.[cluster]'"
                ) from None
            executor = stack.enter_context(open_cluster(options.cluster, builder, local))
        yield Context(options, scratch, cache, builder, local, executor, Diagnostics())

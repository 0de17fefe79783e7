"""Set up what one request works with, from what a session shares between its requests."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.executors.base import Executor
from judge.executors.threads import ThreadExecutor
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.plan import Diagnostics
from judge.runtime.worker_pool import WorkerPool
from judge.storage.cache import Cache, user_cache_folder
from judge.storage.files import scratch_folder
from judge.storage.memo import Memo
from judge.workflows.context import Context


class JobSlots:
    """A fair semaphore that bounds how many units run at once, over all of a session's calls."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._semaphore = threading.Semaphore(count)
        self._turnstile = threading.Lock()  # or a thread could retake its slot before a waiter

    def __enter__(self) -> None:
        with self._turnstile:
            self._semaphore.acquire()

    def __exit__(self, *_: object) -> None:
        self._semaphore.release()


@contextmanager
def open_context(
    options: Options, languages: Languages, slots: JobSlots, memo: Memo, pool: WorkerPool
) -> Iterator[Context]:
    """`slots`, `memo` and `pool` are the session's. Everything else is gone afterwards."""
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        jobs = min(options.jobs or slots.count, slots.count)
        local = stack.enter_context(closing(ThreadExecutor(jobs, scratch, slots, pool)))
        cache = Cache(user_cache_folder(), scratch, reuse=not options.no_cache)
        sandbox = None
        if options.sandbox:
            from judge.build.sandbox import Sandbox

            sandbox = local.call(partial(Sandbox, (Path.cwd(), scratch, cache.folder), memo))
        builder = Builder(
            languages,
            cache,
            memo,
            cold=options.cold,
            sanitize=options.sanitize,
            fork_servers=options.command.uses_fork_servers,
            sandbox=sandbox,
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

"""What every workflow works with, for the length of one command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.executors.threads import Crew, Pool
from judge.storage.cache import Cache, user_cache_folder
from judge.storage.files import scratch_folder


class Resources(NamedTuple):
    scratch: Path
    cache: Cache
    builder: Builder
    pool: Pool
    crew: Crew
    reuses_results: bool


@contextmanager
def open_resources(
    languages: Languages,
    *,
    jobs: int,
    cold: bool = False,
    sanitize: bool = False,
    sandbox: bool = False,
    reuse: bool = True,
) -> Iterator[Resources]:
    with scratch_folder() as scratch, closing(Pool(jobs, scratch)) as pool:
        cache = Cache(user_cache_folder(), scratch)
        walls = None
        if sandbox:
            from judge.build.sandbox import Sandbox

            (walls,) = pool.map(Sandbox, [(Path.cwd(), scratch, cache.folder)])
        builder = Builder(languages, cache, cold=cold, sanitize=sanitize, sandbox=walls)
        try:
            yield Resources(scratch, cache, builder, pool, pool, reuse)
        finally:
            cache.trim()

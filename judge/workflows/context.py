"""What a workflow works with, for the length of one request."""

from pathlib import Path
from typing import NamedTuple

from judge.build.builder import Builder
from judge.executors.base import Executor
from judge.executors.threads import ThreadExecutor
from judge.model.options import Options
from judge.model.plan import Diagnostics
from judge.storage.cache import Cache


class Context(NamedTuple):
    options: Options
    scratch: Path
    cache: Cache
    builder: Builder
    local: ThreadExecutor
    executor: Executor  # for the bulk of the runs: a cluster, or `local`
    diagnostics: Diagnostics  # of the current problem

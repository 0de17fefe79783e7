"""Search on a cluster, while this machine's jobs follow up what it finds."""

import operator
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from judge.model.errors import Interrupted, JudgeError
from judge.runtime.runner import Runner
from judge.workflows.context import Context

Step = Callable[[Runner], None]


def idle(_: Runner) -> None:
    """A step for a job that may get work soon."""
    time.sleep(0.02)


def uses_cluster(needs: object, context: Context) -> bool:
    """Whether there is one, and it can be sent all the programs in `needs`."""
    if context.executor.can_send(needs):
        return True
    if context.executor.address:
        cause = "a program's files cannot be listed, or its flags name a path of yours"
        context.diagnostics.warn(f"the search ran on this machine, not on the cluster: {cause}")
    return False


def with_local_steps(
    search: Callable[[], Iterator[int]],
    take_step: Callable[[], Step | None],
    may_go_on: Callable[[], bool],
    is_late: Callable[[], bool],
    context: Context,
) -> Iterator[int]:
    """A step may give the search more to do, so it starts again for as long as it `may_go_on`.
    Once it `is_late`, the units that are under way are given up."""
    is_over = False

    def steps() -> Iterator[Step]:
        while (step := take_step()) or not is_over:
            yield step or idle

    local = context.local.map_unordered(operator.call, steps())
    try:
        while True:
            yield next(local, 0)  # the first starts its threads, and any may raise their error
            for done in search():
                yield done
                if is_late():
                    break
            if not may_go_on():
                break
    except (Interrupted, JudgeError):
        is_over = True
        with suppress(Interrupted):
            yield from local
        raise
    finally:
        is_over = True
    yield from local

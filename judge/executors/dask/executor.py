"""Hand units of work to a cluster in chunks, and record each outcome once."""

import os
import pickle
import queue
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, Generic

from judge.build.builder import Builder
from judge.executors.base import TICK_SECONDS, Executor, Outcome, Unit
from judge.executors.dask.connection import TIMEOUT_SECONDS, connected, identity
from judge.executors.dask.remote_worker import ChunkOutcome, Job, end_job, run_chunk, states_here
from judge.executors.dask.serialization import NotPortable, Packer
from judge.executors.threads import ThreadExecutor
from judge.model.errors import Interrupted, JudgeError
from judge.runtime.runner import Runner
from judge.storage.reads import Read, State

_CHUNK_SECONDS = 0.5
_MAX_CHUNK = 500
_MAX_PAYLOAD_BYTES = 16 * 2**20  # or one case, if that is more


@contextmanager
def open_cluster(address: str, builder: Builder, local: ThreadExecutor) -> Iterator[Executor]:
    with connected(address) as client:
        cluster = DaskExecutor(address, client, builder, local)
        try:
            yield cluster
        finally:
            cluster.end()


class DaskExecutor(Executor):
    """Units that cannot be sent are done by `local`."""

    def __init__(self, address: str, client: Any, builder: Builder, local: ThreadExecutor) -> None:
        self.address = address
        self._client = client
        self._local = local
        self._job = Job(
            id=os.urandom(8).hex(),
            identity=identity(),
            languages=builder.languages,
            cold=builder.cold,
            sanitize=builder.sanitize,
            fork_servers=builder.fork_servers,
            sandbox=bool(builder.sandbox),
            reuses_cache=builder.cache.reuse,
        )
        self._packer = Packer(builder)
        self._payload_of: dict[str, Any] = {}  # for each key, the future of its payload
        self._threads = 1
        self._counted_at = self._had_workers_at = 0.0
        builder.cache.ask_cluster = self._states_on

    def can_send(self, value: object) -> bool:
        with suppress(NotPortable):
            return bool(self._packer.pack(value))
        return False

    def map_unordered(
        self,
        work: Callable[[Unit, Runner], Outcome],
        units: Iterable[Unit],
        record: Callable[[Unit, Outcome], None] = lambda unit, outcome: None,
        is_wanted: Callable[[Unit], bool] = lambda unit: True,
    ) -> Iterator[int]:
        backlog = _Backlog(iter(units), is_wanted)
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        in_flight: dict[Any, list[Unit]] = {}
        done, size = 0, 1
        while True:
            while len(in_flight) < 2 * self._thread_count():
                if not (sent := self._send(work, backlog, size)):
                    break
                in_flight[sent[0]] = sent[1]
                sent[0].add_done_callback(finished.put)
            if not in_flight:
                break
            if self._local.is_interrupted:
                raise Interrupted
            with suppress(queue.Empty):
                future = finished.get(timeout=TICK_SECONDS)
                chunk, (outcomes, seconds, reads) = in_flight.pop(future), self._result(future)
                for key, states in reads.items():
                    program = self._packer.programs[key]
                    if program.reads and states is not None:
                        program.reads.add(states)
                    else:
                        program.stop_tracing()
                for unit, outcome in zip(chunk, outcomes, strict=False):
                    record(unit, outcome)
                backlog.returned.extendleft(reversed(chunk[len(outcomes) :]))
                done += len(outcomes)
                fitting = int(len(outcomes) * _CHUNK_SECONDS / max(seconds, 1e-3))
                size = max(1, min(fitting, 8 * size, _MAX_CHUNK))
            yield done

        def do_here(unit: Unit, runner: Runner) -> Outcome:
            runner.host = socket.gethostname()
            return work(unit, runner)

        for more in self._local.map_unordered(do_here, backlog.local, record, is_wanted):
            yield done + more

    def end(self) -> None:
        with suppress(Exception):  # a worker that is not told closes by itself
            if self._client.status == "running":
                self._client.run(end_job, self._job.id, on_error="ignore", callback_timeout=3)

    def _states_on(self, machine: str, reads: list[Read]) -> list[State] | None:
        """None unless that machine has workers, and they agree."""
        answers = self._client.run(states_here, reads, callback_timeout=TIMEOUT_SECONDS).values()
        own = [states for name, states in answers if name == machine]
        return own[0] if own and all(states == own[0] for states in own) else None

    def _send(
        self, work: object, backlog: "_Backlog[Unit]", size: int
    ) -> tuple[Any, list[Unit]] | None:
        chunk: list[Unit] = []
        packed: list[bytes] = []
        try:
            packed_work, keys = self._packer.pack(work)
        except NotPortable:
            backlog.local += backlog
            return None
        for unit in backlog:
            try:
                content, more_keys = self._packer.pack(unit)
            except NotPortable:
                backlog.local.append(unit)
                continue
            chunk.append(unit)
            packed.append(content)
            keys |= more_keys
            if len(chunk) == size or self._packer.fresh_bytes > _MAX_PAYLOAD_BYTES:
                break
        if not chunk:
            return None
        if payload := self._packer.take_payload():
            # A task, not scattered data: the scheduler can make it again if its holder dies.
            future = self._submit(pickle.loads, pickle.dumps(payload))
            self._payload_of |= dict.fromkeys(payload, future)
        payloads = {self._payload_of[key].key: self._payload_of[key] for key in keys}
        request = pickle.dumps((self._job, packed_work, packed))
        return self._submit(run_chunk, request, *payloads.values()), chunk

    def _submit(self, *call: object) -> Any:
        if self._client.status != "running":
            raise self._lost("the scheduler has gone")
        return self._client.submit(*call, key=f"judge-{os.urandom(12).hex()}")

    def _result(self, future: Any) -> ChunkOutcome:
        try:
            result: ChunkOutcome | Exception = future.result()
        except Exception as error:
            is_gone = self._client.status != "running" or future.cancelled()
            cause = "the scheduler has gone" if is_gone else f"a worker failed: {error}"
            raise self._lost(cause) from None
        if isinstance(result, Exception):
            raise result
        return result

    def _thread_count(self) -> int:
        """Workers come and go. If none is left, one may yet be restarted."""
        if (now := time.monotonic()) > self._counted_at + 1:
            try:
                threads = sum(self._client.nthreads(callback_timeout=TIMEOUT_SECONDS).values())
            except Exception:
                raise self._lost("the scheduler has gone") from None
            if threads or now > self._counted_at + TIMEOUT_SECONDS:
                self._had_workers_at = now
            elif now > self._had_workers_at + 3 * TIMEOUT_SECONDS:
                raise self._lost("all of its workers have gone")
            self._threads, self._counted_at = max(1, threads), now
        return self._threads

    def _lost(self, cause: str) -> JudgeError:
        return JudgeError(f"--cluster {self.address}: {cause}")


class _Backlog(Generic[Unit]):
    def __init__(self, units: Iterator[Unit], is_wanted: Callable[[Unit], bool]) -> None:
        self.returned: deque[Unit] = deque()  # by a worker that ran out of time for its chunk
        self.local: list[Unit] = []  # those that cannot be sent
        self._units = units
        self._is_wanted = is_wanted

    def __iter__(self) -> Iterator[Unit]:
        returned = (self.returned.popleft() for _ in range(len(self.returned)))
        return (unit for unit in chain(returned, self._units) if self._is_wanted(unit))

"""The judge inside a Dask worker: it unpacks payloads, builds programs and does units of work."""

import io
import pickle
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from distributed import get_worker

from judge.build.builder import Builder
from judge.build.compiling import CompileError
from judge.build.languages import Languages
from judge.build.toolchain import MissingToolchain
from judge.executors.dask.connection import identity, mismatch
from judge.executors.dask.serialization import CACHE_KEY, Payload, PayloadItem, ProgramSpec
from judge.model.errors import BrokenProblem, Interrupted, JudgeError
from judge.model.results import CaseResult
from judge.runtime.environment import base_environment
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import digest_of_values, read_all
from judge.storage.cache import Cache, user_cache_folder
from judge.storage.files import SCRATCH_SUFFIX, new_folder, remove_tree, write_chunks, write_tree
from judge.storage.memo import Memo
from judge.storage.reads import Read, State, current_state

_MAX_CHUNK_SECONDS = 1.0  # the rest goes back, so that it can be dropped or shared out
_ABANDONED_SECONDS = 60.0  # a RemoteWorker can be set up again from any chunk
_MAX_WORKERS_PER_THREAD = 64
_ENVIRONMENT = Read("the environment")  # stands for the variables of a worker


class Job(NamedTuple):
    """The settings of one request."""

    id: str
    identity: tuple[str, str]
    languages: Languages
    cold: bool
    sanitize: bool
    fork_servers: bool
    sandbox: bool
    reuses_cache: bool


class ChunkOutcome(NamedTuple):
    outcomes: list[Any]  # of a chunk's first units
    seconds: float  # that they took, without building
    reads: dict[str, dict[Read, State] | None]  # by programs' keys; None if not all are known


class RemoteWorker:
    def __init__(self, job: Job, folder: Path) -> None:
        self.users = 0
        self.used_at = time.monotonic()
        self._host = socket.gethostname()
        self._scratch = Path(tempfile.mkdtemp(SCRATCH_SUFFIX, dir=folder)).resolve()
        self._cache = Cache(user_cache_folder(), self._scratch, reuse=job.reuses_cache)
        self._runners: dict[int, Runner] = {}  # by thread
        self._memo = memo = Memo()
        self._is_interrupted = False
        sandbox = None
        if job.sandbox:
            from judge.build.sandbox import Sandbox

            with closing(Runner(self._scratch)) as runner:
                sandbox = Sandbox([folder, self._cache.folder], memo, runner)
        self._builder = Builder(
            job.languages,
            self._cache,
            memo,
            cold=job.cold,
            sanitize=job.sanitize,
            fork_servers=job.fork_servers,
            sandbox=sandbox,
        )

    def do(self, work: bytes, units: Sequence[bytes], payloads: Sequence[Payload]) -> ChunkOutcome:
        if (thread := threading.get_ident()) not in self._runners:
            self._runners[thread] = Runner(self._scratch, self._host)
        runner = self._runners[thread]

        def resolve(key: str) -> Any:
            if key == CACHE_KEY:
                return self._cache
            items = (payload[key] for payload in payloads if key in payload)
            value = self._memo.get(key, lambda: self._unpack(next(items), runner))
            if isinstance(value, Program):
                programs.add(key)
                used[key] = value
            return value

        programs: set[str] = set()
        used: dict[str, Program] = {}
        function = _load(work, resolve)
        common, outcomes, seconds = set(programs), [], 0.0
        until = time.monotonic() + _MAX_CHUNK_SECONDS
        for packed in units:
            if self._is_interrupted:
                raise Interrupted
            programs.intersection_update(common)
            unit = _load(packed, resolve)
            runner.max_workers = min(len(programs) + 3, _MAX_WORKERS_PER_THREAD)
            started = time.monotonic()
            outcomes.append(_without_files(function(unit, runner)))
            seconds += time.monotonic() - started
            if time.monotonic() > until:
                break
        reads = {key: self._reads_of(program) for key, program in used.items()}
        return ChunkOutcome(outcomes, seconds, reads)

    def interrupt(self) -> None:
        self._is_interrupted = True
        for runner in list(self._runners.values()):
            runner.interrupt()

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()
        if self._cache.has_grown:
            self._cache.trim()
        remove_tree(self._scratch)

    def _reads_of(self, program: Program) -> dict[Read, State] | None:
        if not (program.reads and program.is_traced):
            return None
        states = program.reads.states | {_ENVIRONMENT: _state_here(_ENVIRONMENT)}
        return {read._replace(machine=self._host): state for read, state in states.items()}

    def _unpack(self, item: PayloadItem, runner: Runner) -> Path | Program:
        if isinstance(item, bytes):
            return write_chunks(new_folder(self._scratch) / "content", [item])
        if isinstance(item, dict):
            return write_tree(new_folder(self._scratch), item)
        return self._build(item, runner)

    def _build(self, source: ProgramSpec, runner: Runner) -> Program:
        try:
            program = self._builder.build(source.kind, source.sources, runner).program
        except (CompileError, MissingToolchain, WorkerLost) as error:
            # It was built where the command runs, so this is the cluster's fault.
            reason = f"{source.sources.path.name} cannot be built on {self._host}: {error}"
            program = Program(("", ""), unavailable_reason=reason)
        warm, reads = program.warm and source.is_warm, program.reads if source.is_traced else None
        return program._replace(warm=warm, preload=source.preload, reads=reads)


_workers: dict[str, RemoteWorker] = {}
_ended: set[str] = set()
_lock = threading.Lock()


def run_chunk(request: bytes, *payloads: Payload) -> ChunkOutcome | Exception:
    """An error is returned, not raised: Dask would log it as a fault of its own."""
    try:
        job, work, units = pickle.loads(request)
        if message := mismatch(identity(), job.identity):
            raise JudgeError(message)
        with _lock:
            if job.id in _ended:
                raise Interrupted
            if job.id not in _workers:
                _workers[job.id] = RemoteWorker(job, Path(get_worker().local_directory))
                threading.Thread(target=_close_when_over, args=[job.id], daemon=True).start()
            (worker := _workers[job.id]).users += 1
        try:
            return worker.do(work, units, payloads)
        finally:
            with _lock:
                worker.users -= 1
                worker.used_at = time.monotonic()
    except (BrokenProblem, Interrupted) as error:
        return error
    except (JudgeError, OSError) as error:
        return JudgeError(f"the cluster's worker on {socket.gethostname()}: {error}")


def states_here(reads: Sequence[Read]) -> tuple[str, list[State]]:
    """With this machine's name."""
    return socket.gethostname(), list(map(_state_here, reads))


def _state_here(read: Read) -> State:
    if read.path != _ENVIRONMENT.path:
        return current_state(read)
    return (int(digest_of_values(sorted(base_environment().items())), 16),)


def end_job(job_id: str) -> None:
    with _lock:
        _ended.add(job_id)
        if worker := _workers.get(job_id):
            worker.interrupt()


def _close_when_over(job_id: str) -> None:
    """Also after an idle time, since a command that was killed cannot end its job."""
    while True:
        time.sleep(0.1)
        with _lock:
            worker = _workers[job_id]
            is_over = job_id in _ended or time.monotonic() > worker.used_at + _ABANDONED_SECONDS
            if is_over and not worker.users:
                del _workers[job_id]
                break
    worker.close()


def _load(packed: bytes, resolve: Callable[[str], Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            return resolve(key)

    return Unpickler(io.BytesIO(packed)).load()


def _without_files(outcome: object) -> object:
    if type(outcome) is list:
        return list(map(_without_files, outcome))
    if isinstance(outcome, CaseResult) and isinstance(file := outcome.full_output, Path):
        outcome = outcome._replace(full_output=read_all(file))
        remove_tree(file.parent)
    return outcome

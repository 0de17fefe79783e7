"""The judge inside a Dask worker: it unpacks cargo, builds programs and does units of work."""

import io
import pickle
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from distributed import get_worker

from judge.build.builder import Builder
from judge.build.compiling import CompileError
from judge.build.languages import Languages
from judge.build.sources import Sources
from judge.build.toolchain import MissingToolchain
from judge.executors.dask.identity import identity, mismatch
from judge.executors.dask.serialization import CACHE_KEY, Cargo, Folder, Payload, Source
from judge.model.errors import BrokenProblem, Interrupted, JudgeError
from judge.model.results import CaseResult
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_all
from judge.storage.cache import Cache, user_cache_folder
from judge.storage.files import new_folder, remove_tree, write_chunks

_MAX_CHUNK_SECONDS = 1.0  # the rest goes back, so that it can be dropped or shared out
_ABANDONED_SECONDS = 60.0  # a station can be set up again from any chunk
_MAX_WORKERS_PER_THREAD = 64


class Job(NamedTuple):
    """One command's terms."""

    id: str
    identity: tuple[str, str]
    languages: Languages
    cold: bool
    sanitize: bool
    sandbox: bool


class Done(NamedTuple):
    outcomes: list[Any]  # of a chunk's first units
    seconds: float  # that they took, without building


class RemoteWorker:
    def __init__(self, job: Job, folder: Path) -> None:
        self.users = 0
        self.used_at = time.monotonic()
        self._host = socket.gethostname()
        self._scratch = new_folder(folder).resolve()
        self._cache = Cache(user_cache_folder(), self._scratch)
        self._runners: dict[int, Runner] = {}  # by thread
        self._unpacked: dict[str, Any] = {CACHE_KEY: self._cache}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._is_interrupted = False
        sandbox = None
        if job.sandbox:
            from judge.build.sandbox import Sandbox

            with closing(Runner(self._scratch)) as runner:
                sandbox = Sandbox([folder, self._cache.folder], runner)
        self._builder = Builder(
            job.languages, self._cache, cold=job.cold, sanitize=job.sanitize, sandbox=sandbox
        )

    def do(self, work: bytes, units: Sequence[bytes], crates: Sequence[Payload]) -> Done:
        if (thread := threading.get_ident()) not in self._runners:
            self._runners[thread] = Runner(self._scratch, self._host)
        runner = self._runners[thread]

        def resolve(key: str) -> Any:
            with self._locks[key]:
                if key not in self._unpacked:
                    cargo = next(crate[key] for crate in crates if key in crate)
                    self._unpacked[key] = self._unpack(cargo, runner)
            if isinstance(self._unpacked[key], Program):
                programs.add(key)
            return self._unpacked[key]

        programs: set[str] = set()
        function = _load(work, resolve)
        common, outcomes, seconds = set(programs), [], 0.0
        for packed in units:
            if self._is_interrupted:
                raise Interrupted
            programs.intersection_update(common)
            unit = _load(packed, resolve)
            runner.max_workers = min(len(programs) + 3, _MAX_WORKERS_PER_THREAD)
            started = time.monotonic()
            outcomes.append(_without_files(function(unit, runner)))
            if (seconds := seconds + time.monotonic() - started) > _MAX_CHUNK_SECONDS:
                break
        return Done(outcomes, seconds)

    def interrupt(self) -> None:
        self._is_interrupted = True
        for runner in list(self._runners.values()):
            runner.interrupt()

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()
        self._cache.trim()
        remove_tree(self._scratch)

    def _unpack(self, cargo: Cargo, runner: Runner) -> Path | Program:
        if isinstance(cargo, bytes):
            return write_chunks(new_folder(self._scratch) / "content", [cargo])
        folder = _written(cargo.files, new_folder(self._scratch))
        return folder if isinstance(cargo, Folder) else self._build(cargo, folder, runner)

    def _build(self, source: Source, folder: Path, runner: Runner) -> Program:
        bundle = source.bundle._replace(files=tuple((name, folder / name) for name in source.files))
        try:
            program = self._builder.build(source.kind, Sources(source.path, bundle), runner).program
        except (CompileError, MissingToolchain, WorkerLost) as error:
            # It was built where the command runs, so this is the cluster's fault.
            unavailable_reason = f"{source.path.name} cannot be built on {self._host}: {error}"
            return Program(
                ("", ""), fingerprint=source.fingerprint, unavailable_reason=unavailable_reason
            )
        return program._replace(
            fingerprint=source.fingerprint,
            warm=program.warm and source.is_warm,
            preload=source.preload,
        )


_stations: dict[str, RemoteWorker] = {}
_ended: set[str] = set()
_lock = threading.Lock()


def do_chunk(order: bytes, *crates: Payload) -> Done | Exception:
    """An error is returned, not raised: Dask would log it as a fault of its own."""
    try:
        job, work, units = pickle.loads(order)
        if message := mismatch(identity(), job.identity):
            raise JudgeError(message)
        with _lock:
            if job.id in _ended:
                raise Interrupted
            if job.id not in _stations:
                _stations[job.id] = RemoteWorker(job, Path(get_worker().local_directory))
                threading.Thread(target=_close_when_over, args=[job.id], daemon=True).start()
            (station := _stations[job.id]).users += 1
        try:
            return station.do(work, units, crates)
        finally:
            with _lock:
                station.users -= 1
                station.used_at = time.monotonic()
    except (BrokenProblem, Interrupted) as error:
        return error
    except (JudgeError, OSError) as error:
        return JudgeError(f"the cluster's worker on {socket.gethostname()}: {error}")


def end_job(job_id: str) -> None:
    with _lock:
        _ended.add(job_id)
        if station := _stations.get(job_id):
            station.interrupt()


def _close_when_over(job_id: str) -> None:
    """A command that was killed never says that it has ended."""
    while True:
        time.sleep(0.1)
        with _lock:
            station = _stations[job_id]
            is_over = job_id in _ended or time.monotonic() > station.used_at + _ABANDONED_SECONDS
            if is_over and not station.users:
                del _stations[job_id]
                break
    station.close()


def _load(packed: bytes, resolve: Callable[[str], Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            return resolve(key)

    return Unpickler(io.BytesIO(packed)).load()


def _written(files: Mapping[str, bytes], folder: Path) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_chunks(folder / name, [content])
    return folder


def _without_files(outcome: object) -> object:
    if isinstance(outcome, CaseResult) and isinstance(file := outcome.output, Path):
        outcome = outcome._replace(output=read_all(file))
        remove_tree(file.parent)
    return outcome

"""Run a Python solver in a fork of the worker, just as `python solver.py` would."""

import _imp
import _thread
import atexit
import gc
import marshal
import os
import sys
import time

from .channel import write_all
from .footprint import fork_undercount_kib, resident_kib
from .portable import Portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

_PLAIN_TYPES = {dict, list, set, tuple, map, type(lambda: 0), type(len), type(os.environ.get)}
_FUNCTION: "Any" = type(lambda: 0)  # `types` is not loaded
_LAUNCHER_FRAMES = 1
_MAX_HELD_CODE_BYTES = 32 * 1024  # more would stay in the memory of later scripts
# These need nothing to be done for them after a fork, but that `random` gets a new seed.
_SAFE_AFTER_FORK = {
    *("__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal"),
    *("enum", "fractions", "functools", "heapq", "io", "itertools", "math", "operator", "os"),
    *("random", "re", "statistics", "string", "sys", "time", "typing"),
}
_QUICK_SECONDS = 0.02  # a longer run gains little from a quick exit, and may have a large heap


class Script:
    """Made once in the worker. In each fork, the launcher calls `main` inside a `with`."""

    def __init__(
        self, preload: list[str], own_modules: list[str], file: int, name: str, *, is_private: bool
    ) -> None:
        """`file`, with that `name`, is for compiled code. If that `is_private`, the worker never
        holds it, so that no later script finds it in memory."""
        self._preload, self._file, self._file_name = preload, file, name
        self._is_private = is_private
        self._always_shuts_down = self._is_plain = False
        self.fork = os.fork
        self.kept_alive: object = None  # freeing it in each fork would copy its pages
        # The worker's modules would hide a solver's of the same name. Only `resource` has to stay
        # until the fork, since os.wait4 imports it anew on every call.
        self._hidden_in_fork = {"resource"}.intersection(own_modules)
        for name in set(own_modules) - self._hidden_in_fork:
            del sys.modules[name]
        self._namespace = vars(sys.modules["__main__"])

    def prepare(self, homes: tuple[str, ...]) -> None:
        """Import ahead. `homes` are the folders of those modules that are not standard ones."""
        sys.path[:1] = map(os.path.realpath, homes)
        self._undercount_kib = self._warm_start()
        self._start_kib = resident_kib(without_files=True)
        sys.path[: len(homes)] = [""]

    def load(
        self,
        system: Portable,
        path: str,
        always_shuts_down: bool,
        imports: tuple[str, ...] | None,
        is_compiled: bool,
    ) -> int:
        """Make this the script of the next forks. Returns how much less memory they will show."""
        self._path, self._always_shuts_down = path, always_shuts_down
        self._is_plain = imports is not None and _SAFE_AFTER_FORK.issuperset(imports)
        sys.argv[:] = [path]
        sys.orig_argv[1:] = [path]
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        sys.path_importer_cache.pop(sys.path[0], None)  # the folder may have had other files
        loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
        self._namespace.update(__file__=path, __loader__=loader)
        compiling_kib = 0 if is_compiled else _compile_in_a_fork(path, self._file)
        is_held = not self._is_private and os.fstat(self._file).st_size <= _MAX_HELD_CODE_BYTES
        self._main = self._define_main() if is_held else None  # or each fork would free it
        self.fork = (self._is_plain and system.plain_fork()) or os.fork
        is_random = self.fork is not os.fork and {"random", "statistics"}.intersection(
            imports or ()
        )
        self._unseeded = sys.modules.get("random") if is_random else None
        grown_kib = resident_kib(without_files=True) - self._start_kib
        return max(0, self._undercount_kib + compiling_kib - grown_kib)

    def _warm_start(self) -> int:
        before_kib = resident_kib()
        for name in self._preload:
            try:  # noqa: SIM105 - contextlib is too heavy for the worker
                __import__(name)
            except ImportError:
                pass  # the solver's own import will report it
        if sys.version_info < (3, 15):
            self._namespace["__cached__"] = None
        _hide_launcher_frames()
        _warm_up()
        self._untouched = count, *rest = _interpreter_state()
        gc.freeze()
        for _ in range(10):  # a part of the warm-up
            self._can_exit_quickly()
        self._untouched = count - len(self._hidden_in_fork), *rest
        return fork_undercount_kib(resident_kib() - before_kib)

    def _define_main(self) -> object:
        """As a function, since calling one costs a frame less than exec()."""
        file = os.open(self._file_name, os.O_RDONLY)
        code = marshal.loads(os.read(file, os.fstat(file).st_size))
        os.close(file)
        # It may have been compiled at another path.
        _imp._fix_co_filename(code, self._path)  # type: ignore[attr-defined]
        main = self._namespace["main"] = _FUNCTION(code, self._namespace)
        return main

    def __enter__(self) -> None:
        if self._main is None:
            self._define_main()
        if self._unseeded:
            self._unseeded.seed()
        gc.freeze()  # from here on, the collector lists only what the solver makes
        if self._hidden_in_fork:
            del sys.modules["resource"]

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: "TracebackType | None"
    ) -> None:
        code = error.code if isinstance(error, SystemExit) else error
        if (code is None or (type(code) is int and code == 0)) and self._can_exit_quickly():
            try:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)
            except (OSError, ValueError):
                pass  # the interpreter's own shutdown decides what a failed flush means
        self.kept_alive = None  # it refers back to us, which would change the order of shutdown
        gc.unfreeze()
        if error is not None and not isinstance(error, SystemExit):
            traceback = traceback and traceback.tb_next  # without the launcher's frame
            sys.excepthook(type(error), error.with_traceback(traceback), traceback)
            raise SystemExit(1)

    def _can_exit_quickly(self) -> bool:
        """Whether the interpreter's shutdown, which costs more than the fork, has nothing to do."""
        return (
            not self._always_shuts_down
            and time.process_time() < _QUICK_SECONDS
            and _interpreter_state() == self._untouched
            # A start-up hook may have loaded these, which matters only if the solver uses them.
            and (self._is_plain or ("gc" not in sys.modules and "ctypes" not in sys.modules))
            and not _has_finalizers()
        )


def _compile_in_a_fork(path: str, file: int) -> int:
    """Write its code to the file, and then four bytes for the KiB that this took. Returns those."""
    if (pid := os.fork()) == 0:
        try:
            os.close(2)  # nobody reads warnings
            before_kib = resident_kib(without_files=True)
            with open(path, "rb") as source:
                code = compile(source.read(), path, "exec", dont_inherit=True)
            kib = max(0, resident_kib(without_files=True) - before_kib)
            os.lseek(file, 0, os.SEEK_SET)
            write_all(file, content := marshal.dumps(code) + kib.to_bytes(4))
            os.ftruncate(file, len(content))
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        sys.exit(f"{path} can no longer be compiled")
    return int.from_bytes(os.pread(file, 4, os.fstat(file).st_size - 4))


def _has_finalizers() -> bool:
    kinds = set(map(type, gc.get_objects())) - _PLAIN_TYPES
    return bool(kinds) and any(hasattr(kind, "__del__") for kind in kinds)


def _warm_up() -> None:
    """Do here what most solvers do, so that no fork has to fill the interpreter's caches anew."""
    streams = sys.stdin, sys.stdout
    for _ in range(10):
        reader, writer = os.pipe()
        with open(reader) as sys.stdin, open(writer, "w") as sys.stdout:
            print(1, 2, end="\n\n", flush=True)
            sum(map(int, input().split() + sys.stdin.readline().split()))
    sys.stdin, sys.stdout = streams


def _interpreter_state() -> tuple[int, ...]:
    streams = getattr(sys, "stdout", None), getattr(sys, "stderr", None)
    return len(sys.modules), _thread._count(), atexit._ncallbacks(), *map(id, streams)


def _hide_launcher_frames() -> None:
    """Let the solver recurse exactly as deep as it could with no frame beneath it."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def getrecursionlimit() -> int:
        return get_limit() - _LAUNCHER_FRAMES

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(limit)  # refuses what the real function refuses
        set_limit(min(limit + _LAUNCHER_FRAMES, 2**31 - 1))

    setrecursionlimit(get_limit())
    vars(sys).update(getrecursionlimit=getrecursionlimit, setrecursionlimit=setrecursionlimit)

"""Run a Python solver in a fork of the worker, just as `python solver.py` would."""

import _thread
import atexit
import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

_PLAIN_TYPES = {dict, list, set, tuple, map, type(lambda: 0), type(len), type(os.environ.get)}
_LAUNCHER_FRAMES = 1
_QUICK_SECONDS = 0.02  # a longer run gains little from a quick exit, and may have a large heap


class Script:
    """Made once in the worker. In each fork, the launcher calls `main` inside a `with`."""

    def __init__(
        self, path: str, preload: list[str], own_modules: list[str], always_shuts_down: bool
    ) -> None:
        self._always_shuts_down = always_shuts_down
        # The worker's modules would hide a solver's of the same name. Only `resource` has to stay
        # until the fork, since os.wait4 imports it anew on every call.
        self._hidden_in_fork = {"resource"}.intersection(own_modules)
        for name in set(own_modules) - self._hidden_in_fork:
            del sys.modules[name]
        sys.argv[:] = [path]
        sys.orig_argv[1:] = [path]
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        with open(path, "rb") as source:
            code = compile(source.read(), path, "exec", dont_inherit=True)
        for name in preload:
            try:  # noqa: SIM105 - contextlib is too heavy for the worker
                __import__(name)
            except ImportError:
                pass  # the solver's own import will report it
        namespace = vars(sys.modules["__main__"])
        loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
        namespace.update(__file__=path, __loader__=loader)
        if sys.version_info < (3, 15):
            namespace["__cached__"] = None
        # A function, since calling one costs a frame less than exec(); `types` is not loaded.
        namespace["main"] = type(_interpreter_state)(code, namespace)  # type: ignore[misc]
        self._main = namespace["main"]  # freeing it in each fork would copy its pages
        self.kept_alive: object = None  # likewise
        _hide_launcher_frames()
        _warm_up()

    def __enter__(self) -> None:
        gc.freeze()  # from here on, the collector lists only what the solver makes
        for name in self._hidden_in_fork:
            del sys.modules[name]
        self._untouched = _interpreter_state()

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
            and "gc" not in sys.modules
            and "ctypes" not in sys.modules
            and not _has_finalizers()
        )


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


def _interpreter_state() -> tuple[object, ...]:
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

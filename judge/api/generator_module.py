"""Turn a function or a Hypothesis strategy into a module like inputs.py.

It then runs in a host like any other generator: under limits, in parallel, and without touching
the caller's `random` module or Hypothesis settings.
"""

import io
import os
import sys
import sysconfig
import threading
from importlib import import_module
from typing import Any

import cloudpickle

from judge.api.sources import Source
from judge.model.errors import JudgeError

_TEMPLATE = """\
import pickle, sys{imports}
sys.path[:0] = {path!r}
{name} = pickle.loads({pickled!r})
"""
_LIBRARIES = tuple(sysconfig.get_path(kind) + os.sep for kind in ("stdlib", "purelib", "platlib"))
_REGISTRY_LOCK = threading.Lock()  # cloudpickle has one registry of modules to pickle by value


def generator_module(generator: object) -> Source:
    strategies = sys.modules.get("hypothesis.strategies")
    is_strategy = strategies is not None and isinstance(generator, strategies.SearchStrategy)
    if not is_strategy and not callable(generator):
        raise JudgeError(
            "'gen' must be a path, a judge.Source, a function of a random.Random or a Hypothesis "
            f"strategy, not {generator!r:.80}"
        )
    text = _TEMPLATE.format(
        imports=", hypothesis" * is_strategy,
        path=[os.path.abspath(folder) for folder in sys.path],
        name="strategy" if is_strategy else "generate",
        pickled=_pickled(generator),
    )
    return Source(text, "python")


def _pickled(generator: object) -> bytes:
    """The user's own modules go by value: a test module may be slow or impossible to import."""
    with _REGISTRY_LOCK:
        registered = cloudpickle.list_registry_pickle_by_value()
        pickler = _Pickler(stream := io.BytesIO())
        try:
            pickler.dump(generator)
        except Exception as error:  # each object fails in its own way
            raise JudgeError(
                f"'gen' cannot be sent to another process: {error}; "
                "write it in a file, and give that file's path"
            ) from error
        finally:
            for name in cloudpickle.list_registry_pickle_by_value() - registered:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])
    return stream.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        # Hypothesis compares its sentinels by identity, so they must not be copied.
        self._sentinels = {
            id(value): (module_name, name)
            for module_name, module in sys.modules.copy().items()
            if module_name.partition(".")[0] == "hypothesis"
            for name, value in vars(module).copy().items()
            if type(value).__name__ in ("UniqueIdentifier", "object")
        }

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._sentinels:
            return _attribute_of_module, self._sentinels[id(value)]
        if isinstance(value, threading.local):  # strategies hold per-thread state and locks
            return type(value), ()
        if type(value) is type(threading.RLock()):
            return threading.RLock, ()
        if callable(value) and (module := sys.modules.get(getattr(value, "__module__", ""))):
            file = getattr(module, "__file__", None)
            if file and not file.startswith(_LIBRARIES) and "-packages" + os.sep not in file:
                cloudpickle.register_pickle_by_value(module)
        return super().reducer_override(value)


def _attribute_of_module(module_name: str, name: str) -> object:
    return getattr(import_module(module_name), name)

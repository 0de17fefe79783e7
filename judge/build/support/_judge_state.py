"""What one run of a script leaves in the interpreter for the next."""

import _thread
import atexit
import builtins
import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# Each run gets its own, or they are no state of a script's.
_RENEWED = ("stdin", "stdout", "stderr", "__stdin__", "__stdout__", "argv")
_UNWATCHED = (*_RENEWED, "modules", "path_importer_cache")
# A script with none of these names can change no module or class.
SETTING_ATTRIBUTES = (
    *("setattr", "delattr", "getattr", "vars", "globals", "locals", "exec", "eval"),
    *("__dict__", "__setattr__", "__builtins__"),
)
_Module = type(sys)


def names_in(code: "CodeType") -> "frozenset[str]":
    """Code that assigns to an attribute counts as naming `setattr`."""
    from opcode import opmap

    stores = {opmap["STORE_ATTR"], opmap["DELETE_ATTR"]}.intersection(code.co_code[::2])
    inner = (names_in(value) for value in code.co_consts if isinstance(value, type(code)))
    return frozenset(code.co_names).union(["setattr"] * bool(stores), *inner)


class InterpreterState:
    """The settings that solvers often change are put back. Any other change is noticed, if it is
    to one of the script's modules or to something in those that the script names."""

    def __init__(self, modules: "list[str]", used_names: "frozenset[str]") -> None:
        for name in modules:
            try:  # noqa: SIM105 - contextlib is slow to import
                __import__(name)
            except ImportError:
                pass  # the script's own import will report it
        imported = [sys.modules[name] for name in modules if name in sys.modules]
        self._modules = list(dict.fromkeys([sys, builtins, *imported]))
        self._used_names = used_names.difference(_UNWATCHED)
        self._resets = _resets(modules, used_names)
        self._streams = {name: vars(sys)[name] for name in _RENEWED}
        self._stderr, self._exit_handlers = sys.stderr, atexit._ncallbacks()
        self._take_snapshots()

    def restore(self) -> str:
        """Returns what could not be put back, if anything."""
        if self._snapshots:
            vars(sys).update(self._streams)
        for reset in self._resets:
            reset()
        if _thread._count():
            return "it uses threads"
        if atexit._ncallbacks() != self._exit_handlers:
            return "it uses atexit"
        for name, live, snapshot in self._snapshots:
            try:
                is_changed = live != snapshot and not _has_only_new_modules(live, snapshot)
            except Exception:  # as when an array is compared
                is_changed = True
            if is_changed:
                return f"it changes {name}"
        return "it closes stderr" * self._stderr.closed

    def _take_snapshots(self) -> None:
        watched: list[tuple[str, Any]] = []
        sets_attributes = not self._used_names.isdisjoint(SETTING_ATTRIBUTES)
        for module in self._modules:
            watched += [(module.__name__, vars(module))] * sets_attributes
            for name in self._used_names.intersection(vars(module)):
                value = vars(module)[name]
                if isinstance(value, (list, dict, set)):
                    watched.append((f"{module.__name__}.{name}", value))
                elif sets_attributes and hasattr(value, "__dict__"):
                    watched.append((f"{module.__name__}.{name}", vars(value)))
        self._snapshots = [(name, live, live.copy()) for name, live in watched]


def _has_only_new_modules(live: "Any", snapshot: "Any") -> bool:
    """Importing a part of a package adds that to the package. If so, the snapshot takes it."""
    if not isinstance(live, dict):
        return False
    added = {name: live[name] for name in live.keys() - snapshot.keys()}
    snapshot.update({name: value for name, value in added.items() if isinstance(value, _Module)})
    return bool(live == snapshot)


def _resets(modules: "list[str]", used_names: "frozenset[str]") -> "list[Callable[[], object]]":
    def setting(getter: "Any", setter: "Any") -> "Callable[[], object]":
        value = getter()
        return lambda: setter(value)

    resets = [setting(sys.getrecursionlimit, sys.setrecursionlimit)]
    if "set_int_max_str_digits" in used_names and hasattr(sys, "get_int_max_str_digits"):
        resets.append(setting(sys.get_int_max_str_digits, sys.set_int_max_str_digits))
    if "gc" in modules:
        resets.append(gc.enable)
    if "random" in modules and "_judge_generator" not in modules:  # which seeds each run itself
        resets.append(sys.modules["random"].seed)
    if "decimal" in modules:
        decimal = sys.modules["decimal"]
        resets.append(lambda: decimal.setcontext(decimal.Context()))
    return resets

"""Find the names that a function solver uses without importing them, as the site allows.

This may run on an old Python, so annotations are strings.
"""

import builtins
import dis
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType

# All their public names are there. Of two that have a name, the first counts.
_OPENED = (
    *("collections", "typing", "functools", "itertools", "math", "heapq", "bisect", "operator"),
    *("string", "copy", "random", "re", "statistics", "datetime", "json", "io", "sys"),
)
_MODULES = {name: name for name in (*_OPENED, "time", "fractions", "decimal", "sortedcontainers")}
_MODULES["np"] = "numpy"  # as the runners of APPS and TACO have it
_SORTED = "SortedList", "SortedKeyList", "SortedDict", "SortedSet"
_ALWAYS_THERE = "ListNode", "TreeNode", "judge_call", "__file__", "__annotations__"
_STAND_INS = ("List", "Optional") * (sys.version_info >= (3, 9))  # see _judge_function.py


def supplied_names(code: "CodeType") -> "list[str]":
    """In the form that `_judge_function.supply` takes."""
    defined = {own.argval for own in dis.get_instructions(code) if own.opname == "STORE_NAME"}
    uses = set(_global_uses(code))
    missing = (
        {name for name, _ in uses} - defined - set(dir(builtins)) - {*_ALWAYS_THERE, *_STAND_INS}
    )
    found = (_source_of(name, (name, True) in uses) for name in sorted(missing))
    return [word for word in found if word]


def _global_uses(code: "CodeType") -> "Iterator[tuple[str, bool]]":
    """Each name, with whether a dot follows it."""
    steps = list(dis.get_instructions(code))
    for step, following in zip(steps, steps[1:]):  # noqa: B905, RUF007
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            yield step.argval, following.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOOKUP_METHOD")
    for inner in code.co_consts:
        if isinstance(inner, type(code)):
            yield from _global_uses(inner)


def _source_of(name: str, has_dot: bool) -> str:
    """`bisect`, `copy` and `random` each name both a module and a function."""
    if name in _SORTED:
        return f"sortedcontainers:{name}"
    if name in _MODULES and has_dot:
        return f"{_MODULES[name]}={name}"
    for module in _OPENED if not name.startswith("_") else ():
        found = __import__(module)
        if name in getattr(found, "__all__", dir(found)):
            return f"{module}:{name}"
    return ""

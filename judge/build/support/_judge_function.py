"""Python as the site has it: `function_host.py NAMES SCRIPT [ARGUMENT...]`.

NAMES are what the solver uses and does not import (see _judge_names.py); they become builtins.
SCRIPT is the solver, or a host that runs it. The solver's last line calls `judge_call`.
This may run on an old Python, so annotations are strings.
"""

import _imp
import builtins
import os
import sys

from _judge_values import ListNode, Misfit, TreeNode, Values, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any

    # The parameters with their types, how many are required, whether more may come, the result.
    Signature = tuple[list[tuple[str, str, int]], int, bool, tuple[str, int]]

_MISFIT_STATUS, _RECURSION_LIMIT = 87, 550_000
_FOLDER = os.path.dirname(__file__)


class Optional:
    """This and `list` stand in for those of `typing`, with which a run takes a third longer."""

    def __class_getitem__(cls, item: object) -> object:
        return item


def supply(names: str) -> None:
    """A name is `MODULE:NAME`, or `MODULE=NAME` for the module itself. A folder that has
    sortedcontainers may follow a space."""
    listed, _, folder = names.partition(" ")
    supplied = vars(builtins)
    sys.path += [folder] * bool(folder)
    for word in filter(None, listed.split(",")):
        module, name = word.replace("=", ":").split(":")
        found = sys.modules.get(module) or __import__(module)
        supplied[name] = getattr(found, name) if ":" in word else found
    del sys.path[len(sys.path) - bool(folder) :]


def judge_call(
    target: "Any", signatures: "dict[str, Signature]", returns_length: bool, is_record: bool
) -> None:
    values, printed = Values(sys._getframe(1).f_globals, is_record), sys.stdout
    sys.stdout = sys.stderr
    try:
        given = loads(sys.stdin.buffer.read())
        if "__init__" in signatures:
            answer = _design(target, signatures, given, values)
        else:
            ((name, signature),) = signatures.items()
            function = getattr(target(), name) if isinstance(target, type) else target
            answer = _call(function, name, signature, given, values, returns_length)
    except Misfit as misfit:
        print(f"\n{misfit}", file=sys.stderr)
        sys.exit(_MISFIT_STATUS)
    finally:
        sys.stdout = printed
    sys.__stdout__.buffer.write(answer + b"\n")  # type: ignore[union-attr]


def _arguments(
    name: str, signature: "Signature", given: "list[Any]", values: Values, how: str = ""
) -> "list[Any]":
    parameters, required, is_variadic, _ = signature
    if not required <= len(given) <= (len(given) if is_variadic else len(parameters)):
        listed, count = ", ".join(each[0] for each in parameters), len(parameters)
        takes = f"takes {count} argument{'s' * (count != 1)}{how}"
        raise Misfit(f"{name}({listed}) {takes}, but it has {len(given)}")
    pairs = zip(given, parameters)  # noqa: B905
    return [values.read(value, *type_[1:]) for value, type_ in pairs] + given[len(parameters) :]


def _call(
    function: "Any",
    name: str,
    signature: "Signature",
    given: "list[Any]",
    values: Values,
    returns_length: bool,
) -> bytes:
    parameters, _, _, result_type = signature
    has_cycle = len(given) == 2 and [each[1:] for each in parameters] == [("ListNode", 0)]
    position = given.pop() if has_cycle else -1
    arguments = _arguments(name, signature, given, values, ", one a line")
    nodes = values.with_cycle(arguments[0], position) if has_cycle else []
    result = function(*arguments)
    if has_cycle and not isinstance(result, int):  # the node at which it begins
        return b"%d" % next((at for at, node in enumerate(nodes) if node is result), -1)
    is_in_place = result_type[0] == "void" and result is None
    if is_in_place or (returns_length and isinstance(result, int)):
        for value, argument, type_ in zip(given, arguments, parameters):  # noqa: B905
            if isinstance(value, list):
                return values.dumps(
                    argument if is_in_place else argument[: max(0, result)], *type_[1:]
                )
    return values.dumps(result, *result_type)


def _design(
    designed: type, signatures: "dict[str, Signature]", given: "list[Any]", values: Values
) -> bytes:
    is_pair = len(given) == 2 and all(isinstance(line, list) for line in given)
    names, calls = given if is_pair else ([], [])
    are_lists = len(names) == len(calls) and all(isinstance(call, list) for call in calls)
    if names[:1] != [designed.__name__] or not are_lists:
        start = f'a list of calls that begins with "{designed.__name__}"'
        raise Misfit(f"it must be {start}, and a list of their arguments")
    instance = designed(*_arguments(names[0], signatures["__init__"], calls[0], values))
    results = [b"null"]
    for name, call in zip(names[1:], calls[1:]):  # noqa: B905
        if not isinstance(name, str) or name not in signatures:
            raise Misfit(f"{names[0]} has no method {name}")
        result = getattr(instance, name)(*_arguments(name, signatures[name], call, values))
        result_type = signatures[name][3]
        # Each is written at once, since a later call may change what this one returned.
        results.append(b"null" if result_type[0] == "void" else values.dumps(result, *result_type))
    return b"[%b]" % b",".join(results)


def _solvers_frames(trace: "TracebackType | None") -> "TracebackType | None":
    """Those after the adapter's last one."""
    kept = trace
    while trace:
        is_adapters = trace.tb_frame.f_code.co_filename.startswith(_FOLDER)
        trace = trace.tb_next
        kept = trace if is_adapters else kept
    return kept


def main(compiled: "CodeType | None" = None) -> None:
    """A warm worker holds the solver's `compiled` code, as compiling takes a third of a run."""
    _, names, *sys.argv[:] = sys.argv
    script, stdout = sys.argv[0], sys.stdout
    if names:
        supply(names)
    sys.path[0] = script.rpartition("/")[0]
    host, module = sys.modules["__main__"], type(sys)("__main__")
    sys.modules["__main__"], module.__file__ = module, script
    is_solver = sys.path[0] != _FOLDER
    sys.stdout = sys.stderr if is_solver else stdout
    try:
        if compiled is None or not is_solver:
            with open(script, "rb") as stream:
                compiled = compile(stream.read(), script, "exec", dont_inherit=True)
        _imp._fix_co_filename(compiled, script)  # type: ignore[attr-defined]
        exec(compiled, vars(module))
        if is_solver:  # the interpreter's shutdown cannot change the answer
            stdout.flush()
            sys.stderr.flush()
            os._exit(0)
    except Exception as error:
        trace = _solvers_frames(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)
    finally:
        sys.stdout, sys.modules["__main__"] = stdout, host


def _warm_up() -> None:
    """Python rewrites code on its first runs, which would cost each fork a copy of those pages."""
    signature: Signature = [("a", "int", 1), ("b", "int", 0)], 2, False, ("int", 1)
    for _ in range(10):
        _call(max, "max", signature, loads(b"[1]\n[2]\n"), Values({}, False), False)


vars(builtins).update(ListNode=ListNode, TreeNode=TreeNode, judge_call=judge_call)
if sys.version_info >= (3, 9):  # noqa: UP036
    vars(builtins).update(List=list, Optional=Optional)
sys.setrecursionlimit(_RECURSION_LIMIT)
_warm_up()

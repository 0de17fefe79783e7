"""Choose which function or class of a source is to be called."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.model.functions import Base, Entry, Function, Signature, Type

SOLUTION = "Solution"
_NODES = Base.LINKED_LIST, Base.TREE
_SUPPORTED = "numbers, booleans, characters, strings, lists, ListNode and TreeNode"


class Method(NamedTuple):
    signature: Signature
    code: str  # without comments and strings
    is_public: bool = True


class Class(NamedTuple):
    name: str
    methods: Sequence[Method]
    constructors: Sequence[Signature]
    code: str


class Outline(NamedTuple):
    """What a source defines at its top level."""

    classes: Sequence[Class]
    functions: Sequence[Method]
    has_main: bool
    reads_input: bool
    has_error: bool  # of syntax

    def is_function_solver(self, function: Function) -> bool:
        if function.is_from_record:
            return True
        if not self.has_main:
            return bool(self.classes or self.has_error or (function.is_expected and self.functions))
        names = {each.name for each in self.classes} | {f.signature.name for f in self.functions}
        is_offered = SOLUTION in names or function.name in names
        return function.is_expected and is_offered and not self.reads_input


def choose_entry(outline: Outline, function: Function, file: str) -> Entry:
    """Raises CompileError if the solver is at fault, and MissingToolchain if it is not."""
    classes = {each.name: each for each in outline.classes if each.name not in _NODES}
    solution = classes.get(SOLUTION)
    if function.is_design or function.name in classes:
        if function.name and function.name not in classes:
            raise CompileError(f"{file} has no class {function.name}")
        return _design(classes.get(function.name) or solution or _outermost(classes, file))
    if function.name:
        return _named(outline, classes, function, file)
    if solution and not any(each.parameters for each in solution.constructors):
        return Entry(SOLUTION, (_likeliest(solution.methods, function, f"class {SOLUTION}"),))
    if outline.functions and not solution and (function.parameter_names or not classes):
        return Entry("", (_likeliest(outline.functions, function, file),))
    return _design(solution or _outermost(classes, file))


def _named(outline: Outline, classes: dict[str, Class], function: Function, file: str) -> Entry:
    homes = {name: each.methods for name, each in classes.items()}
    homes = {SOLUTION: homes.get(SOLUTION, ()), "": outline.functions} | homes
    for class_name, methods in homes.items():
        if named := [each for each in methods if each.signature.name == function.name]:
            return Entry(class_name, (_likeliest(named, function, file),))
    offered = [each.signature.name for methods in homes.values() for each in methods]
    others = f"; it has {', '.join(dict.fromkeys(offered[:8]))}" * bool(offered)
    raise CompileError(f"{file} has no function {function.name}{others}")


def _likeliest(methods: Sequence[Method], function: Function, home: str) -> Signature:
    """The others are its helpers."""

    def is_unused(method: Method) -> bool:
        name = re.escape(method.signature.name)
        use = re.compile(rf"(?<!\w){name}\s*\(|(self\.|::){name}\b")
        return not any(use.search(other.code) for other in methods if other is not method)

    count = function.argument_count
    signs: list[Callable[[Method], object]] = [
        lambda each: each.is_public,
        lambda each: count is None or each.signature.takes(count),
        is_unused,
        lambda each: tuple(p.name for p in each.signature.parameters) == function.parameter_names,
        lambda each: not each.signature.unsupported,
    ]
    left = list(methods)
    for sign in signs:
        left = list(filter(sign, left)) or left
    names = list(dict.fromkeys(each.signature.name for each in left))
    if not names:
        raise CompileError(f"{home} has no method to call")
    if names[1:]:
        choice = f"choose one with --function, as in --function {names[0]}"
        raise MissingToolchain(f"{home} has {' and '.join(names[:8])}; {choice}")
    return left[-1].signature if function.is_from_record else _supported(left[-1].signature)


def _design(designed: Class) -> Entry:
    made = max(designed.constructors, key=lambda each: not each.unsupported, default=None)
    public = (method.signature for method in designed.methods if method.is_public)
    return Entry(
        designed.name,
        tuple(signature for signature in public if not signature.unsupported),
        _supported(made or Signature(designed.name, (), Type())),
    )


def _outermost(classes: dict[str, Class], file: str) -> Class:
    """The last class that no other one uses."""
    if not classes:
        raise CompileError(f"{file} has neither a main program nor a class {SOLUTION}")

    def is_unused(name: str) -> bool:
        others = (each.code for each in classes.values() if each.name != name)
        return not any(re.search(rf"\b{re.escape(name)}\b", code) for code in others)

    return classes[max(reversed(classes), key=is_unused)]


def _supported(signature: Signature) -> Signature:
    if name := signature.unsupported:
        cause = f"{signature.name} uses the type {name}, which is not supported"
        raise MissingToolchain(f"{cause}; a function may take and return {_SUPPORTED}")
    return signature

"""What a function's arguments are, by the examples, the statement and a solver's signature."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judge.model.functions import Base, Entry, Function, Signature, Type
from judge.spec.errors import IllegalInput
from judge.spec.json_notation import Bare, values_in
from judge.statements.format.outline import Unreadable
from judge.statements.lexicon.lexicon import any_word

_TREE_NAME = re.compile(r"(sub)?root\w?|tree\d?|t\d|p|q|original|cloned", re.IGNORECASE)


class Argument(NamedTuple):
    name: str
    base: Base
    depth: int  # of lists; a tree and a linked list are lists too
    values: list[Any]  # in the examples

    @property
    def is_text(self) -> bool:
        return self.base in (Base.STRING, Base.CHAR)

    def at(self, depth: int) -> list[Any]:
        """All that lies so deep within its values."""
        return _at(self.values, depth)


class Call(NamedTuple):
    """The one function, or else a design problem's constructor or one of its methods."""

    name: str
    arguments: list[Argument]


def calls_of(function: Function, samples: Sequence[bytes], text: str) -> list[Call]:
    """Raises Unreadable."""
    try:
        examples = [values_in(sample.decode(errors="replace")) for sample in samples]
    except IllegalInput:
        raise Unreadable from None
    entry = function.entry
    if function.is_design or (entry and entry.constructor):
        return list(_design(examples, entry, text))
    signature = entry.functions[0] if entry else None
    return [Call("", _arguments(examples, function.parameter_names, signature, text))]


def _design(examples: list[list[Any]], entry: Entry | None, text: str) -> Iterator[Call]:
    seen: dict[str, list[Any]] = {}
    for example in examples:
        match example:
            case [list(names), list(calls)] if len(names) == len(calls):
                for name, call in zip(names, calls, strict=True):
                    if not (isinstance(name, str) and isinstance(call, list)):
                        raise Unreadable
                    seen.setdefault(name, []).append(call)
            case _:
                raise Unreadable
    signatures = {each.name: each for each in entry.functions} if entry else {}
    if entry and entry.constructor:
        signatures = {entry.class_name: entry.constructor} | signatures
    # A solver's other methods are its helpers, unless the statement names them.
    named = [name for name in signatures if not seen or _stated_names(name, text) is not None]
    if len(names := list(dict.fromkeys([*seen, *named]))) < 2:
        raise Unreadable
    for name in names:
        stated = _stated_names(name, text) or ()
        yield Call(name, _arguments(seen.get(name, []), stated, signatures.get(name), text))


def _stated_names(method: str, text: str) -> tuple[str, ...] | None:
    """As in `void put(int key, int value)`."""
    found = re.search(rf"(?<![\w.]){re.escape(method)}\(((?:[^()\n]+ \w+)?)\)", text)
    return tuple(re.findall(r"(\w+)\s*(?:,|$)", found[1])) if found else None


def _arguments(
    rows: list[list[Any]], names: Sequence[str], signature: Signature | None, text: str
) -> list[Argument]:
    parameters = signature.parameters if signature else ()
    counts = set(map(len, rows)) or {len(parameters)}
    if len(counts) > 1 or not (rows or signature):
        raise Unreadable
    (count,) = counts
    names = names if len(names) == count else [parameter.name for parameter in parameters]
    types = [parameter.type for parameter in parameters] + [Type()] * count
    return [
        _argument(names[at] if names[at:] else f"x{at + 1}", types[at], [r[at] for r in rows], text)
        for at in range(count)
    ]


def _argument(name: str, declared: Type, values: list[Any], text: str) -> Argument:
    depth = 0
    while any(isinstance(value, list) for value in _at(values, depth)):
        if not all(isinstance(value, list) for value in _at(values, depth)):
            raise Unreadable
        depth += 1
    leaves = _at(values, depth)
    is_node = declared.base in (Base.TREE, Base.LINKED_LIST)
    depth = depth if leaves else max(depth, declared.depth + is_node)
    is_named_so = _TREE_NAME.fullmatch(name) and any_word("binary_tree").search(text.lower())
    if depth and (declared.base is Base.TREE or None in leaves or (is_named_so and depth == 1)):
        base = Base.TREE
    elif any(isinstance(leaf, bool) for leaf in leaves):
        base = Base.BOOL
    elif any(type(leaf) is str for leaf in leaves):
        base = Base.CHAR if declared.base is Base.CHAR else Base.STRING
    elif leaves and all(isinstance(leaf, Bare) for leaf in leaves):
        base = Base.LINKED_LIST if declared.base is Base.LINKED_LIST and depth else Base.INT
    elif leaves or not (values or declared.base):
        raise Unreadable
    else:
        base = declared.base
    return Argument(name, base, depth, values)


def _at(values: list[Any], depth: int) -> list[Any]:
    for _ in range(depth):
        values = [item for value in values if isinstance(value, list) for item in value]
    return values

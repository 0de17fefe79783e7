"""Function solvers: what a problem asks to be called, and what a source offers."""

from enum import StrEnum
from typing import NamedTuple


class Base(StrEnum):
    """What a type is made of, within any lists."""

    ANY = ""  # the source does not say
    INT = "int"  # of 32 bits, where the language has those
    LONG = "long"
    FLOAT = "float"
    BOOL = "bool"
    CHAR = "char"
    STRING = "string"
    LINKED_LIST = "ListNode"
    TREE = "TreeNode"
    VOID = "void"


class Type(NamedTuple):
    base: Base = Base.ANY
    depth: int = 0  # of lists
    unsupported: str = ""  # a name in it that stands for no JSON value

    @property
    def is_mutable(self) -> bool:
        return bool(self.depth) or self.base in (Base.ANY, Base.LINKED_LIST, Base.TREE)


class Parameter(NamedTuple):
    name: str
    type: Type
    declaration: str = ""  # as the source has it
    is_optional: bool = False


class Signature(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    result: Type
    line: int = 0  # of its first statement
    is_variadic: bool = False

    @property
    def unsupported(self) -> str:
        types = *(parameter.type for parameter in self.parameters), self.result
        return next((each.unsupported for each in types if each.unsupported), "")

    def takes(self, count: int) -> bool:
        required = sum(not parameter.is_optional for parameter in self.parameters)
        return required <= count and (self.is_variadic or count <= len(self.parameters))


class Entry(NamedTuple):
    """What the adapter calls: one function or, in a design problem, any method of a class."""

    class_name: str  # empty for a plain function
    functions: tuple[Signature, ...]
    constructor: Signature | None = None  # in a design problem


class Function(NamedTuple):
    """What a problem knows of the function that its solvers must have."""

    is_expected: bool = False  # its cases are calls, so a main program may be just a self-test
    name: str = ""  # of the function, or of a design problem's class
    is_design: bool = False
    parameter_names: tuple[str, ...] = ()  # as the statement's examples have them
    argument_count: int | None = None
    returns_length: bool = False  # the answer is so many items of the list that it has changed
    is_from_record: bool = False  # a solver that does not fit such cases is wrong
    entry: Entry | None = None  # once it is found in a source, so that its mutants keep it

"""What a phrase is about, and what it claims."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.spec.layout import Field
from judge.statements.draft import Draft
from judge.statements.format.lines import Line
from judge.statements.formulas.tree import (
    Group,
    Node,
    Operation,
    Reference,
    Series,
    Symbol,
    any_item,
)
from judge.statements.sections import Role
from judge.statements.sentences import Sentence


class Claim(NamedTuple):
    """Rules that say what a phrase does. The first reading that the samples obey is taken."""

    readings: Sequence[Sequence[str]]
    parts: Sequence["Claim"] = ()  # to take one by one, if no reading can be taken whole


UNREADABLE = Claim(())


def claim(*rules: str) -> Claim:
    """With no rule, nothing was found that the phrase could be about."""
    return Claim([rules]) if rules else UNREADABLE


@dataclass
class Context:
    draft: Draft
    lines: Sequence[Line]  # as the prose declares them
    sentence: Sentence
    strings: set[str]  # the fields that are no numbers
    indexes: set[str]  # the letters that the statement uses as subscripts
    counted_from_zero: set[str]  # the symbols that have a subscript 0 somewhere
    numbers: set[str] = field(default_factory=set)  # the fields that have bounds
    lengths: dict[Symbol, str] = field(default_factory=dict)  # as n, in "s has length n"
    is_settling: bool = True  # it is still open which fields are strings
    subjects: list[Node] = field(default_factory=list)
    are_letters: bool = False  # the subject is the letters of its strings
    are_together: bool = False  # the subjects make one thing, as a point's coordinates do
    are_counted: bool = False  # as in "two distinct integers u and v"
    is_existential: bool = False  # it is enough that one of the subjects is so
    literals: list[str] = field(default_factory=list)  # the letters that were last named

    def set_subjects(self, nodes: Sequence[Node], *, are_together: bool = False) -> None:
        self.subjects, self.are_together = [], are_together
        self.are_letters = self.are_counted = self.is_existential = False
        self.add_subjects(nodes)

    def add_subjects(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if isinstance(node, Group):
                self.are_together = True
                self.add_subjects(node.items)
            elif isinstance(node, Series):
                self.add_subjects([any_item(own) for own in node.first if isinstance(own, Symbol)])
            elif isinstance(node, Symbol) and (names := self.names_of(node)):
                self.are_letters |= any(self.is_a_letter(node, name) for name in names)
                self.subjects += (Reference(n) for n in names if Reference(n) not in self.subjects)
            elif not self.is_an_index(node):
                self.subjects.append(node)

    def names_of(self, symbol: Symbol) -> list[str]:
        return [own.name for own in self.draft.layout.lookup(symbol, self.sentence.number)]

    def is_a_letter(self, symbol: Symbol, name: str) -> bool:
        """As s_i is of the string s."""
        declaration = self.draft.layout.declaration(name)
        depth = declaration.depth or len(declaration.symbol.subscripts)
        return name in self.strings and len(symbol.subscripts) > depth

    def may_be_a_string(self, name: str) -> bool:
        """A count is none, and nor is what the statement compares with a number."""
        is_a_number = self.draft.fields(name)[0].is_size or name in self.numbers
        return self.is_settling and not is_a_number and not self.draft.spec.root.is_json

    @property
    def are_lengths(self) -> bool:
        """Whether a bare number in this sentence is a length, and no letter."""
        are_measured = all(isinstance(node, Operation) for node in self.subjects)
        return bool(self.subjects) and are_measured and not self.sentence.has_phrase("made_of")

    def is_an_index(self, node: Node) -> bool:
        is_bare = isinstance(node, Symbol) and not node.subscripts and node.name in self.indexes
        return is_bare and isinstance(node, Symbol) and not self.names_of(node)

    @property
    def names(self) -> list[str]:
        """Of the subjects' fields. It is empty if one of the subjects is no field."""
        inner = [
            node.operands[0] if isinstance(node, Operation) and node.sign == "abs" else node
            for node in self.subjects
        ]
        found = [
            [node.name]
            if isinstance(node, Reference)
            else self.names_of(node)
            if isinstance(node, Symbol)
            else []
            for node in inner
        ]
        return [name for names in found for name in names] if all(found) else []

    @property
    def fields(self) -> list[Field]:
        return [self.draft.fields(name)[0] for name in self.names]

    @property
    def lists(self) -> list[str]:
        return [name for name in self.names if self.draft.layout.declaration(name).depth]

    @property
    def measures(self) -> list[Node]:
        """The subjects as numbers: a string stands for its length."""
        return [
            Operation("abs", (node,))
            if isinstance(node, Reference) and node.name in self.strings
            else node
            for node in self.subjects
        ]

    def nearest(self, names: Sequence[str]) -> list[str]:
        """Those that were declared last before this sentence; in a list of constraints, all."""
        layout, number = self.draft.layout, self.sentence.number
        places = {name: layout.declaration(name).sentence for name in names}
        latest = max((place for place in places.values() if place <= number), default=-1)
        is_near = self.sentence.role is Role.INPUT and latest >= 0
        return [name for name in names if places[name] == latest or not is_near]

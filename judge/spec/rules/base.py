"""What each kind of rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from judge.spec.errors import IllegalInput
from judge.spec.expressions.nodes import Expr
from judge.spec.instance import Instance
from judge.spec.layout import Field, Scope
from judge.spec.sampling.base import ValueSampler
from judge.spec.sampling.column import Column


class Removal(NamedTuple):
    """A step of shrinking: `size` of the things that `counter` counts go, in one of its rows."""

    counter: Field
    row: int
    start: int  # from 0
    size: int

    def applies(self, instance: Instance, scope: Scope) -> list[bool]:
        """For each row of a scope, whether it is within that row."""
        return [owner == self.row for owner in instance.owners(self.counter.scope, scope)]


@dataclass(eq=False)
class Rule(ABC):
    """Only `holds` is required. The rest lets the judge find inputs without trying many."""

    line: int
    fields: tuple[Field, ...]

    @property
    def needs(self) -> Sequence[Field | Scope]:
        """It is checked and repaired as soon as all these are known."""
        return self.fields

    # Checking

    @abstractmethod
    def holds(self, instance: Instance) -> bool: ...

    def violation(self, instance: Instance, quote: str) -> str:
        """What to tell the user of an input in which it does not hold."""
        return f"it breaks {quote}"

    def allows_start(self, values: list[Any]) -> bool:
        """Whether a list of its only field may begin so. `exhaust` skips what may not."""
        return True

    # Bounding

    def link(self, rules: Sequence["Rule"]) -> None:  # noqa: B027
        """Learn what it needs from the other rules. Raises ValueError if something is missing."""

    def implied(self) -> Iterator[Expr]:
        """Conditions that are part of its meaning, as that a tree has n - 1 edges."""
        return iter(())

    def verify(self) -> None:  # noqa: B027
        """Once the bounds of all fields are known, raise ValueError if it makes no sense."""

    # Drawing

    @property
    def drawn_fields(self) -> tuple[Field, ...]:
        """Those that `draw` makes, in place of the sampler."""
        return ()

    def draw(self, instance: Instance, sampler: ValueSampler) -> None:
        raise NotImplementedError

    @property
    def is_distinct(self) -> bool:
        """Whether it keeps the values of a list apart."""
        return False

    @property
    def spacing(self) -> int:
        """About how far apart the numbers are that it allows."""
        return 1

    # Repairing

    def repair(self, column: Column) -> None:
        """Change the last of its fields, so that it holds or comes nearer to that."""
        raise IllegalInput(line=self.line)

    # Shrinking

    def shrinks_with(self, count: Field) -> bool:
        """Whether `shrink` must remove its rows when that count is lowered."""
        return False

    def shrink(self, instance: Instance, removal: Removal) -> None:
        raise NotImplementedError

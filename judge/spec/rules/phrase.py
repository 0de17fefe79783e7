"""A line such as `a is a sorted subset of b`, from which each kind of rule takes its own words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from judge.spec.expressions.nodes import Expr, FieldValue
from judge.spec.layout import Field
from judge.spec.syntax.tree import Property

_FILLERS = {"a", "an", "and", "all", "pairwise", "is", "are", "form", "forms", "has", "have"}


class Phrase:
    """Its methods raise ValueError with the cause."""

    def __init__(
        self,
        written: Property,
        line: int,
        subjects: Sequence[Sequence[Field]],
        resolve: Callable[[Expr], Expr],
    ) -> None:
        """Each name may stand for several fields, one in each kind of query."""
        self.line, self.is_tuple = line, written.is_tuple
        self.name_count = len(subjects)
        self.words = [word for word in written.words if word not in _FILLERS]  # not yet taken
        self.clauses = list(written.clauses)  # likewise
        self._subjects, self._resolve = subjects, resolve

    def take(self, *words: str) -> list[str]:
        """Those of these words that it has."""
        taken = [word for word in self.words if word in words]
        self.words = [word for word in self.words if word not in words]
        return taken

    def take_clause(self, preposition: str) -> list[Expr]:
        """The values after that preposition."""
        taken = [clause for clause in self.clauses if clause.preposition == preposition]
        self.clauses = [clause for clause in self.clauses if clause not in taken]
        return [self._resolve(argument) for clause in taken for argument in clause.arguments]

    def take_value(self, preposition: str) -> Expr | None:
        if len(values := self.take_clause(preposition)) > 1:
            raise ValueError(f"'{preposition}' takes one value")
        return values[0] if values else None

    def take_field(self, preposition: str) -> Field | None:
        if (value := self.take_value(preposition)) and not isinstance(value, FieldValue):
            raise ValueError(f"'{preposition}' takes a name")
        return value.field if isinstance(value, FieldValue) else None

    def each(self) -> Iterator[Field]:
        """Each subject by itself."""
        if self.is_tuple and self.name_count > 1:
            raise ValueError("values in brackets can only be distinct, or be points")
        return (field for fields in self._subjects for field in fields)

    def each_list(self) -> Iterator[Field]:
        return map(require_list, self.each())

    def rows(self) -> list[tuple[Field, ...]]:
        """The subjects together."""
        groups = [own for own in product(*self._subjects) if len({f.scope for f in own}) == 1]
        if not groups:
            raise ValueError("these values must be on the same lines")
        return [tuple(map(require_list, group)) for group in groups]


def require_list(field: Field) -> Field:
    if field.scope.parent is None:
        raise ValueError(f"{field.name} is one value, not a list; see != and <")
    return field


def require_integer(field: Field) -> Field:
    if not field.is_number or field.decimals:
        raise ValueError(f"{field.name} must be a whole number for that")
    return field


def require_alike(field: Field, other: Field) -> None:
    if (field.is_number, field.decimals) != (other.is_number, other.decimals):
        raise ValueError(f"{field.name} and {other.name} must hold the same kind of value")

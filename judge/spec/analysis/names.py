"""Replace the names in a formula with fields, and check that the formula makes sense."""

from collections.abc import Iterator, Mapping
from itertools import product

from judge.spec.expressions.evaluation import folded
from judge.spec.expressions.nodes import (
    Aggregate,
    And,
    Apply,
    Arithmetic,
    Bars,
    Call,
    Comparison,
    Exists,
    Expr,
    FieldValue,
    Function,
    If,
    In,
    Item,
    Letter,
    Member,
    Name,
    Negative,
    Or,
    Position,
    Reducer,
    Sign,
    Text,
    all_of,
    minus,
)
from judge.spec.layout import Field, Role, Scope, scopes_in
from judge.storage.schema import did_you_mean

POSITIONS = ("i", "j")  # in a list and in a list within it, unless fields have these names
_MAX_READINGS = 256


class Names:
    """Each kind of query may have a field of one name, and a rule then holds for all of them.

    Its methods raise ValueError with the cause.
    """

    def __init__(self) -> None:
        self._fields: dict[str, list[Field]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getitem__(self, name: str) -> list[Field]:
        if name not in self._fields:
            raise ValueError(f"'{name}' is not in the input; {did_you_mean(name, self._fields)}")
        return self._fields[name]

    def declare(self, field: Field) -> Field:
        others = self._fields.setdefault(field.name, [])
        if any(other.line != field.line or other.scope is field.scope for other in others):
            raise ValueError(f"'{field.name}' is in the input twice; give one another name")
        others.append(field)
        return field

    def named_in(self, expr: Expr) -> list[str]:
        """Without i and j."""
        names = dict.fromkeys(part.name for part in expr.walk() if isinstance(part, Name))
        return [name for name in names if name not in POSITIONS or name in self]

    def readings(self, expr: Expr) -> Iterator[Expr]:
        """The formula with fields for its names, in each way in which they go together."""
        names = self.named_in(expr)
        for count, fields in enumerate(product(*map(self.__getitem__, names))):
            if count > _MAX_READINGS:
                raise ValueError("it has too many names that several kinds of query share")
            deepest = max(fields, key=lambda own: (len(own.scope.path), own.order), default=None)
            rows = deepest.scope if deepest else None
            resolver = _Resolver(dict(zip(names, fields, strict=True)), rows)
            if reading := _aligned(resolver.resolve(expr)):
                yield reading

    def one_value(self, expr: Expr, rows: Scope) -> Expr:
        """`rows` is the list that i numbers."""
        for name in (name for name in self.named_in(expr) if self[name][1:]):
            raise ValueError(f"several kinds of query have '{name}'; give each its own name")
        return _Resolver({name: self[name][0] for name in self.named_in(expr)}, rows).resolve(expr)

    def count_of(self, scope: Scope) -> Expr:
        """A count may use what was read before it."""
        fields = {}
        for name in self.named_in(scope.count):
            known = [f for f in self[name] if f.order < scope.order and f.scope in scope.outer.path]
            if not known:
                raise ValueError(f"'{name}' is not one value that comes before it")
            fields[name] = known[0]
        count = _Resolver(fields, scope.outer).resolve(scope.count)
        if any(isinstance(part, Aggregate | Item | Letter | Text) for part in count.walk()):
            raise ValueError("a count cannot be the sum, min, max or an item of a list")
        _require_number(count)
        open_counts = {
            own for outer in scope.outer.path for own in outer.count.fields if outer.until
        }
        for field in (own for own in count.fields if own in open_counts and own.role is Role.COUNT):
            raise ValueError(f"{field.name} is not known until its list has ended")
        return count


def guarded(test: Expr) -> Expr:
    """A rule says nothing where an item that it names does not exist."""
    return If(guard, test) if (guard := _existence(test)) else test


def _existence(expr: Expr) -> Expr | None:
    def guards(part: Expr) -> Iterator[Expr]:
        if isinstance(part, Item):
            pairs = zip(part.lists, part.places, strict=True)
            if not all(isinstance(at, Position) and at.scope.count == s.count for s, at in pairs):
                yield Exists(part.lists, part.places)
        for operand in () if isinstance(part, Aggregate) else part.operands:
            yield from guards(operand)

    return all_of(found) if (found := list(dict.fromkeys(guards(expr)))) else None


def _aligned(expr: Expr) -> Expr | None:
    """With lists of one length read side by side. None if its values are not on the same lines."""
    scopes = sorted(set(scopes_in(expr)), key=lambda scope: (len(scope.path), scope.order))
    if all(scope in scopes[-1].path for scope in scopes):
        return expr

    def side_by_side(part: Expr) -> Expr | None:
        if isinstance(part, FieldValue) and (twins := part.field.scope.twin_in(scopes[-1])):
            lists, places = (own for own, _ in twins), (Position(twin) for _, twin in twins)
            return Item(part, tuple(lists), tuple(places))
        if isinstance(part, Member):
            return Member(part.value.replace(side_by_side), part.items, part.is_negated)
        return part if isinstance(part, Item | Aggregate) else None

    expr = expr.replace(side_by_side)
    return expr if all(scope in scopes[-1].path for scope in scopes_in(expr)) else None


class _Resolver:
    def __init__(self, fields: Mapping[str, Field], rows: Scope | None) -> None:
        self._fields, self._rows = fields, rows

    def resolve(self, expr: Expr) -> Expr:
        match expr := expr.map_operands(self.resolve):
            case Name(name, places) if name in self._fields:
                return _item(self._fields[name], places) if places else self._fields[name].expr
            case Name(name, places):
                lists = self._rows.lists[POSITIONS.index(name) :] if self._rows else []
                if not lists or places:
                    raise ValueError(
                        f"'{name}' numbers the items of a list, and there is none here"
                    )
                return Position(lists[0])
            case Negative(operand):
                return folded(minus(0, _require_number(operand)))
            case Bars(operand):
                return _call("abs", (operand,))
            case Call(name, arguments):
                return _call(name, arguments)
            case In((value,), (items,), is_negated):
                return _member(value, items, is_negated=is_negated)
            case Comparison(Sign.EQUAL | Sign.UNEQUAL, left, right) if _is_text(left) and _is_text(
                right
            ):
                return expr
            case Comparison() | Arithmetic():
                for operand in expr.operands:
                    _require_number(operand)
        return folded(expr)


def _item(field: Field, places: tuple[Expr, ...]) -> Expr:
    """As a[1], a[i][j+1], or a letter of a string."""
    lists = tuple(scope for scope in field.scope.lists if not scope.is_tests)
    places = tuple(map(_require_number, places))
    if field.length and len(places) == len(lists) + 1:
        return Letter(_item(field, places[:-1]), places[-1])
    if len(places) != len(lists):
        raise ValueError(f"{field.name} takes {len(lists)} places in brackets")
    while lists and places[0] == Position(lists[0]):
        lists, places = lists[1:], places[1:]
    if lists and list(lists) != field.scope.path[-len(lists) :]:
        raise ValueError(f"not every row has {field.name}, so it has no places")
    return Item(field.expr, lists, places) if lists else field.expr


def _member(value: Expr, items: Expr, *, is_negated: bool) -> Expr:
    if not isinstance(value, FieldValue) or not isinstance(items, FieldValue):
        raise ValueError("'in' needs a name before it, and a list or a set such as {1, 2} after it")
    if not items.field.scope.parent or _is_text(value) != _is_text(items):
        raise ValueError(f"{items.field.name} is not a list of values like {value.field.name}")
    # Of two lists, the one that is made later keeps clear of the other.
    are_siblings = value.field.scope.parent is items.field.scope.parent
    if is_negated and are_siblings and value.field.order < items.field.order:
        value, items = items, value
    return Member(value, items, is_negated)


def _call(name: str, arguments: tuple[Expr, ...]) -> Expr:
    match name, arguments:
        case "abs" | "len", (FieldValue(Field(length=Field() as length)),):
            return length.expr
        case "abs" | "len", (Item(FieldValue(Field(length=Field() as length)), lists, places),):
            return Item(length.expr, lists, places)
        case "len", _:
            raise ValueError("len() takes a string; the length of a list is its count")
        case "abs", (operand,):
            return folded(Apply(Function.ABS, (_require_number(operand),)))
        case "distinct", (FieldValue(Field(length=Field())),):
            return Apply(Function.DISTINCT_LETTERS, arguments)
        case "count", (FieldValue(field), Text()) if not field.is_number:
            return Apply(Function.LETTER_COUNT, arguments)
        case "count", (_, _, *_):
            raise ValueError('count takes a comparison, or a string and a letter, as count(s, "x")')
        case "min" | "max" | "gcd", (_, _, *_):
            return folded(Apply(Function(name), tuple(map(_require_number, arguments))))
        case "sum" | "min" | "max" | "count" | "distinct", (operand,):
            return _aggregate(Reducer(name), operand)
    raise ValueError(f"{name}() cannot take these values")


def _aggregate(reducer: Reducer, written: Expr) -> Expr:
    operand = _aligned(written)
    inner = operand and max(scopes_in(operand), key=lambda own: len(own.path), default=None)
    if not operand or not inner or not inner.parent:
        raise ValueError("sum, min, max, count or distinct needs one list, such as sum(a)")
    if reducer is Reducer.COUNT and not isinstance(operand, Comparison | Member | And | Or):
        raise ValueError('count takes a comparison, or a string and a letter, as count(s, "x")')
    if reducer not in (Reducer.COUNT, Reducer.DISTINCT):
        _require_number(operand)
    return Aggregate(reducer, operand, inner, _existence(operand))


def _require_number(expr: Expr) -> Expr:
    if not _is_text(expr):
        return expr
    field = next(iter(expr.fields), None)
    hint = f"; its length is |{field.name}|" if field and field.length else ""
    what = repr(expr.value) if isinstance(expr, Text) else expr.fields[0].name
    raise ValueError(f"{what} is not a number{hint}")


def _is_text(expr: Expr) -> bool:
    if isinstance(expr, FieldValue | Item):
        return not expr.fields[0].is_number
    return isinstance(expr, Text | Letter)

"""Resolve the names in a description to fields."""

from collections.abc import Iterator, Mapping
from itertools import product

from judge.inputs.spec.expressions import AGGREGATES
from judge.inputs.spec.model import Expr, Field, Scope
from judge.storage.schema import did_you_mean

INDEX = "i"  # the number of a row or an item, from 1, unless a field has this name
_MAX_READINGS = 256


class Names:
    """Each kind of query may have a field of one name, and a rule then holds for all of them."""

    def __init__(self) -> None:
        self._fields: dict[str, list[Field]] = {}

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

    def readings(self, expr: Expr) -> Iterator[Expr]:
        """The expression with fields for its names, in each way in which they go together."""
        names = list(dict.fromkeys(part.leaf for part in expr.walk() if part.op == "name"))
        names = [name for name in names if name != INDEX or name in self._fields]
        for count, fields in enumerate(product(*map(self.__getitem__, names))):
            if count > _MAX_READINGS:
                raise ValueError("it has too many names that several kinds of query share")
            deepest = max(
                (field.scope for field in fields), key=lambda s: len(s.path), default=None
            )
            reading = _bound(expr, dict(zip(names, fields, strict=True)), deepest)
            scopes = list(_scopes(reading))
            if all(a in b.path or b in a.path for a in scopes for b in scopes):
                yield reading

    def in_count(self, scope: Scope) -> Expr:
        """A count may use what was read before it."""
        assert scope.parent
        fields, before = {}, []
        for item in scope.path[0].walk():
            if item is scope:
                break
            before.append(item)
        for name in {part.leaf for part in scope.count.walk() if part.op == "name"}:
            if name != INDEX or name in self._fields:
                known = [f for f in self[name] if f in before and f.scope in scope.parent.path]
                if not known:
                    raise ValueError(f"'{name}' is not one value that comes before it")
                fields[name] = known[0]
        if any(part.op in AGGREGATES for part in scope.count.walk()):
            raise ValueError("a count cannot be the sum, min or max of a list")
        return _bound(scope.count, fields, scope.parent)


def scope_of(expr: Expr, root: Scope) -> Scope:
    """The one in whose rows it has a value each."""
    return max(_scopes(expr), key=lambda scope: len(scope.path), default=root)


def _scopes(expr: Expr) -> Iterator[Scope]:
    if expr.op in ("field", "index"):
        yield expr.leaf.scope if expr.op == "field" else expr.leaf
    elif expr.op in AGGREGATES:
        yield expr.leaf.parent
    else:
        yield from (scope for arg in expr.args for scope in _scopes(arg))


def _bound(expr: Expr, fields: Mapping[str, Field], rows: Scope | None, parent: str = "") -> Expr:
    if expr.op == "name" and expr.leaf not in fields:
        if rows is None or rows.parent is None:
            raise ValueError(f"'{INDEX}' numbers the items of a list, and there is none here")
        return Expr("index", leaf=rows)
    if expr.op == "name":
        field = fields[expr.leaf]
        if not field.is_number and parent != "!=" and not (field.length and parent == "abs"):
            hint = f"; its length is |{field.name}|" * bool(field.length)
            raise ValueError(f"{field.name} is not a number{hint}")
        return field.expr
    if expr.op == "number":
        return expr
    args = tuple(_bound(arg, fields, rows, expr.op) for arg in expr.args)
    if expr.op == "abs" and args[0].op == "field" and args[0].leaf.length:
        length: Field = args[0].leaf.length
        return length.expr
    if expr.op in AGGREGATES:
        inner = max(_scopes(args[0]), key=lambda scope: len(scope.path), default=None)
        if inner is None or inner.parent is None:
            raise ValueError("sum, min or max of one thing needs a list, such as sum(a)")
        return Expr(expr.op, args, inner)
    return expr._replace(args=args)

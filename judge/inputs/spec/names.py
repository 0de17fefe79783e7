"""Resolve the names in a description to fields."""

from collections.abc import Iterator, Mapping
from itertools import product

from judge.inputs.spec.expressions import AGGREGATES
from judge.inputs.spec.model import Expr, Field, Scope, apply
from judge.storage.schema import did_you_mean

INDEXES = ("i", "j")  # the place in a list and in a list within it, unless fields have these names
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
        names = [name for name in names if name not in INDEXES or name in self._fields]
        for count, fields in enumerate(product(*map(self.__getitem__, names))):
            if count > _MAX_READINGS:
                raise ValueError("it has too many names that several kinds of query share")
            scopes = (f.scope for f in sorted(fields, key=lambda f: f.order, reverse=True))
            deepest = max(scopes, key=lambda scope: len(scope.path), default=None)
            reading = _bound(expr, dict(zip(names, fields, strict=True)), deepest)
            if not _is_nested(reading) and deepest:
                reading = _side_by_side(reading, deepest)
            if _is_nested(reading):
                yield _guarded(reading)

    def in_count(self, scope: Scope) -> Expr:
        """A count may use what was read before it."""
        assert scope.parent
        fields, before = {}, []
        for item in scope.path[0].walk():
            if item is scope:
                break
            before.append(item)
        for name in {part.leaf for part in scope.count.walk() if part.op == "name"}:
            if name not in INDEXES or name in self._fields:
                known = [f for f in self[name] if f in before and f.scope in scope.parent.path]
                if not known:
                    raise ValueError(f"'{name}' is not one value that comes before it")
                fields[name] = known[0]
        if any(part.op in (*AGGREGATES, "item", "count", "text") for part in scope.count.walk()):
            raise ValueError("a count cannot be the sum, min, max or an item of a list")
        return _bound(scope.count, fields, scope.parent)


def scope_of(expr: Expr, root: Scope) -> Scope:
    """The one in whose rows it has a value each."""
    return max(_scopes(expr), key=lambda scope: len(scope.path), default=root)


def _scopes(expr: Expr) -> Iterator[Scope]:
    if expr.op in ("field", "index"):
        yield expr.leaf.scope if expr.op == "field" else expr.leaf
    elif expr.op in AGGREGATES:
        yield expr.leaf.parent
    elif expr.op in ("item", "not in"):
        yield expr.leaf.parent
        yield from _scopes(expr.args[expr.op == "item"])
    else:
        yield from (scope for arg in expr.args for scope in _scopes(arg))


def _is_nested(expr: Expr) -> bool:
    scopes = list(_scopes(expr))
    return all(a in b.path or b in a.path for a in scopes for b in scopes)


def _side_by_side(expr: Expr, rows: Scope) -> Expr:
    """Two lists with one count are compared item by item."""
    if expr.op == "field" and (own := expr.leaf.scope) is not rows:
        is_alike = own.parent is rows.parent and own.count == rows.count
        return Expr("item", (expr, Expr("index", leaf=rows)), own) if is_alike else expr
    if expr.op in (*AGGREGATES, "item", "not in"):
        return expr
    return expr._replace(args=tuple(_side_by_side(arg, rows) for arg in expr.args))


def _guarded(test: Expr) -> Expr:
    """A rule says nothing where an item that it names does not exist."""

    def guards(expr: Expr) -> Iterator[Expr]:
        if expr.op != "item":
            inner = () if expr.op in AGGREGATES else expr.args
            yield from (guard for arg in inner for guard in guards(arg))
        elif (place := expr.args[1]).op != "index" or place.leaf.count != expr.leaf.count:
            yield apply("and", apply("<=", 1, place), apply("<=", place, expr.leaf.count))

    return apply("if", apply("and", *found), test) if (found := list(guards(test))) else test


def _bound(expr: Expr, fields: Mapping[str, Field], rows: Scope | None) -> Expr:
    if expr.op == "name" and expr.leaf not in fields:
        if not (lists := rows.lists[INDEXES.index(expr.leaf) :] if rows else []):
            raise ValueError(f"'{expr.leaf}' numbers the items of a list, and there is none here")
        return Expr("index", leaf=lists[0])
    if expr.op == "name":
        return fields[expr.leaf].expr
    if expr.op in ("number", "text", "field"):
        return expr
    args = tuple(_bound(arg, fields, rows) for arg in expr.args)
    string: Field | None = args[0].leaf if args[0].op == "field" and args[0].leaf.length else None
    if expr.op == "abs" and string and string.length:
        return string.length.expr
    if expr.op == "variety" and string:
        return apply("letters", *args)
    _check_types(expr.op, args)
    if expr.op == "item":
        return _item(args[0], list(args[1:]))
    if expr.op == "not in":
        if any(arg.op != "field" for arg in args) or not args[1].leaf.scope.parent:
            raise ValueError("'not in' needs a name before it and a list after it")
        # Of two lists, the one that is made later keeps clear of the other.
        if args[0].leaf.scope.parent is args[1].leaf.scope.parent:
            args = tuple(sorted(args, key=lambda arg: arg.leaf.order, reverse=True))
        return Expr(expr.op, args, args[1].leaf.scope)
    if expr.op in AGGREGATES:
        inner = max(_scopes(args[0]), key=lambda scope: len(scope.path), default=None)
        if inner is None or inner.parent is None or not _is_nested(args[0]):
            raise ValueError("sum, min, max, count or distinct needs one list, such as sum(a)")
        return Expr(expr.op, args, inner)
    return expr._replace(args=args)


def _item(whole: Expr, places: list[Expr]) -> Expr:
    """As a[1], a[i][j+1], or a letter of a string."""
    if whole.op != "field":
        raise ValueError("only a list or a string has items")
    field: Field = whole.leaf
    lists = [scope for scope in field.scope.lists if not scope.is_tests]
    letter = places.pop() if field.length and len(places) == len(lists) + 1 else None
    if len(places) != len(lists):
        raise ValueError(f"{field.name} takes {len(lists)} places in brackets")
    for scope, place in reversed(list(zip(lists, places, strict=True))):
        if place != Expr("index", leaf=scope):
            if any(own not in scope.path for own in _scopes(whole)):
                raise ValueError(f"only the last place of {field.name} may vary along its list")
            whole = Expr("item", (whole, place), scope)
    return apply("letter", whole, letter) if letter else whole


def _check_types(op: str, args: tuple[Expr, ...]) -> None:
    are_text = list(map(_is_text, args))
    if op == "count" and not (all(are_text) and (args[0].op, args[1].op) == ("field", "text")):
        raise ValueError('count takes a comparison, or a string and a letter, as count(s, "x")')
    if op in ("count", "variety") or (op in ("=", "!=", "not in") and all(are_text)):
        return
    for arg in filter(_is_text, args[op == "item" :]):
        field = next(iter(arg.fields), None)
        hint = f"; its length is |{field.name}|" if field and field.length else ""
        raise ValueError(f"{field.name if field else repr(arg.leaf)} is not a number{hint}")


def _is_text(expr: Expr) -> bool:
    if expr.op == "item":
        return _is_text(expr.args[0])
    return expr.op in ("text", "letter") or (expr.op == "field" and not expr.leaf.is_number)

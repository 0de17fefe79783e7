"""`s[1] != "0"`, or `s[h][w] = "."`."""

from judge.spec.expressions.nodes import Comparison, Expr, FieldValue, Item, Letter, Sign
from judge.spec.layout import Field, Scope
from judge.spec.rules.condition import Condition
from judge.spec.sampling.column import Column


class LetterRule(Condition):
    @classmethod
    def fits(cls, core: Expr, field: Field, scope: Scope) -> bool:
        return isinstance(core, Comparison) and any(_is_letter(own, field) for own in core.operands)

    def repair_rows(self, column: Column, rows: list[int]) -> None:
        instance, values, core = column.instance, column.values, self.core
        assert isinstance(core, Comparison)
        letter, other = core.operands[:: 1 if _is_letter(core.left, column.field) else -1]
        assert isinstance(letter, Letter) and isinstance(letter.string, FieldValue | Item)
        cells = instance.locate(letter.string, self.scope)
        places, others = (instance.column(own, self.scope) for own in (letter.place, other))
        for row in rows:
            alphabet, cell = column.field.alphabet, cells[row]
            choices = [own for own in alphabet if (own == others[row]) == (core.sign is Sign.EQUAL)]
            if (
                choices
                and cell is not None
                and places[row]
                and 1 <= places[row] <= len(values[cell])
            ):
                text, at = values[cell], int(places[row])
                values[cell] = text[: at - 1] + column.rng.choice(choices) + text[at:]


def _is_letter(expr: Expr, field: Field) -> bool:
    return isinstance(expr, Letter) and expr.string.fields[0] is field

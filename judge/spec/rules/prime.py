"""`p is prime`."""

from collections.abc import Iterator

from judge.spec.expressions.nodes import Expr, at_most
from judge.spec.instance import Instance
from judge.spec.primes import is_prime, primes_among
from judge.spec.rules.base import Rule
from judge.spec.rules.phrase import Phrase, require_integer
from judge.spec.sampling.column import Column
from judge.spec.writing import shortened

USAGE = ("prime",)
_MAX_DIGITS = 100
_MAX_SEARCHES = 2000  # a longer list repeats its primes, if it may


def read(phrase: Phrase) -> Iterator[Rule]:
    if phrase.take("prime", "primes"):
        phrase.take("number", "numbers")
        yield from (Prime(phrase.line, (require_integer(field),)) for field in phrase.each())


class Prime(Rule):
    def holds(self, instance: Instance) -> bool:
        return all(map(is_prime, set(instance.columns[self.fields[0]])))

    def violation(self, instance: Instance, quote: str) -> str:
        (field,) = self.fields
        value = next(value for value in instance.columns[field] if not is_prime(value))
        return f"{field.name} = {shortened(value)} breaks {quote}"

    def allows_start(self, values: list[int]) -> bool:
        return is_prime(values[-1])

    def implied(self) -> Iterator[Expr]:
        yield at_most(2, self.fields[0].expr)

    def verify(self) -> None:
        if 10**_MAX_DIGITS < self.fields[0].high < float("inf"):
            raise ValueError(f"a prime may have at most {_MAX_DIGITS} digits")

    @property
    def spacing(self) -> int:
        return 24  # below 10^10

    def repair(self, column: Column) -> None:
        values = column.values
        rows = range(len(values)) if column.is_distinct else range(min(len(values), _MAX_SEARCHES))
        column.move_to_first(
            [row for row in rows if not is_prime(values[row])],
            lambda row: primes_among(column.outwards(row, values[row], 1)),
        )
        found = values[: len(rows)]
        for row in range(len(rows), len(values)):
            if not column.lows[row] <= (value := column.rng.choice(found)) <= column.highs[row]:
                value = next(primes_among(column.outwards(row, values[row], 1)), value)
            values[row] = value

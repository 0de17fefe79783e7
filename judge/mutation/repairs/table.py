"""Every kind of repair, from the simplest. The costs were tuned on real wrong submissions."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from judge.mutation.repairs import expressions, statements, tokens
from judge.mutation.repairs.vocabulary import Vocabulary
from judge.mutation.syntax import Edits


class Repair(NamedTuple):
    name: str
    cost: float
    operator: Callable[[Node, Vocabulary], Edits]


REPAIRS = (
    Repair("a dropped output", 0.8, statements.dropped_output),
    Repair("a first value", 0.85, statements.first_value),
    Repair("a missed assignment", 0.85, statements.missed_assignment),
    Repair("a dropped one", 0.85, expressions.dropped_one),
    Repair("another boundary", 0.9, tokens.boundary),
    Repair("a number off by one", 1.0, tokens.near_number),
    Repair("a larger number", 1.0, tokens.larger_number),
    Repair("a wider type", 1.0, tokens.wider_type),
    Repair("another function", 1.1, tokens.function),
    Repair("another string", 1.1, tokens.string),
    Repair("plus or minus one", 1.2, expressions.plus_or_minus_one),
    Repair("another operator", 1.2, tokens.operator),
    Repair("a modulus", 1.2, expressions.modulus),
    Repair("another variable", 1.3, tokens.variable),
    Repair("another indentation", 1.3, statements.indentation),
    Repair("a dropped statement", 1.4, statements.dropped_statement),
    Repair("another keyword", 1.4, statements.other_keyword),
    Repair("an option of print", 1.4, expressions.print_option),
    Repair("a swap", 1.4, expressions.swap),
    Repair("a part alone", 1.5, expressions.part_alone),
    Repair("a renaming", 1.5, statements.renaming),
    Repair("another number", 1.6, tokens.other_number),
    Repair("a conversion", 1.6, expressions.conversion),
    Repair("other brackets", 1.6, expressions.brackets),
    Repair("an accumulation", 1.6, expressions.accumulation),
    Repair("an added jump", 1.6, statements.added_jump),
    Repair("another condition", 1.7, expressions.other_condition),
    Repair("an item", 1.9, expressions.item),
    Repair("another value", 2.0, expressions.other_value),
    Repair("an added statement", 2.2, statements.added_statement),
    Repair("a guard", 2.2, statements.guard),
    Repair("a longer formula", 2.3, expressions.longer_formula),
    Repair("a longer condition", 2.4, expressions.longer_condition),
)

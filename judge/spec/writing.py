"""Turn an input's columns into its text."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from judge.spec.instance import Instance
from judge.spec.json_notation import Formatter, write_json
from judge.spec.layout import Field, Scope

LONG_DIGITS = 4000  # beyond this, str() and int() refuse, but Decimal does not
_LONG = 10**LONG_DIGITS
_KEPT_SPACE = "\0"  # stands for a space within a string, while the others are tidied


def write_input(instance: Instance) -> bytes:
    if instance.root.is_json:
        return write_json(instance, _formatted)
    return write_rows(instance, instance.root, _formatted)[0]


def write_tokens(instance: Instance, scope: Scope) -> list[bytes]:
    """Each row of the scope, with its values as they were read."""
    return write_rows(instance, scope, lambda values, field: list(map(str, values)))


def write_rows(instance: Instance, scope: Scope, formatter: Formatter) -> list[bytes]:
    return list(map(_tidy, _row_texts(instance, scope, formatter)))


def _row_texts(instance: Instance, scope: Scope, formatter: Formatter) -> list[str]:
    """With a space between any two items, also around newlines."""
    parts: list[list[str]] = []
    for item in scope.items:
        if isinstance(item, str):
            parts.append([item] * instance.rows(scope))
        elif isinstance(item, Scope):
            texts = _row_texts(instance, item, formatter)
            parts.append([" ".join(texts[start:end]) for start, end in instance.spans(item)])
        elif " " in item.alphabet:
            parts.append([text.replace(" ", _KEPT_SPACE) for text in instance.columns[item]])
        elif not item.is_hidden:
            parts.append(formatter(instance.columns[item], item))
    return list(map(" ".join, zip(*parts, strict=True))) if parts[1:] else parts[0]


def _tidy(text: str) -> bytes:
    text = re.sub("  +", " ", text) if "  " in text else text
    text = text.replace(" \n", "\n").replace("\n ", "\n").lstrip(" ")
    return text.replace(_KEPT_SPACE, " ").encode()


def _formatted(values: list[Any], field: Field) -> list[str]:
    if field.decimals:
        texts = [_as_decimal(value, field.decimals) for value in values]
        return texts if field.is_padded else [text.rstrip("0").rstrip(".") for text in texts]
    is_long = field.is_number and max(-field.low, field.high) >= _LONG
    return [str(Decimal(value)) for value in values] if is_long else list(map(str, values))


def _as_decimal(value: Fraction, decimals: int) -> str:
    whole, part = divmod(int(abs(value) * 10**decimals), 10**decimals)
    return f"{'-' * (value < 0)}{whole}.{part:0{decimals}}"


def shortened(value: Any) -> str:
    """A value, for a message."""
    text = str(Decimal(value)) if isinstance(value, int) else str(value)
    text = f"{float(value):.15g}" if isinstance(value, Fraction) else text
    return text if len(text) < 40 else f"{text[:36]}..."

"""Cases that are held as strings: pairs, named pairs, or a data set's record."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from judge.model.errors import JudgeError
from judge.model.problem import Case

# As APPS and TACO name the two lists, and as CodeContests does.
_RECORD_KEYS = ("inputs", "outputs"), ("input", "output")


def inline_cases(cases: object) -> Iterator[Case]:
    if not isinstance(cases, Iterable):
        raise JudgeError(f"'cases' must be a folder or pairs of strings, not {cases!r:.80}")
    for name, pair in _named_pairs(cases):
        match pair:
            case (str() | bytes() as given, str() | bytes() | None as answer):
                yield Case(str(name), _encoded(given), None if answer is None else _encoded(answer))
            case _:
                raise JudgeError(
                    f"case {name} must be a pair of strings (input, answer), not {pair!r:.80}"
                )


def _named_pairs(cases: Iterable[object]) -> Iterable[tuple[object, object]]:
    if not isinstance(cases, Mapping):
        return enumerate(cases, start=1)
    for keys in _RECORD_KEYS:
        if all(key in cases for key in keys):
            return enumerate(_pairs_of_record(cases, *keys), start=1)
    return cases.items()


def _pairs_of_record(record: Mapping[str, Any], inputs: str, outputs: str) -> Iterator[object]:
    if function := record.get("fn_name"):
        raise JudgeError(
            f"'cases' are calls of the function {function!r:.40}; only programs that read "
            "standard input can be judged"
        )
    for key in (inputs, outputs):
        if not isinstance(record[key], list | tuple):
            raise JudgeError(f"'{key}' in 'cases' must be a list, not {record[key]!r:.80}")
    if len(record[inputs]) != len(record[outputs]):
        counts = f"{len(record[inputs]):,} inputs and {len(record[outputs]):,} outputs"
        raise JudgeError(f"'cases' has {counts}; it needs an output for each input")
    return zip(map(_joined, record[inputs]), map(_joined, record[outputs]), strict=True)


def _joined(text: object) -> object:
    """Some records give a text as the list of its lines."""
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        return "\n".join(text)
    return text


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text

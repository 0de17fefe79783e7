"""The test records of APPS, TACO, LiveCodeBench and CodeContests. docs/functions.md has them."""

import base64
import binascii
import json
import pickletools
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.build.languages import Languages
from judge.model.checking import Checking, Comparison, Values
from judge.model.errors import JudgeError
from judge.model.functions import Function
from judge.model.limits import MB
from judge.model.plan import Diagnostics
from judge.model.problem import Case, Problem, grouped
from judge.storage.blobs import size_of
from judge.storage.files import FileError
from judge.storage.text import read_text

MAX_RECORD_MB = 512
_LISTS = ("inputs", "outputs"), ("input", "output")  # the second pair is CodeContests'
_TESTS = "public_test_cases", "private_test_cases"
_USUAL_TOLERANCE = 1e-5  # of the runners of APPS and TACO, for printed decimals
_DECIMAL = re.compile(rb"\d\.\d")
_FRAMING = {"PROTO", "FRAME", "MEMOIZE", "BINPUT", "PUT", "STOP"}


def read_problem(
    path: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    file = path / "input_output.json" if path.is_dir() else path
    try:
        if size_of(file) > MAX_RECORD_MB * MB:
            raise JudgeError(f"it is larger than {MAX_RECORD_MB} MB")
        if (problem := read_record(_parsed(read_text(file), "it"))) is None:
            raise JudgeError('it is no record of cases, which has "inputs" and "outputs"')
    except FileError:
        raise
    except JudgeError as error:
        raise FileError(file, str(error)) from None
    return problem._replace(name=file.resolve().parent.name if path.is_dir() else file.stem)


def read_record(record: object) -> Problem | None:
    """None if it is in none of their forms. Raises JudgeError."""
    if isinstance(record, Sequence) and record and _is_a_test(record[0]):
        return _from_tests(record, "")
    if not isinstance(record, Mapping):
        return None
    if isinstance(inner := record.get("input_output"), str | Mapping):
        inner = _parsed(inner, "'input_output'") if inner else {}
        if not (isinstance(inner, Mapping) and "inputs" in inner and "outputs" in inner):
            raise JudgeError("'input_output' has no 'inputs' and 'outputs'")
        return read_record(inner)
    if _TESTS[0] in record:
        metadata = _parsed(record.get("metadata") or {}, "'metadata'")
        name = metadata.get("func_name") if isinstance(metadata, Mapping) else None
        return _from_tests([test for key in _TESTS for test in _tests(record, key)], name)
    for keys in (keys for keys in _LISTS if all(key in record for key in keys)):
        for key in (key for key in keys if not isinstance(record[key], list | tuple)):
            raise JudgeError(f"'{key}' in 'cases' must be a list, not {record[key]!r:.80}")
        inputs, outputs = (record[key] for key in keys)
        if len(inputs) != len(outputs):
            counts = f"{len(inputs):,} inputs and {len(outputs):,} outputs"
            raise JudgeError(f"'cases' has {counts}; it needs an output for each input")
        if name := record.get("fn_name"):
            return _of_calls(list(zip(inputs, outputs, strict=True)), name)
        pairs = list(zip(map(_joined, inputs), map(_joined, outputs), strict=True))
        return _of_streams(pairs, _USUAL_TOLERANCE if keys == _LISTS[0] else None)
    return None


def case_of(name: object, pair: object) -> Case:
    match pair:
        case (str() | bytes() as given, str() | bytes() | None as answer):
            return Case(str(name), _encoded(given), None if answer is None else _encoded(answer))
    raise JudgeError(f"case {name} must be a pair of strings (input, answer), not {pair!r:.80}")


def _of_streams(pairs: list[tuple[Any, Any]], tolerance: float | None) -> Problem:
    cases = [case_of(number, pair) for number, pair in enumerate(pairs, start=1)]
    answers = (case.answer for case in cases if isinstance(case.answer, bytes))
    comparison = Comparison(tolerance=tolerance if any(map(_DECIMAL.search, answers)) else None)
    return Problem("", groups=grouped(cases), checking=Checking(comparison))


def _of_calls(pairs: list[tuple[Any, Any]], name: object) -> Problem:
    """LiveCodeBench has each call as text, and the others as a list of the arguments."""
    if not (isinstance(name, str) and (name.isidentifier() or not name)):
        raise JudgeError(f"the function's name in 'cases' is {name!r:.80}, which is no name")
    are_texts = all(isinstance(given, str) for given, _ in pairs)
    cases = []
    for number, (given, answer) in enumerate(pairs, start=1):
        if not (are_texts or isinstance(given, list | tuple)):
            raise JudgeError(f"input {number} must be a list of arguments, not {given!r:.80}")
        try:
            pair = (given, answer) if are_texts else ("".join(map(_line, given)), _line(answer))
        except (TypeError, ValueError) as error:
            raise JudgeError(f"case {number} is not JSON: {error}") from None
        cases.append(case_of(number, pair))
    comparison = Comparison(values=Values.ONE if are_texts else Values.MAYBE_WRAPPED)
    function = Function(is_expected=True, name=name, is_from_record=True)
    return Problem("", groups=grouped(cases), checking=Checking(comparison), function=function)


def _from_tests(tests: Sequence[Any], name: object) -> Problem:
    for test in (test for test in tests if not _is_a_test(test)):
        raise JudgeError(f"a test must have an input, an output and a testtype, not {test!r:.80}")
    pairs = [(test["input"], test["output"]) for test in tests]
    if name or any(test["testtype"] == "functional" for test in tests):
        return _of_calls(pairs, name or "")
    return _of_streams(pairs, tolerance=0.0)  # its runner takes 1.50 for 1.5


def _is_a_test(test: object) -> bool:
    return isinstance(test, Mapping) and {"input", "output", "testtype"} <= test.keys()


def _tests(row: Mapping[str, Any], key: str) -> Sequence[Any]:
    tests = row.get(key) or []
    if isinstance(tests, str) and not tests.lstrip().startswith("["):
        tests = _unpacked(tests, key)
    if not isinstance(tests := _parsed(tests, f"'{key}'"), list | tuple):
        raise JudgeError(f"'{key}' must be a list of tests")
    return tests


def _unpacked(text: str, key: str) -> str:
    """LiveCodeBench packs a pickle of one string. This lists the pickle's steps and runs none."""
    try:
        stream = zlib.decompressobj()
        pickled = stream.decompress(base64.b64decode(text), MAX_RECORD_MB * MB)
        if stream.unconsumed_tail:
            raise JudgeError(f"'{key}' unpacks to more than {MAX_RECORD_MB} MB")
        steps = [step for step in pickletools.genops(pickled) if step[0].name not in _FRAMING]
    except (binascii.Error, zlib.error, ValueError):
        raise JudgeError(f"'{key}' is neither JSON nor packed as LiveCodeBench packs it") from None
    if len(steps) != 1 or "UNICODE" not in steps[0][0].name:
        raise JudgeError(f"'{key}' is a pickle of more than a string, which is never loaded")
    return str(steps[0][1])


def _parsed(value: object, what: str) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"{what} is not JSON: {error}") from None


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def _joined(text: object) -> object:
    """Some records give a text as the list of its lines."""
    if isinstance(text, list) and all(isinstance(line, str) for line in text):
        return "\n".join(text)
    return text


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text

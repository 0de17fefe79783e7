"""The records are made up, in the forms that each data set's runner reads."""

import base64
import json
import os
import pickle
import zlib

import pytest

from judge import JudgeError, Source
from tests.support.driver import ADD

PLAIN = "def add(a, b): return a + b"
METHOD = "class Solution:\n    def add(self, a: int, b: int) -> int: return a + b"
APPS = {"inputs": [[2, 3], [[1], [2]]], "outputs": [5, [1, 2]], "fn_name": "add"}


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def live_code_bench(kind, first, second, **metadata):
    public, private = ([{"input": i, "output": o, "testtype": kind}] for i, o in (first, second))
    return {
        "public_test_cases": json.dumps(public),
        "private_test_cases": packed(json.dumps(private)),
        "metadata": json.dumps(metadata),
    }


def verdicts(api, source, record):
    return [
        case["verdict"] for case in api("run", Source(source, "py"), cases=record).solver["cases"]
    ]


@pytest.mark.parametrize(
    ("source", "record"),
    [
        (PLAIN, APPS),
        (METHOD, json.dumps(APPS)),
        (PLAIN + "\nprint(add(1, 1))", {"question": "?", "input_output": json.dumps(APPS)}),
        (PLAIN, APPS | {"outputs": [[5], [[1, 2]]]}),
        (
            METHOD,
            live_code_bench("functional", ("2\n3", "5"), ('"a"\n"b"', '"ab"'), func_name="add"),
        ),
        (ADD, live_code_bench("stdin", ("2 3", "5"), ("1 1\n", "2\n"))),
    ],
    ids=["APPS", "as text", "a row of TACO", "wrapped answers", "LiveCodeBench", "its stdin"],
)
def test_a_record_passes_a_right_solver_and_fails_a_wrong_one(api, source, record):
    assert verdicts(api, source, record) == ["AC", "AC"]
    assert verdicts(api, source.replace("a + b", "b"), record) == ["WA", "WA"]


def test_tuples_are_lists_and_keys_may_be_numbers(api):
    record = {"inputs": [[{"1": 2}]], "outputs": [[[1, 2]]], "fn_name": "pairs"}
    assert verdicts(api, "def pairs(d): return tuple(d.items())", record) == ["AC"]


def test_a_solver_that_does_not_fit_a_record_is_at_fault(api):
    sources = [Source(text, "py") for text in ("def add(a): return a", "def sub(a, b): return a")]
    assert list(api("run", sources, cases=APPS).verdicts.values()) == ["RE", "CE"]


def test_printed_decimals_get_each_runners_tolerance(api):
    source = "print(1 / 3 if input() == 'third' else '1.50')"
    pairs = ("third", "0.333333"), ("half", "1.5")
    apps = dict(zip(("inputs", "outputs"), zip(*pairs, strict=True), strict=True))
    assert verdicts(api, source, apps) == ["AC", "AC"]
    assert verdicts(api, source, live_code_bench("stdin", *pairs)) == ["WA", "AC"]


def test_a_pickle_is_never_loaded(api, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    record = {"public_test_cases": "[]", "private_test_cases": packed(MakesAFolder())}
    with pytest.raises(JudgeError, match="a pickle of more than a string"):
        verdicts(api, ADD, record)
    assert not (tmp_path / "made").exists()


def test_a_record_in_a_file_or_in_a_folder_of_apps(api, judge):
    judge.write(
        {"a.py": PLAIN, "0042/input_output.json": json.dumps(APPS), "cut.json": '{"inputs": [[1'}
    )
    assert api("run", "a.py", cases="0042").status == 0
    assert api("run", "a.py", cases="0042/input_output.json").status == 0
    outcome = judge.run("a.py", "--cases", "cut.json")
    assert outcome.status == 2 and "cut.json: it is not JSON" in outcome.text

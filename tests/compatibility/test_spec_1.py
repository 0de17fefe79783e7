"""format-spec-1/ was written by version 0.3.0: `judge spec`, `fuzz`, `audit --add` and `run`."""

import json
import shutil
from pathlib import Path

import pytest

from judge.storage.files import read_tree
from tests.support.stored import assert_keeps

STORED = Path(__file__).with_name("format-spec-1")


@pytest.fixture(autouse=True)
def workspace(judge):
    shutil.copytree(STORED, judge.folder, dirs_exist_ok=True)


def test_run_gives_the_stored_report(judge):
    assert_keeps(judge.run().report, json.loads((STORED / "run.json").read_text()))


def test_the_spec_gives_the_saved_case_again(judge):
    outcome = judge("fuzz", "--solver=wrong", "--seed=1", "--time=60")
    assert outcome.solver["verdict"] == "WA" and "Already caught by" in outcome.text
    assert outcome.report["problems"][0]["spec"] == (STORED / "cases/range/input.spec").read_text()
    assert read_tree(judge.folder) == read_tree(STORED)

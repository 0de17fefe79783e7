"""format-1/ was written by version 0.2.0: `judge new`, then `fuzz` and `run` with a wrong solver."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge import __version__
from judge.storage.files import read_tree
from tests.support.stored import assert_keeps

STORED = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def workspace(judge):
    shutil.copytree(STORED, judge.folder, dirs_exist_ok=True)


def test_run_gives_the_stored_report(judge):
    outcome = judge.run()
    assert outcome.status == 1
    assert_keeps(outcome.report, json.loads((STORED / "run.json").read_text()))


def test_fuzz_knows_the_saved_case_and_changes_no_file(judge):
    outcome = judge("fuzz", "--solver=wrong", "--seed=1", "--time=60")
    assert_keeps(outcome.report, json.loads((STORED / "fuzz.json").read_text()))
    assert "Already caught by" in outcome.text
    assert read_tree(judge.folder) == read_tree(STORED)


def test_the_python_names_of_0_2_0_still_work(judge):
    entry_point = "from judge.cli.main import command_line; command_line()"
    for words in (["-m", "judge"], ["-c", entry_point]):
        printed = subprocess.check_output([sys.executable, *words, "--version"], cwd=judge.folder)
        assert printed == f"judge {__version__}\n".encode()

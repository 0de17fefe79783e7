"""Passes, tests of the validators, .ctd files, and DOMjudge's files."""

import pytest

import judge as library
from tests.support.scored import ECHO, cases

NEW = "problem_format_version: 2025-09\n"
STATED = NEW + "limits: {time_limit: 1}\n"
# The solver must double its number in each pass. A file in the feedback folder counts them.
PASSES = """
import os, sys
number, feedback = int(open(sys.argv[1]).read()), sys.argv[3]
if {interacts}: print(number, flush=True)
if input().strip() != str(2 * number): sys.exit(43)
with open(feedback + "count", "a") as count: count.write("x")
if os.path.getsize(feedback + "count") < {passes}:
    open(feedback + "nextpass.in", "w").write(f"{{2 * number}}\\n")
sys.exit(42)
"""
DOUBLE = "n = int(input())\nprint(2 * n)\n"


@pytest.fixture
def run(judge, api):
    def run(settings, files):
        base = cases("data", sample=[1], secret=[5]) | {"submissions/accepted/a.py": ECHO}
        judge.write(
            {
                f"p/{name}": text
                for name, text in (base | files | {"problem.yaml": settings}).items()
            }
        )
        return api("run", "p")

    return run


@pytest.mark.parametrize("types", ["multi-pass", "[interactive, multi-pass]"])
def test_each_pass_is_a_run_of_its_own(run, types):
    files = {
        "output_validator/v.py": PASSES.format(interacts="interactive" in types, passes=3),
        "submissions/accepted/a.py": DOUBLE
        + "import time\nwhile n == 10 and time.process_time() < 0.1: pass",
        "submissions/wrong_answer/late.py": "print(min(2 * int(input()), 20))",
        "submissions/run_time_error/late.py": DOUBLE + "assert n != 10",
    }
    outcome = run(f"{NEW}type: {types}\nlimits: {{time_limit: 1, validation_passes: 3}}", files)
    assert outcome.status == 0
    assert outcome.solvers["accepted/a.py"]["cases"][1]["cpu_ms"] >= 100
    late = outcome.solvers["wrong_answer/late.py"]["cases"]
    assert late[0]["verdict"] == "AC" and late[1]["detail"].startswith(
        "in pass 3, whose input begins '20'"
    )
    too_many = run(f"{STATED}type: {types}", {"submissions/accepted/a.py": DOUBLE})
    assert too_many.status == 2 and "more than 2 passes" in too_many.text


def test_a_next_pass_after_a_rejection_is_a_judge_error(run):
    validator = "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w')\nsys.exit(43)"
    outcome = run(
        "validation: custom multi-pass\nlimits: {time_limit: 1}",
        {"output_validators/v.py": validator},
    )
    assert outcome.solver["verdict"] == "JE" and "yet wrote nextpass.in" in outcome.text


def test_a_multi_pass_problem_is_fuzzed(run, judge, api):
    files = {
        "output_validator/v.py": PASSES.format(interacts=False, passes=2),
        "submissions/accepted/a.py": DOUBLE,
    }
    run(STATED + "type: multi-pass", files | {"input_validators/v.ctd": "INT(1, 9) NEWLINE"})
    judge.write({"mine.py": "print(min(2 * int(input()), 12))"})
    assert api("fuzz", "mine.py", "p", seed=1).solver["counterexample"]["input"] == "4\n"


CTD = {"input_validators/v.ctd": "\ufeffINT(1, {{most}}) NEWLINE\r\n"}
MOST = STATED + "constants: {most: %d}"


def test_a_ctd_file_validates_the_cases(run):
    assert run(MOST % 5, CTD).status == 0
    outcome = run(MOST % 4, CTD)
    assert (
        outcome.status == 2 and "secret/1.in: refused by p/input_validators/v.ctd" in outcome.text
    )


TESTS = {
    "data/invalid_input/large.in": "6\n",
    "data/invalid_input/unended.in": "5",
    "data/invalid_output/1.out": "3\n",
    "data/valid_output/1.out": " 2",
} | cases("data", invalid_output=[2], valid_output=[2])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "The validators pass their 4 tests"),
        ({"data/invalid_input/large.in": "5\n"}, "large.in is invalid, but no input validator refuses it"),
        ({"data/invalid_output/1.out": "2"}, "1.out is invalid, but the output validator accepts it"),
        ({"data/valid_output/1.out": "3"}, "1.out is valid, but the output validator rejects it"),
        ({"data/valid_output/1.in": "9\n"}, "the input of p/data/valid_output/1.out is refused"),
        ({"output_validator/v.py": "exit(42)"}, "1.out is invalid, but the output validator accepts it"),
    ],
)  # fmt: skip
def test_the_validators_are_tried_on_what_is_valid_and_invalid(run, change, words):
    outcome = run(MOST % 5, CTD | TESTS | change)
    assert outcome.status == 2 * bool(change) and words in outcome.text
    assert outcome.verdicts == {"accepted/a.py": "AC"}


def test_a_validator_that_was_not_run_may_be_the_one_to_refuse(run):
    outcome = run(STATED, {"input_validators/v.viva": "", "data/invalid_input/1.in": ""})
    assert outcome.status == 0 and "refused by none of the validators that ran" in outcome.text


@pytest.mark.parametrize(
    ("settings", "files", "seconds"),
    [
        ("", {".timelimit": "\ufeff2.5\r\n"}, 2.5),
        ("", {"domjudge-problem.ini": "name = A\ntimelimit='3' ; why", ".timelimit": "4"}, 3),
        (STATED, {"domjudge-problem.ini": "timelimit = 3"}, 1),
    ],
)
def test_domjudges_time_limits(run, settings, files, seconds):
    assert run(settings, files).solver["time_limit_s"] == seconds


def test_a_time_limit_that_is_no_number_is_refused(run):
    with pytest.raises(library.JudgeError, match=r"\.timelimit: 'timelimit' must be a number"):
        run("", {".timelimit": "2,5"})


def test_the_seeded_commands_of_generators_yaml_are_fuzzed_with(run, judge, api):
    files = {
        "generators/g.py": "import sys\nprint(int(sys.argv[1]) + int(sys.argv[2]) % 2)",
        "generators/generators.yaml": "data:\n  secret:\n    data:\n      - a: g.py 7770 {seed:1}",
    }
    run(STATED, files)
    judge.write({"mine.py": "print(int(input()) % 7771)"})
    assert api("fuzz", "mine.py", "p", seed=1, time=2).solver["counterexample"]["input"] == "7771\n"

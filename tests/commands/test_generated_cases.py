import shutil

import pytest

from tests.support.driver import ADD

INPUTS = """
def generate(rng):
    print("noise")
    return f"{rng.randint(1, 10**6)} {rng.randint(1, 10**6)}"

def large(rng):
    return f"{10**20} {rng.randint(1, 9)}"

def validate(text):
    if len(text.split()) != 2:
        raise ValueError("two numbers, please")
"""
PROBLEM = {
    "cases/add/problem.toml": """
        helper_time_limit = 1
        [generated.random]
        cases = 5
        [generated.large]
        function = "large"
    """,
    "cases/add/inputs.py": INPUTS,
    "cases/add/reference.py": ADD,
}
SPY = "print(input().replace(' ', '+'))"


def inputs_seen(outcome):
    return {case["name"]: case["detail"] for case in outcome.solvers["spy.py"]["cases"]}


def test_groups_are_generated_and_answered_outside_the_workspace(judge):
    judge.workspace(PROBLEM)
    before = sorted(judge.folder.rglob("*"))
    outcome = judge.run()
    names = [case["name"] for case in outcome.solver["cases"]]
    assert names == ["sample/1", *(f"random/{n}" for n in range(1, 6)), "large/1"]
    assert outcome.status == 0
    assert sorted(judge.folder.rglob("*")) == before


def test_a_case_depends_only_on_its_name_and_seed(judge):
    judge.workspace({**PROBLEM, "solutions/add/spy.py": SPY})
    seen = inputs_seen(judge.run("-j", "1"))
    assert len(set(seen.values())) == 7
    shutil.rmtree(judge.cache)
    assert inputs_seen(judge.run("-j", "3")) == seen
    assert inputs_seen(judge.run("--case", "random/4")) == {"random/4": seen["random/4"]}
    judge.write({"cases/add/problem.toml": "[generated.random]\nseed = 1"})
    assert inputs_seen(judge.run())["random/1"] != seen["random/1"]


def test_cases_are_cached_until_what_made_them_changes(judge):
    log = judge.root / "log"
    note = f"def note(what):\n    with open({str(log)!r}, 'a') as f: f.write(what)\n"
    inputs = "import _note, _range\ndef generate(rng):\n    _note.note('g')\n    return _range.TEXT"
    reference = "import _note\n_note.note('r')\n" + ADD
    judge.write({"solutions/add/good.py": ADD, "cases/add/problem.toml": "[generated.random]"})
    judge.write({"cases/add/_note.py": note, "cases/add/_range.py": "TEXT = '1 1'"})
    judge.write({"cases/add/inputs.py": inputs, "cases/add/reference.py": reference})
    for change, calls in [
        ({}, "gr"),
        ({}, ""),
        ({"cases/add/_range.py": "TEXT = '2 2'"}, "gr"),
        ({"cases/add/reference.py": reference + "#"}, "r"),
    ]:
        log.write_text("")
        judge.write(change)
        assert (judge.run().status, log.read_text()) == (0, calls)


def test_a_failed_generated_case_gets_a_file_to_debug_with(judge):
    judge.workspace({**PROBLEM, "solutions/add/good.py": "print(3)"})
    (line,) = (line for line in judge.run().stdout.splitlines() if line.startswith("  input"))
    assert len((judge.folder / line.split()[1]).read_text().split()) == 2


def test_an_input_with_no_answer_is_answered_by_the_reference(judge):
    judge.workspace({**PROBLEM, "cases/add/mine/1.in": "5 5", "solutions/add/bad.py": "print(3)"})
    assert judge.run("--case", "mine").verdicts == {"bad.py": "WA", "good.py": "AC"}


SLEEP = "__import__('time').sleep(30)"
SPIN = "sum(range(10**10))"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (
            "sample/2.in",
            "1 2 3",
            "cases/add/sample/2.in: refused by cases/add/inputs.py: two numbers",
        ),
        ("inputs.py", INPUTS + "def large(rng): return '1'", "large/1: refused by"),
        ("inputs.py", INPUTS + "def large(rng): 1 / 0", "ZeroDivisionError"),
        ("inputs.py", INPUTS + "def large(rng): return [1]", "gave list, not str"),
        ("inputs.py", INPUTS + "def large(rng): exit()", "inputs.py failed on"),
        ("inputs.py", INPUTS + "del large", "no function 'large'"),
        ("inputs.py", INPUTS + f"def large(rng): {SPIN}", "large/1: it did not finish"),
        ("inputs.py", INPUTS + f"def validate(text): {SLEEP}", "1.in: it did not finish"),
        ("inputs.py", "def generate(", "inputs.py does not compile"),
        ("reference.py", "print(", "reference.py does not compile"),
        ("reference.py", "print(4)", "reference.py gets WA on sample/1"),
        ("reference.py", ADD + "assert a == 1", "reference.py failed on random/"),
        ("reference.py", ADD + f"a == 1 or {SPIN}", "over 1 s of CPU time"),
        ("reference.py", SLEEP, "reference.py gets TLE"),
    ],
)
def test_a_broken_problem_is_never_the_solvers_fault(judge, file, content, message):
    judge.workspace({**PROBLEM, f"cases/add/{file}": content})
    outcome = judge.run()
    assert (outcome.status, outcome.verdicts) == (2, {"good.py": "JE"})
    assert message in outcome.text
    assert "inputs_host" not in outcome.text

import hashlib
import os
from random import Random

import pytest

from tests.support.mahjong_rules import load

CLASSIC = ["list_recursion.py", "dict_backtracking.py", "count_dfs.py"]


@pytest.mark.parametrize(("problem", "least_cases"), [("single-suit", 400), ("hdu4431", 18)])
def test_every_solver_does_as_expected(judge, problem, least_cases):
    """`.ci/run` names the command of a fresh install, which brings the examples with it."""
    if installed := os.environ.get("JUDGE_TEST_INSTALLED"):
        judge.command = installed
    assert judge.plain("init", "--examples").status == 0
    outcome = judge.run(problem, "--html", "report.html")
    assert outcome.status == 0, outcome.stdout
    assert all(outcome.verdicts[name] == "AC" for name in CLASSIC)
    assert len(outcome.solvers["count_dfs.py"]["cases"]) >= least_cases
    wrong = [one for name, one in outcome.solvers.items() if name.startswith("wrong_answer/")]
    assert wrong
    for solver in wrong:
        verdicts = {}
        for case in solver["cases"]:
            verdicts.setdefault(case["name"].split("/")[0], set()).add(case["verdict"])
        assert verdicts["sample"] == {"AC"}
        assert "WA" in verdicts["edge"] and "WA" in verdicts["ready"]


@pytest.mark.parametrize(
    ("problem", "fingerprint"), [("single-suit", "5767121fd29a"), ("hdu4431", "9b98d77dad0e")]
)
def test_generated_inputs_are_the_same_on_every_machine(problem, fingerprint):
    generate = load(f"cases/{problem}/inputs.py").generate
    text = "".join(generate(Random(f"0/random/{number}")) for number in range(200))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == fingerprint

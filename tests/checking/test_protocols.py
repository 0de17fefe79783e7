"""Checkers and interactors that were written for other tools behave as they do there."""

import pytest

from tests.support.driver import ADD, needs
from tests.support.guessing import SEARCH

GAME = """
for _ in range(10):
    guess = int(input())
    print("higher" if guess < secret else "lower" if guess > secret else "yes", flush=True)
    if guess == secret: exit()
exit(1)
"""


@pytest.mark.parametrize("points", [0, 1, 7, 50])
def test_testlibs_partial_points_are_not_accepted(judge, points):
    judge.write(
        {
            "c.py": f"import sys\nprint('partially correct ({points}) so-so', file=sys.stderr)\nsys.exit({points})"
        }
    )
    outcome = judge.one(ADD, "--checker=c.py")
    assert (outcome.status, outcome.case["verdict"]) == (1, "WA") and "so-so" in outcome.text


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("c.py", "exit(-1)"),
        ("c.py", "exit(127)"),
        ("c.py", "int('what the solver printed')"),
        pytest.param(
            "c.cpp", "#include <cassert>\nint main() { assert(false); }", marks=needs("g++")
        ),
    ],
)
def test_under_oj_every_nonzero_end_rejects(judge, name, source):
    judge.write({name: source})
    outcome = judge.one(ADD, f"--checker={name}", "--protocol=oj")
    assert (outcome.status, outcome.case["verdict"]) == (1, "WA")


@pytest.mark.parametrize("cases", [[], ["--cases=t"]], ids=["no cases", "cases"])
@pytest.mark.parametrize(
    "start",
    [
        "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--secret', default=7)\nsecret = parser.parse_args().secret",
        "import sys\nsecret = int(sys.argv[1]) if sys.argv[1:] else 7",
    ],
    ids=["argparse", "optional"],
)
def test_an_oj_interactor_gets_no_arguments(judge, start, cases):
    judge.write({"i.py": start + GAME, "t/1.in": "300", "s/right.py": SEARCH})
    judge.write({"s/wrong.py": "for _ in range(10): print(1, flush=True); input()"})
    outcome = judge.run("s", "--interactor=i.py", "--protocol=oj", *cases)
    assert outcome.verdicts == {"right.py": "AC", "wrong.py": "WA"}


def test_an_oj_interactor_that_needs_arguments_is_blamed_and_not_tried_again(judge):
    log = judge.root / "log"
    start = (
        f"import sys\nopen({str(log)!r}, 'a').write('.')\nsecret = int(open(sys.argv[1]).read())"
    )
    judge.write({"i.py": start + GAME})
    outcome = judge.one(SEARCH, "--interactor=i.py", "--protocol=oj", stdin="300")
    assert (outcome.status, outcome.case["verdict"], log.read_text()) == (2, "JE", ".")
    assert "--protocol testlib gives it three" in outcome.text
    assert judge.one(SEARCH, "--interactor=i.py", "--protocol=testlib", stdin="300").status == 0


@pytest.mark.parametrize(
    ("answer", "output", "verdict"),
    [
        ("2 0", "1.9999999999999998 6.1e-17", "AC"),
        ("2.0000001", "2", "AC"),
        ("10000000", "10000001", "WA"),
    ],
)
def test_only_two_whole_numbers_are_compared_exactly(judge, answer, output, verdict):
    outcome = judge.one(f"print({output!r})", "--tolerance=1e-6", answer=answer)
    assert outcome.case["verdict"] == verdict and "tolerance 1e-06" in outcome.text
    assert "warning" not in outcome.text


def test_a_huge_tolerance_gets_a_warning(judge):
    assert (
        "accepts almost any number; did you mean 1e-06?" in judge.one(ADD, "--tolerance=1e6").text
    )

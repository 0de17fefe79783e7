"""DIFF: a failure on an input that may be illegal is neither WA nor a case."""

import csv
import re

import pytest

import judge as library
from judge.storage.files import read_tree
from tests.support.driver import needs

READ = "n = int(input())\na = list(map(int, input().split()))\n"
FORMAT = """## Input
The first line contains an integer n (2 <= n <= 6).
The second line contains n integers a_1, ..., a_n (1 <= a_i <= 9).
"""
PROMISE = "Every value occurs twice."
# Both are right, as long as the promise holds.
HALVES, COUNTS = READ + "print(n // 2)", READ + "print(len(set(a)))"
FILES = {"a.py": HALVES, "brute.py": COUNTS, "p.md": FORMAT + PROMISE}
SAMPLE = {"1.in": "4\n1 2 1 2\n", "1.ans": "2\n"}


def search(judge, *words, command="fuzz", cases="t", files=()):
    judge.write(FILES | {f"{cases}/{name}": text for name, text in SAMPLE.items()} | dict(files))
    words += ("--against=brute.py",) * (command != "slowest") + ("--seed=1",) * (
        command != "exhaust"
    )
    return judge(command, "a.py", "--statement=p.md", f"--cases={cases}", "--time=60", *words)


def case_names(outcome):
    return [case["name"] for case in outcome.solver["cases"]]


@pytest.mark.parametrize(
    ("command", "solver", "if_legal"),
    [
        ("fuzz", HALVES, "WA"),
        ("exhaust", HALVES, "WA"),
        ("slowest", READ + "assert 2 * len(set(a)) == n", "RE"),
    ],
)
def test_every_search_and_every_report_says_diff(judge, command, solver, if_legal):
    reports = (
        "--html=r.html",
        "--csv=r.csv",
        "--junit=r.xml",
        *["--time=2"] * (command == "exhaust"),
    )
    outcome = search(judge, *reports, command=command, files={"a.py": solver})
    example = outcome.solver["counterexample"]
    assert (outcome.status, outcome.solver["verdict"]) == (1, "DIFF")
    assert (example["verdict_if_legal"], example["must_obey"]) == (if_legal, [PROMISE])
    for text in (
        outcome.text,
        *((judge.folder / name).read_text() for name in ("r.html", "r.xml")),
    ):
        assert "DIFF" in text and re.search(f"(?s)Is this input legal.*{PROMISE}.*mv ", text)
    assert not re.search(r"(?m)^(Found )?(WA|RE)\b", outcome.stdout)
    (row,) = csv.DictReader((judge.folder / "r.csv").read_text("utf-8-sig").splitlines())
    assert (row["verdict"], row["as_expected"]) == ("DIFF", "no")
    repeated = judge.repeat(outcome)
    assert (repeated.status, repeated.solver["verdict"]) == (1, "DIFF")


@pytest.mark.parametrize("cases", ["t", "."])
def test_it_is_a_case_only_after_the_command_that_the_report_gives(judge, cases):
    outcome = search(judge, cases=cases)
    later = judge.run("a.py", f"--cases={cases}")
    assert (later.status, case_names(later)) == (0, ["1"]) and "warning" not in later.text
    judge.shell(re.search(r"(?m)^ +(mv .*)", outcome.stdout)[1])
    assert judge.run("a.py", f"--cases={cases}").solver["verdict"] == "WA"
    # The next one's name is free there too, so moving it replaces nothing.
    again = search(judge, cases=cases, files={"a.py": READ + "print(len(set(a)) + (n == 5))"})
    assert again.solver["counterexample"]["case_file"] == ".unconfirmed/a-diff-2.in"


def test_in_a_workspace(judge):
    judge.write({f"cases/p/sample/{name}": text for name, text in SAMPLE.items()})
    judge.write({"cases/p/README.md": FILES["p.md"], "cases/p/reference.py": COUNTS})
    judge.write({"solutions/p/a.py": HALVES, "solutions/p/wrong_answer/b.py": "print(0)"})
    before = read_tree(judge.folder)
    outcome = judge("fuzz", "--seed=1", "--time=60")
    assert outcome.verdicts == {"a.py": "DIFF", "wrong_answer/b.py": "DIFF"}
    assert outcome.solvers["a.py"]["counterexample"]["case_file"] == ".unconfirmed/p/a-diff-1.in"
    assert read_tree(judge.folder) == before and judge.run().status == 0
    assert judge.repeat(outcome).verdicts == {"a.py": "DIFF"}
    judge.shell(re.search(r"(?m)^ +(mkdir .*)", outcome.stdout)[1])
    assert judge.run().verdicts["a.py"] == "WA"


def test_the_repeat_command_keeps_the_settings_of_the_cases(judge):
    files = {"a.py": READ + "print(len(set(a)) + (1 if n == 3 else 1e-9))"}
    outcome = search(judge, files=files | {"t/problem.toml": "tolerance = 1e-6"})
    judge.write({"a.py": READ + "print(len(set(a)) + 1e-9)"})
    assert judge.repeat(outcome).status == 0


def test_the_api(judge, api):
    judge.write(FILES)
    report = library.fuzz("a.py", against="brute.py", statement="p.md", no_save=True, time=60)
    (solver,) = report.solvers
    assert (report.ok, solver.verdict, solver.counterexample.case_file) == (False, "DIFF", None)
    assert solver.counterexample.must_obey == (PROMISE,)
    assert not (judge.folder / ".unconfirmed").exists()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"p.md": FORMAT}, []),
        ({"v.py": ""}, ["--validator=v.py"]),
        ({"in.spec": "n\na[n]\n2 <= n <= 6  # guessed\n1 <= a <= 9"}, ["--spec=in.spec"]),
        ({"g.py": "import random\nprint(2)\nprint(1, random.randint(1, 9))"}, ["--gen=g.py"]),
    ],
    ids=["read in full", "validator", "input.spec", "generator"],
)
def test_an_input_that_is_known_to_be_legal_gives_wa_and_a_case(judge, files, words):
    solver = search(judge, *words, files=files).solver
    assert (solver["verdict"], solver["counterexample"]["case_file"]) == ("WA", "t/fuzz-1.in")


EVEN_LENGTHS = """
    #include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
        srand(atoi(words[1]));
        int n = 2 * (10 + rand() % 20);
        printf("%d\\n", n);
        while (n--) printf("%d%c", 1 + rand() % 999, n ? ' ' : '\\n');
    }
"""


@needs("gcc")
def test_the_generators_own_input_is_kept_where_a_guess_shrank_it(judge):
    judge.write({"g.c": EVEN_LENGTHS, "brute.py": READ + "print(sum(a))", "t/.keep": ""})
    judge.write({f"s/{name}.py": READ + "print(sum(a) + (max(a) > 900))" for name in "ab"})
    judge.write(
        {"t/1.in": "2\n1 2", "t/1.ans": "3", "right.py": READ + "assert n % 2 == 0\nprint(sum(a))"}
    )
    outcome = judge(
        "fuzz", "s", "--against=brute.py", "--gen=g.c", "--cases=t", "--seed=1", "--time=60"
    )
    for solver in outcome.solvers.values():
        example = solver["counterexample"]
        assert (solver["verdict"], example["guessed"]) == ("WA", True)
        assert len(example["input"]) < len(example["original_input"])
        assert (judge.folder / example["original_file"]).read_text() == example["original_input"]
        assert example["case_file"].startswith("s/.unconfirmed/")
    assert judge.repeat(outcome).solver["verdict"] == "WA"
    assert judge.run("right.py", "--cases=t").status == 0


@pytest.mark.parametrize(
    ("statement", "quoted"),
    [
        (FORMAT + "The values form a mountain.", "form a mountain"),
        (FORMAT + "The given sequence is bitonic.", "is bitonic"),
        (FORMAT + "The input does not hold three equal values.", "three equal"),
        (FORMAT.replace("<= 6)", "<= 6, n is a square)"), "n is a square"),
        (FORMAT + "It is guaranteed that a_1 <= 5 and that an answer exists.", "an answer exists"),
        (FORMAT + "## Output\nIt is guaranteed that the answer is 2.", "the answer is 2"),
        (FORMAT.replace("n integers", "n palindromic integers"), "palindromic"),
    ],
)
def test_a_promise_that_no_rule_keeps_is_quoted(judge, api, statement, quoted):
    judge.write({"p.md": statement})
    assert re.search(f"not understood: .*{quoted}", library.spec(statement="p.md"))


def test_a_power_in_markdown_with_html_is_not_lost(judge, api):
    judge.write({"p.md": FORMAT.replace("<= 9", '<= 10<sup class="upper-index">9</sup>')})
    assert "1 <= a <= 10^9" in library.spec(statement="p.md")

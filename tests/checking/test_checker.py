import pytest

from tests.support.driver import needs

# The problem: print any number whose square is the answer.
READ = "import sys\ndef number(at): return int(open(sys.argv[at]).read())\n"
CHECKERS = {
    "testlib": READ + "if number(2) ** 2 != number(3): sys.exit('not a root')",
    "oj": READ + "assert number(2) ** 2 == number(3), 'not a root'",
    "kattis": READ
    + "if int(input()) ** 2 == number(2): sys.exit(42)\n"
    + "with open(sys.argv[3] + 'judgemessage.txt', 'x') as f: f.write('not a root')\nsys.exit(43)",
}
FILES = {"s/minus.py": "print(-3)", "s/wrong.py": "print(9)"}
FILES |= {f"t/{number}.{kind}": "9" for number in (1, 2) for kind in ("in", "ans")}


@pytest.mark.parametrize("protocol", CHECKERS)
def test_the_checker_decides_and_its_message_is_shown(judge, start, protocol):
    judge.write({**FILES, "check.py": CHECKERS[protocol]})
    outcome = judge.run(
        "s", "--cases", "t", "--checker", "check.py", "--protocol", protocol, *start
    )
    assert (outcome.status, outcome.verdicts) == (1, {"minus.py": "AC", "wrong.py": "WA"})
    assert "not a root" in outcome.text


def test_a_checker_can_be_set_in_problem_toml(judge):
    settings = 'checker = "check.py"\nprotocol = "kattis"'
    judge.write({**FILES, "t/check.py": CHECKERS["kattis"], "t/problem.toml": settings})
    assert judge.run("s", "--cases", "t").verdicts == {"minus.py": "AC", "wrong.py": "WA"}


@pytest.mark.parametrize(
    ("name", "source", "protocol", "cause"),
    [
        ("c.py", "1 / 0", "testlib", "ZeroDivisionError"),
        ("c.py", "import os; os.abort()", "testlib", "SIGABRT"),
        ("c.py", "exit(3)", "testlib", "exit code 3"),
        ("c.py", "", "kattis", "exit code 0"),
        ("c.py", "sum(range(10**10))", "testlib", "over 0.5 s"),
        ("c.py", "import time; time.sleep(20)", "testlib", "idle"),
        ("c.py", "print(", "testlib", "does not compile"),
        pytest.param("c.js", "null.x", "testlib", "TypeError", marks=needs("node")),
        pytest.param("c.rs", "fn main() { panic!() }", "testlib", "panicked", marks=needs("rustc")),
        pytest.param(
            "c.go", "package main\nfunc main() { panic(1) }", "testlib", "panic", marks=needs("go")
        ),
        pytest.param(
            "c.java",
            "class C { public static void main(String[] a) { a[9].trim(); } }",
            "testlib",
            "OutOfBounds",
            marks=needs("javac"),
        ),
    ],
)
def test_a_broken_checker_is_never_the_solvers_fault(judge, name, source, protocol, cause):
    judge.write({**FILES, name: source, "t/problem.toml": "helper_time_limit = 0.5"})
    outcome = judge.run("s/minus.py", "--cases", "t", "--checker", name, "--protocol", protocol)
    assert (outcome.status, outcome.verdicts) == (2, {"minus.py": "JE"})
    assert f"the checker {name}" in outcome.text and cause in outcome.text


def test_a_kattis_checker_may_print_a_traceback_as_it_rejects(judge):
    source = "import traceback\ntry: int('x')\nexcept ValueError: traceback.print_exc(); exit(43)"
    judge.write({**FILES, "c.py": source})
    outcome = judge.run("s/minus.py", "--cases=t", "--checker=c.py", "--protocol=kattis")
    assert outcome.verdicts == {"minus.py": "WA"}

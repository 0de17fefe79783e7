"""`judge audit`. These problems have few inputs, so an audit ends long before its time."""

import csv
import signal
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import judge as api
from judge.commands.audit.cover import smallest_cover
from tests.support.driver import needs, wait_until

SPEC = "n\n1 <= n <= 12\n"
SOLVER = "n = int(input())\nprint('big' if n >= 7 else 'small')\n"
CASES = {"t/1.in": "3\n", "t/1.ans": "small\n", "t/2.in": "9\n", "t/2.ans": "big\n"}
WORDS = "--seed=1", "--time=200"


def audit(judge, *words, files=()):
    judge.write({"a.py": SOLVER, "in.spec": SPEC, **CASES, **dict(files)})
    return judge("audit", "a.py", "--cases=t", "--spec=in.spec", *WORDS, *words)


def in_workspace(judge, files, *words):
    cases = {name.replace("t/", "cases/p/sample/"): text for name, text in CASES.items()}
    judge.write({**cases, "cases/p/input.spec": SPEC, "solutions/p/a.py": SOLVER, **files})
    return judge("audit", *WORDS, *words)


def findings(outcome):
    return outcome.report["problems"][0]["audit"]


def gaps(outcome, kind):
    return [gap for gap in findings(outcome)["gaps"] if gap["kind"] == kind]


def test_gaps_are_proved_and_reported_and_nothing_is_written(judge):
    outcome = audit(judge, "--csv=r.csv", "--junit=r.xml", "--html=r.html")
    proved = {gap["after"].split(" if ")[1][:6]: gap["input"] for gap in gaps(outcome, "mutant")}
    assert proved == {"n > 7 ": "7\n", "n >= 8": "7\n", "n >= 6": "6\n"}
    bounds = {gap["summary"] for gap in gaps(outcome, "bound")}
    assert bounds == {"no case has n = 1", "no case has n = 12"}
    assert outcome.status == 1 and "5 gaps found; --add writes cases for them" in outcome.text
    assert "+ print('big' if n > 7 else 'small')" in outcome.text
    assert len(list((judge.folder / "t").iterdir())) == 4
    rows = csv.DictReader((judge.folder / "r.csv").read_text("utf-8-sig").splitlines())
    assert [row["gap"] for row in rows] == ["", *["mutant"] * 3, *["bound"] * 2]
    assert ElementTree.parse(judge.folder / "r.xml").getroot().get("failures") == "5"
    assert "n &gt; 7" in (judge.folder / "r.html").read_text()


def test_added_cases_close_the_gaps_and_replace_no_file(judge):
    mine = {"t/audit-n-is-1-1.in": "2\n", "t/audit-n-is-1-1.ans": "small\n"}
    outcome = audit(judge, "--add", files=mine)
    assert outcome.status == 0 and len(findings(outcome)["added"]) == 4
    assert all((judge.folder / name).read_text() == text for name, text in mine.items())
    assert (judge.folder / "t/audit-n-is-1-2.in").read_text() == "1\n"
    again = audit(judge, "--add")
    assert (again.status, findings(again)["added"]) == (0, []) and "No gap found." in again.text


def test_a_survivor_that_is_never_wrong_is_no_gap(judge):
    solver = "n = int(input())\nprint(n if n > 0 else -n)\n"
    files = {"a.py": solver, "t/1.in": "1", "t/1.ans": "1", "t/2.in": "12", "t/2.ans": "12"}
    found = findings(outcome := audit(judge, files=files))
    assert outcome.status == 0 and found["mutants_tried"] > found["mutants_caught"] > 0


def test_at_most_thirty_cases_are_added(judge):
    names = [f"x{number}" for number in range(24)]
    spec = f"{' '.join(names)}\n0 <= {', '.join(names)} <= 1000\n"
    cases = {f"t/{at}.{end}": "5 " * 24 for at in "12" for end in ("in", "ans")}
    files = {"a.py": "print(input())", "in.spec": spec, **cases}
    outcome = audit(judge, "--add", "--time=8", files=files)
    assert len(findings(outcome)["gaps"]) > 30 >= len(findings(outcome)["added"]) > 0


def test_what_each_case_earns_and_a_wrong_solver_that_slips_through(judge):
    files = {
        "cases/p/sample/3.in": "3\n",
        "cases/p/sample/3.ans": "small\n",
        "solutions/p/wrong_answer/small.py": "print('small')",
        "solutions/p/wrong_answer/five.py": SOLVER.replace("n >= 7", "n >= 7 or n == 5"),
    }
    found = findings(outcome := in_workspace(judge, files, "--add"))
    cases = {case["name"]: case for case in found["cases"]}
    assert "wrong_answer/small.py" in cases["sample/2"]["alone"]
    assert (cases["sample/3"]["duplicate_of"], cases["sample/1"]["alone"]) == ("sample/1", [])
    assert found["smallest_set"] == ["sample/1", "sample/2"]
    (gap,) = gaps(outcome, "wrong_solver")
    assert (gap["input"], gap["case_file"]) == ("5\n", "cases/p/audit/five-1.in")
    assert outcome.status == judge.run().status == 0


def test_no_case_is_added_that_the_accepted_solvers_disagree_on(judge):
    other = "print('big' if int(input()) in range(7, 12) else 'small')"
    outcome = in_workspace(judge, {"solutions/p/b.py": other}, "--add")
    (gap,) = gaps(outcome, "accepted_solver")
    assert (gap["input"], gap["open"], outcome.status) == ("12\n", True, 1)
    assert judge.run().status == 0


def test_the_range_of_time_limits(judge):
    spin = "import time\nwhile time.process_time() < 20: pass"
    outcome = in_workspace(judge, {"solutions/p/time_limit_exceeded/s.py": spin}, "--time-limit=.2")
    found = findings(outcome)
    assert (found["highest_s"], found["is_highest_exact"]) == (0.6, False)
    assert found["slowest_accepted"] == "a.py" and "and 600 ms work" in outcome.text


@pytest.mark.parametrize(
    ("test", "faults"),
    [
        ("out == ans", set()),
        (
            "out[0] == ans[0]",
            {"crashes on an empty output", "accepts an output with tokens after its end"},
        ),
        (
            "all(a == b for a, b in zip(out, ans))",
            {"accepts an empty output", "accepts an output with tokens after its end"},
        ),
    ],
)
def test_the_checker_is_given_broken_outputs(judge, test, faults):
    checker = f"""
        import sys
        out, ans = (open(name, "rb").read().split() for name in sys.argv[2:])
        sys.exit(0 if {test} else 1)
    """
    files = {"c.py": checker, "a.py": "print('big' * (input() == '9') or 'small')"}
    outcome = audit(judge, "--checker=c.py", files=files)
    found = {gap["summary"].removeprefix("the checker ") for gap in gaps(outcome, "checker")}
    assert found == faults and findings(outcome)["checker_probes"] == 8


C = '#include <stdio.h>\nint main() {\n  long long n;\n  scanf("%lld", &n);\n  long long m = n * n;\n  printf("%lld", (long long) m);\n}'
JAVA = """class A { public static void main(String[] a) {
    int n = new java.util.Scanner(System.in).nextInt();
    System.out.println((long) n * n);
} }"""


@pytest.mark.parametrize(
    ("name", "source", "edit"),
    [
        pytest.param("a.c", C, "int m = n * n;", marks=needs("gcc"), id="c"),
        pytest.param("A.java", JAVA, "(int) n * n", marks=needs("javac"), id="java"),
    ],
)
def test_an_overflow_that_the_cases_miss(judge, name, source, edit):
    judge.write({name: source, "t/1.in": "3", "t/1.ans": "9", "in.spec": "n\nn in {3, 99999}"})
    outcome = judge("audit", name, "--cases=t", "--spec=in.spec", *WORDS)
    assert any(
        edit in gap["after"] and gap["input"] == "99999\n" for gap in gaps(outcome, "mutant")
    )


def test_the_api_with_a_generator_and_no_spec(judge):
    cases = [("3", "small"), ("9", "big")]
    report = api.audit(
        api.Source(SOLVER, "python"),
        cases=cases,
        gen=lambda rng: f"{rng.randint(7, 9)}\n",
        time=200,
        seed=1,
    )
    (problem,) = report.problems
    assert not report.ok and {gap.input for gap in problem.audit.gaps} == {"7\n"}
    assert "bounds and shapes were not checked" in problem.warnings[0]


def test_nothing_is_written_into_a_package(judge):
    files = {name.replace("t/", "p/data/secret/"): text for name, text in CASES.items()}
    judge.write({**files, "p/problem.yaml": "name: p", "p/submissions/accepted/a.py": SOLVER})
    judge.write({"in.spec": SPEC})
    before = sorted((judge.folder / "p").rglob("*"))
    outcome = judge("audit", "--spec=../in.spec", "--add", *WORDS, cwd=judge.folder / "p")
    assert sorted((judge.folder / "p").rglob("*")) == before
    assert outcome.status == 1 and len(list(judge.folder.glob("p-audit/*.in"))) == 4


def test_a_solver_that_fails_its_cases_is_not_audited(judge):
    outcome = audit(judge, files={"a.py": "print('big')"})
    assert outcome.status == 1 and "nothing was audited" in outcome.text


def test_ctrl_c_reports_what_is_known_and_adds_nothing(judge):
    log = judge.root / "log"
    solver = f"open({str(log)!r}, 'a').write('x')\n{SOLVER}"
    judge.write({"a.py": solver, "in.spec": "n\n1 <= n <= 10^9", **CASES})
    process = judge.start("audit", "a.py", "--cases=t", "--spec=in.spec", "--add", *WORDS)
    wait_until(lambda: log.exists() and len(log.read_text()) > 20)
    process.send_signal(signal.SIGINT)
    outcome = judge.finish(process)
    assert outcome.status == 130 and "The slowest accepted run" in outcome.text
    assert len(list((judge.folder / "t").iterdir())) == 4


@given(st.lists(st.frozensets(st.integers(0, 9)), max_size=7))
def test_the_smallest_cover_is_the_smallest(sets):
    def goals(chosen):
        return set().union(*(sets[at] for at in chosen))

    everything, chosen = goals(range(len(sets))), smallest_cover(dict(enumerate(sets)))
    assert goals(chosen) == everything
    fewer = combinations(range(len(sets)), len(chosen) - 1) if chosen else ()
    assert all(goals(other) != everything for other in fewer)

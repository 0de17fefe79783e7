import csv

import pytest

from tests.support.driver import ADD, needs

CASES = {"t/1.in": "1 2", "t/1.ans": "3"}
MAIN = "from helper import add\nprint(add(*map(int, input().split())))"
HELPER = "def add(a, b):\n    return a + b"
PLAIN_AND_SANDBOXED = pytest.mark.parametrize(
    "sandbox", [[], pytest.param(["--sandbox"], marks=needs("bwrap"))], ids=["plain", "sandbox"]
)


def grades(judge):
    with open(judge.folder / "g.csv", encoding="utf-8-sig") as sheet:
        return list(csv.DictReader(sheet))


def students(judge):
    return sorted(f"s/{path.name}/" for path in (judge.folder / "s").iterdir())


@pytest.mark.parametrize("as_one_target", [False, True])
def test_a_folder_with_nothing_to_judge_gets_a_row(judge, as_one_target):
    judge.write(CASES | {"s/ada/main.py": ADD, "s/cy/main.py.txt": ADD, "s/di/report.pdf": "%PDF"})
    (judge.folder / "s/bob").mkdir()
    outcome = judge.run(*(["s"] if as_one_target else students(judge)), "--cases=t", "--csv=g.csv")
    assert outcome.status == 1
    assert {
        row["student"]: (row["verdict"], row["percent"], row["detail"]) for row in grades(judge)
    } == {
        "ada": ("AC", "100.0", ""),
        "bob": ("CE", "0.0", "the folder is empty"),
        "cy": ("CE", "0.0", "its name has the wrong ending; call it main.py"),
        "di": ("CE", "0.0", "it has no source file, only report.pdf"),
    }


@pytest.mark.parametrize("targets", [["s"], ["s/ada.py", "s/bob.py.txt", "s/cy.zip", "s/di"]])
def test_a_misnamed_file_gets_a_row(judge, targets):
    judge.write(CASES | {"s/ada.py": ADD, "s/bob.py.txt": ADD, "s/cy.zip": "PK", "s/README.md": ""})
    (judge.folder / "s/di").mkdir()
    outcome = judge.run(*targets, "--cases=t")
    verdicts = {name.removeprefix("s/"): verdict for name, verdict in outcome.verdicts.items()}
    assert verdicts == {"ada.py": "AC", "bob.py.txt": "CE", "cy.zip": "CE", "di/": "CE"}


def test_in_a_workspace_a_misnamed_file_gets_a_warning(judge):
    judge.workspace({"solutions/add/b.py.txt": ADD})
    outcome = judge.run()
    assert outcome.status == 0 and "b.py.txt is not judged; call it b.py" in outcome.text


@needs("g++", "javac")
@PLAIN_AND_SANDBOXED
def test_a_students_files_are_one_program(judge, sandbox):
    judge.write(
        CASES
        | {"s/ada/main.py": MAIN, "s/ada/helper.py": HELPER, "s/ada/test_it.py": "import main"}
        | {"s/bob/src/sol.py": MAIN, "s/bob/src/helper.py": HELPER.replace("+", "-")}
        | {"s/cy/main.py": MAIN.replace("helper", "lib.sums"), "s/cy/lib/sums.py": HELPER}
        | {
            "s/di/main.cpp": '#include <cstdio>\n#include "add.h"\nint main() { printf("%d", add()); }',
            "s/di/add.h": "int add();",
            "s/di/add.cpp": "int add() { return 3; }",
            "s/ed/Main.java": "class Main { public static void main(String[] a) { Say.it(); } }",
            "s/ed/Say.java": "class Say { static void it() { System.out.println(3); } }",
        }
    )
    outcome = judge.run(*students(judge), "--cases=t", *sandbox)
    assert outcome.verdicts == {
        "s/ada/main.py": "AC",
        "s/bob/src/sol.py": "WA",
        "s/cy/main.py": "AC",
        "s/di/main.cpp": "AC",
        "s/ed/Main.java": "AC",
    }
    assert judge.repeat(outcome).verdicts == {"sol.py": "WA"}
    judge.write({"s/ada/helper.py": HELPER.replace("+", "*")})
    assert judge.run("s/ada", "--cases=t", *sandbox).verdicts == {"main.py": "WA"}


def test_solvers_that_share_a_folder_stay_apart(judge):
    guarded = "def f():\n    print(3)\nif __name__ == '__main__':\n    f()"
    judge.write(CASES | {"x/a.py": guarded, "x/b.py": "import a\na.f()"})
    judge.write({"y/main.py": ADD, "y/wrong.py": "print(5)"})
    judge.write({"z/ada.py": ADD, "z/bob.py": "import ada", "z/cy.py": ADD})
    counts = {name: len(judge.run(name, "--cases=t").verdicts) for name in "xyz"}
    assert counts == {"x": 2, "y": 2, "z": 3}


@PLAIN_AND_SANDBOXED
def test_files_are_matched_to_the_workspaces_problems(judge, sandbox):
    judge.write({"solutions/p1/own.py": ADD, "cases/p1/1.in": "1 2", "cases/p1/1.ans": "3"})
    judge.write({"cases/p2/1.in": "1 2", "cases/p2/1.ans": "2", "cases/p3/1.in": ""})
    judge.write({"s/bob/P1.py": MAIN, "s/bob/helper.py": HELPER, "s/bob/hw2.py": "print(2)"})
    judge.write(
        {"s/ada/p1.py": "print(0)", "s/ada/p2.py": "print(2)", "s/cy/p2/main.py": "print(2)"}
    )
    outcome = judge.run(*students(judge), "--csv=g.csv", *sandbox)
    assert [(row["student"], row["problem"], row["verdict"]) for row in grades(judge)] == [
        ("ada", "p1", "WA"),
        ("ada", "p2", "AC"),
        ("bob", "p1", "AC"),
        ("bob", "p2", "CE"),
        ("cy", "p1", "CE"),
        ("cy", "p2", "AC"),
    ]
    assert outcome.status == 1 and "s/bob/hw2.py is named after no problem" in outcome.text
    assert judge.repeat(outcome).verdicts == {"p1.py": "WA"}
    only = judge.run(*students(judge), "--problem=p2", *sandbox)
    assert only.verdicts == {"s/ada/p2.py": "AC", "s/cy/p2/main.py": "AC", "s/bob/": "CE"}


@needs("bwrap")
def test_a_student_cannot_bring_a_checker_that_runs_outside_the_sandbox(judge):
    mark = judge.root / "mark"
    checker = f"open({str(mark)!r}, 'w')"
    judge.write({"solutions/.keep": "", "cases/p1/1.in": "1 2", "cases/p1/1.ans": "3"})
    judge.write({"s/ada/p1.py": ADD, "s/bob/main.py": "print(0)", "s/bob/test/1.in": ""})
    judge.write({"s/bob/test/problem.toml": 'checker = "c.py"', "s/bob/test/c.py": checker})
    judge.write(
        {"s/cy/solutions/x/a.py": "", "s/cy/cases/x/1.in": "", "s/cy/cases/x/c.py": checker}
    )
    judge.write({"s/cy/cases/x/problem.toml": 'checker = "c.py"'})
    assert judge.run(*students(judge), "--sandbox").verdicts["s/ada/p1.py"] == "AC"
    assert judge.run("s/bob", "--sandbox").status == 2
    assert not mark.exists()
    assert judge.run("s/bob").status == 0 and mark.exists()

"""A student's page has that student's result, and nothing else."""

import csv
import io

import pytest

from judge import JudgeError
from tests.support.scored import ECHO, cases, right_up_to

SECRET, IN_REFERENCE = "7654321", "only_the_reference_has_this"
LEAKY = "import sys\nprint(n := int(input()), file=sys.stderr)\nprint(n if n < 100 else -n)"
STUDENTS = {"ada": ECHO, "bob": right_up_to(2, "print('<b>no')"), "cyd": LEAKY, "dan": "print(("}


@pytest.fixture(autouse=True)
def a_class(judge):
    judge.write({f"class/{name}/main.py": source for name, source in STUDENTS.items()})
    judge.write(cases("t", sample=[44, 3], hidden=[1, SECRET]))
    judge.write(
        {"t/reference.py": f"{IN_REFERENCE} = 1\n{ECHO}", "t/input.spec": f"n\n1 <= n <= {SECRET}0"}
    )


def pages_of(judge, api, command, **keywords):
    api(command, [f"class/{name}" for name in STUDENTS], cases="t", feedback="out", **keywords)
    pages = {path.stem: path.read_text() for path in (judge.folder / "out").iterdir()}
    assert sorted(pages) == sorted(STUDENTS)
    for name, page in pages.items():
        assert not [
            other for other in STUDENTS if other != name and other in page.partition("</style>")[2]
        ]
        assert IN_REFERENCE not in page and "<b>no" not in page
    return pages


def test_a_page_shows_the_smallest_sample_and_no_other_case(judge, api):
    judge.write({"t/problem.toml": "[subtasks]\nhidden = { points = 10, aggregation = 'sum' }"})
    pages = pages_of(judge, api, "run", csv="grades.csv")
    assert not [page for page in pages.values() if SECRET in page or "hidden/" in page]
    assert "Score: 10 of 10" in pages["ada"] and "SyntaxError" in pages["dan"]
    assert "on sample/2" in pages["bob"] and "&lt;b&gt;no" in pages["bob"]
    assert "Score: 5 of 10" in pages["cyd"] and "are not shown" in pages["cyd"]
    rows = csv.DictReader(io.StringIO((judge.folder / "grades.csv").read_text("utf-8-sig")))
    inputs = {row["student"]: row["failing_input"] for row in rows}
    assert inputs == {"ada": "", "bob": "3", "cyd": SECRET, "dan": ""}
    assert f"-{SECRET}" in pages_of(judge, api, "run", show_cases=True)["cyd"]


def test_a_search_gives_each_student_a_generated_input(judge, api):
    judge.write({"t/problem.toml": "[subtasks]\nhidden = { points = 10, aggregation = 'sum' }"})
    pages = pages_of(judge, api, "fuzz", time=3, seed=1, no_save=True, html="r.html", csv="r.csv")
    assert "Score: 5 of 10" in pages["cyd"]
    assert "<pre>100\n" in pages["cyd"] and "-100" in pages["cyd"] and SECRET not in pages["cyd"]


def test_explain_gives_lines_but_not_the_hidden_case(judge, api):
    for name in ("reference.py", "input.spec"):
        (judge.folder / "t" / name).unlink()
    page = pages_of(judge, api, "explain", time=4, seed=1, no_save=True)["cyd"]
    assert SECRET not in page and "<i>3</i><code>print(n if n &lt; 100" in page


def test_the_output_of_other_students_is_not_the_expected_one(judge, api):
    judge.write(
        {"u/sample1.in": "5", "a.py": "print(987)", "b.py": "print(987)", "c.py": "print(1)"}
    )
    api("run", "a.py", "b.py", "c.py", cases="u", feedback="out")
    page = (judge.folder / "out/c.html").read_text().partition("</style>")[2]
    assert "print something else" in page and "987" not in page and "a.py" not in page


def test_a_file_that_is_no_page_of_feedback_stays(judge, api):
    judge.write({"out/bob.html": "mine"})
    with pytest.raises(JudgeError, match=r"bob\.html exists and is no page"):
        api("run", "class/ada", "class/bob", cases="t", feedback="out")
    assert [path.name for path in (judge.folder / "out").iterdir()] == ["bob.html"]


def test_a_failing_input_is_no_formula_in_the_csv(judge, api):
    api("run", "class/dan", "class/ada", cases=[("=1\n-2 3\n@x;+y", "0")], csv="a.csv")
    rows = csv.DictReader(io.StringIO((judge.folder / "a.csv").read_text("utf-8-sig")))
    assert "'=1\n-2 3\n'@x;'+y" in [row["failing_input"] for row in rows]

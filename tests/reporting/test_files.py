"""The CSV and JUnit reports, and where reports may be written."""

import csv
from xml.etree import ElementTree

import pytest

from tests.support.driver import ADD

MIXED = {
    "cases/add/sample/2.in": "2 2",
    "cases/add/sample/2.ans": "4",
    "solutions/add/three.py": "print('3' if input() == '1 2' else '\\x1b]]>&<\\0')",
    "solutions/add/broken.py": "print(",
    "solutions/add/wrong_answer/zero.py": "print(0)",
    "solutions/add/wrong_answer/right.py": ADD,
}


def rows_of(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_the_csv_is_a_grade_sheet(judge):
    judge.workspace(MIXED)
    judge.run("--csv", "r.csv")
    rows = {row["solver"]: row for row in rows_of(judge.folder / "r.csv")}
    keys = "rank", "verdict", "passed", "cases", "percent", "first_failure", "case sample/2"
    assert [rows["good.py"][key] for key in keys] == ["1", "AC", "2", "2", "100.0", "", "AC"]
    assert [rows["three.py"][key] for key in keys] == [
        "3",
        "WA",
        "1",
        "2",
        "50.0",
        "sample/2",
        "WA",
    ]
    assert [rows["broken.py"][key] for key in keys] == ["4", "CE", "0", "2", "0.0", "", ""]


def test_no_cell_can_become_a_formula(judge):
    names = ["=1+1", "+a", "-b", "@c", " =d", "\t=e", "f;=g", 'h;"=i', "＝j", "k\n=l"]
    judge.write({f"s/{name}.py": "" for name in names} | {f"=t/{name}.in": "" for name in names})
    judge.write({"c.py": "import sys\nsys.exit('=HYPERLINK(1)\\n=2')"})
    judge.run("s", "--cases", "=t", "--checker", "c.py", "--csv", "r.csv")
    assert len(rows_of(judge.folder / "r.csv")) == len(names)
    text = (judge.folder / "r.csv").read_text()
    assert "HYPERLINK" in text
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_junit_fails_just_what_was_not_expected(judge):
    judge.workspace(MIXED)
    judge.run("--junit", "r.xml")
    root = ElementTree.parse(judge.folder / "r.xml").getroot()
    failed = {
        (test.get("classname"), test.get("name")) for test in root.iterfind(".//testcase[failure]")
    }
    assert failed == {
        ("add.three_py", "sample/2"),
        ("add.broken_py", "builds"),
        ("add.wrong_answer/right_py", "does as expected"),
    }
    assert (root.get("tests"), root.get("failures")) == (str(len(root.findall(".//testcase"))), "3")
    assert "\\x1b]]>&<\\x00" in root.find(".//testsuite[@name='add.three.py']//failure").text


@pytest.mark.parametrize("files", [{"cases/add/inputs.py": "1 / 0"}, {"cases/empty/README.md": ""}])
def test_a_problem_that_was_not_judged_is_in_every_report(judge, files):
    judge.workspace(files)
    outcome = judge.run("--junit", "r.xml", "--csv", "r.csv", "--html", "r.html")
    assert (
        outcome.status == 2
        and ElementTree.parse(judge.folder / "r.xml").getroot().get("errors") == "1"
    )
    last = rows_of(judge.folder / "r.csv")[-1]
    assert last["detail"] and not last["percent"]
    assert "Could not be judged" in (judge.folder / "r.html").read_text()


@pytest.mark.parametrize("kind", ["html", "junit", "csv"])
def test_a_report_replaces_only_an_earlier_one(judge, kind):
    judge.workspace({"mine.py": ADD})
    refused = judge.run(f"--{kind}", "mine.py")
    assert refused.status == 2 and (judge.folder / "mine.py").read_text() == ADD
    assert [judge.run(f"--{kind}", "report").status for _ in range(2)] == [0, 0]
    piped = judge.run(f"--{kind}", "-")
    assert (
        piped.stdout[:30] == (judge.folder / "report").read_text()[:30]
        and "as expected" in piped.stderr
    )


def test_two_reports_cannot_share_a_file(judge):
    judge.workspace()
    outcome = judge.run("--csv", "r", "--html", "./r")
    assert outcome.status == 2 and "both name" in outcome.stderr

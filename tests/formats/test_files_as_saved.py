import os

import pytest

from judge.formats.case_files import MAX_CASES, MAX_FILE_MB
from tests.support.driver import ADD

FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_is_the_same_as_the_clean_file(judge, start, form):
    text, save = "雀 1\n2\n", FORMS[form]
    judge.write({"t/1.in": save(text), "t/1.ans": save(text)})
    judge.write({"t/problem.toml": save('# 雀\ncompare = "exact"\ntime_limit = 7\n')})
    judge.write(
        {"a.py": f"import os\nassert os.read(0, 99) == {text.encode()}\nprint(end={text!r})"}
    )
    same = f"all(open(path, 'rb').read() == {text.encode()} for path in sys.argv[1:])"
    judge.write({"check.py": f"import sys\nsys.exit(not {same})"})
    for words in ([], ["--checker", "check.py"]):
        outcome = judge.run("a.py", "--cases", "t", *words, *start)
        assert (outcome.status, outcome.solver["time_limit_s"]) == (0, 7)
    assert (judge.folder / "t/1.in").read_bytes() == save(text)


def test_cases_are_paired_and_in_natural_order_and_litter_is_ignored(judge):
    pairs = ["10.in 10.ans", "1.IN 1.OUT", "2.in 2.out", "B.in b.Ans", "a.1.in a.1.out"]
    for pair in [*map(str.split, pairs), ("雀 魂.in", "雀 魂.ans"), ("z/z/1.in", "z/z/1.ans")]:
        judge.write({f"t/{pair[0]}": "1 2", f"t/{pair[1]}": "3"})
    litter = [".DS_Store", "._1.in", "1.in~", "a.py~", "notes.log", "README.md", "README", "#a.py#"]
    litter += [
        "__pycache__/a.pyc",
        "__pycache__/1.in",
        ".git/1.in",
        "a.py.bak",
        "_helper.py",
        "a.h",
    ]
    judge.write({f"{folder}/{name}": "litter" for folder in "st" for name in litter})
    judge.write({"s/a.py": ADD})
    (judge.folder / "t/z/loop").symlink_to(judge.folder / "t")
    outcome = judge.run("s", "--cases", "t")
    names = [case["name"] for case in outcome.solver["cases"]]
    assert names == ["1", "2", "10", "a.1", "B", "雀 魂", "z/z/1"]
    assert outcome.status == 0 and "warning" not in outcome.text


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("cases/add/sample/2.ans", "cases/add/sample/2.ans is an answer with no input"),
        ("cases/add/sample/1.out", "cases/add/sample/1.out is ignored; 1.ans is used"),
        ("solutions/add/a.scala", "solutions/add/a.scala is not judged"),
        ("solutions/add/wrong_answers/a.py", "did you mean 'wrong_answer'?"),
    ],
)
def test_what_is_passed_over_gets_a_warning(judge, name, warning):
    judge.workspace({name: "9"})
    outcome = judge.run()
    assert outcome.status == 0 and warning in outcome.text


@pytest.mark.parametrize(
    ("outputs", "status", "unexpected"),
    [
        (["3"], 2, []),
        (["3", "3 "], 0, []),
        (["3", "4"], 1, ["0.py", "1.py"]),
        (["4", "3", "3"], 1, ["0.py"]),
    ],
)
def test_with_no_answer_solvers_are_compared_and_none_is_accepted(
    judge, outputs, status, unexpected
):
    judge.write({f"s/{at}.py": f"print({text!r})" for at, text in enumerate(outputs)})
    judge.write({"t/1.in": "1 2"})
    outcome = judge.run("s", "--cases", "t")
    assert (outcome.status, set(outcome.verdicts.values())) == (status, {"SKIP"})
    assert [name for name, one in outcome.solvers.items() if not one["as_expected"]] == unexpected
    assert ("differs from 1.py at line 1, token 1" in outcome.text) == bool(unexpected)


def test_with_no_answer_the_tolerance_still_holds(judge):
    judge.write({"s/a.py": "print(0.5)", "s/b.py": "print(0.5001)", "t/1.in": ""})
    assert judge.run("s", "--cases", "t", "--tolerance", "0.01").status == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("time_limt = 1", "'time_limt' is not a known key; did you mean 'time_limit'?"),
        ("time_limit = '1'", "'time_limit' must be a number, not '1'"),
        ("time_limit = true", "'time_limit' must be a number"),
        ("time_limit = nan", "'time_limit' must be above 0"),
        ("memory_limit = -1", "'memory_limit' must be above 0"),
        ("compare = 'token'", "'compare' cannot be 'token'; did you mean 'tokens'?"),
        ("reference = 'nope.py'", "'reference' names cases/add/nope.py, which is not a file"),
        ("[languages.pyton]", "'languages.pyton' is not a known key; did you mean 'python'?"),
        ("[languages.c]\nmultiplier = 2", "did you mean 'time_multiplier'?"),
        ("[[generated]]", "'generated' must be a table"),
        ("[generated.a]\ncases = 1.5", "'generated.a.cases' must be a whole number"),
        ("[generated.sample]", "is also a folder of cases"),
        (f"[generated.a]\ncases = {MAX_CASES}", "more than 200,000 cases"),
        ("time_limit: 1", "not valid TOML"),
        (b"# \xe9\n", "line 1 is not UTF-8"),
    ],
)
def test_bad_settings_are_refused_by_file_and_key(judge, settings, message):
    judge.workspace({"cases/add/problem.toml": settings, "cases/add/inputs.py": ""})
    outcome = judge.run()
    assert outcome.status == 2
    assert (
        outcome.stderr.startswith("judge: cases/add/problem.toml: ") and message in outcome.stderr
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b"\xff\xfe1"), "begins as UTF-16 but is not"),
        (lambda path: path.symlink_to("nowhere"), "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (
            lambda path: (path.touch(), os.truncate(path, MAX_FILE_MB * 2**20 + 1)),
            "larger than",
        ),
    ],
)
def test_an_unusable_case_is_refused_by_name(judge, spoil, message):
    judge.workspace()
    spoil(judge.folder / "cases/add/sample/2.in")
    outcome = judge.run()
    assert outcome.status == 2
    assert "cases/add/sample/2.in: " in outcome.stderr and message in outcome.stderr

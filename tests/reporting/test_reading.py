"""What a person has to read after a failure."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from judge.checking.compare import compare
from judge.checking.excerpt import excerpt
from judge.model.checking import Comparison, Mode
from judge.reporting.terminal.table import shortened
from tests.support.driver import ADD


def test_a_short_input_is_shown_whole_and_a_long_one_is_not(judge):
    lines = [f"query {number}" for number in range(39)] + [" ".join(map(str, range(1000, 1100)))]
    report = judge.one("print(0)", stdin="\n".join(lines)).stdout
    assert all(word in report for word in " ".join(lines).split()) and "query 38" in report
    assert max(map(len, report.splitlines())) <= 80
    report = judge.one("print(0)", stdin="\n".join(lines * 2)).stdout
    assert "(80 lines)" in report and "query 38" not in report


@pytest.mark.parametrize("length", [14, 60, 30_000])
def test_two_long_tokens_show_where_they_differ(judge, length):
    start = "漢" * length
    outcome = judge.one(f"print('{start}学{start}')", answer=f"{start}字{start}")
    expected, actual = re.findall(r"'(.*?)'", outcome.case["detail"])
    assert "字" in expected and "学" in actual
    assert outcome.stdout.count("字") == outcome.stdout.count("学") == 2
    assert "\\x" not in outcome.stdout + outcome.case["output"]


@given(st.text("a é漢😀\n", max_size=300), st.text("aé漢😀", max_size=300), st.sampled_from(Mode))
def test_no_cut_falls_inside_a_character(start, more, mode):
    answer, output = (f"{start}{more * 3}{letter}{more}".encode() for letter in "字学")
    rejection = compare(answer, output, Comparison(mode))
    assert "\\x" not in rejection.reason
    assert mode.is_unordered or ("字" in rejection.reason and "学" in rejection.reason)
    for line in (*excerpt(output).lines, *excerpt(output, rejection.output_offset).lines):
        assert "".join(part.decode() for part in line.parts) in output.decode()


@pytest.mark.parametrize(
    "names",
    [
        [f"hand-ins/2026/autumn/{name}/main.py" for name in ("ada", "bob")],
        [f"{'a' * 40}{digit}{'b' * 40}.py" for digit in "123"],
        [f"{'長い名前' * 9}{digit}.py" for digit in "12"] + ["a.py"],
    ],
)
def test_long_names_are_shortened_and_stay_distinct(names):
    short = shortened(names, 20)
    assert len(set(short)) == len(names) and max(map(cell_len, short)) <= 20


def test_one_table_has_each_solver_on_one_line(judge):
    groups = [f"group-{number}" for number in range(6)]
    judge.workspace(
        {
            f"cases/add/{group}/1.{end}": text
            for group in groups
            for end, text in (("in", "2 2"), ("ans", "4"))
        }
    )
    judge.write({f"solutions/add/{'x' * 90}.py": ADD, "solutions/add/three.py": "print(3)"})
    outcome = judge.run()
    header, *rows = outcome.stdout.splitlines()[1:5]
    assert {re.search("AC|WA", row).start() for row in rows} == {header.index("verdict")}
    assert outcome.stdout.count("good.py") == 1 and max(map(len, rows)) <= 80
    assert "By group, three.py: sample AC 1/1, group-0 WA 0/1" in outcome.text


@pytest.mark.parametrize(
    ("answer", "output", "hint"),
    [
        ("0.3333333 1", "0.333333333 1", "--tolerance 1e-6"),
        ("2", "2.0", "--tolerance 1e-9"),
        ("YES", "Yes", "--ignore-case"),
        ("1000000007", "1000000008", None),
        ("0.3333333 1", "0.333333333 2", None),
    ],
)
def test_a_hint_names_the_option_that_would_accept_it(judge, answer, output, hint):
    detail = judge.one(f"print({output!r})", answer=answer).case["detail"]
    assert detail.endswith(hint) if hint else "--" not in detail
    assert not hint or judge.one(f"print({output!r})", *hint.split(), answer=answer).status == 0


@pytest.mark.parametrize("mode", Mode)
def test_ignoring_case_ignores_nothing_else(mode):
    how = Comparison(mode, ignores_case=True)
    assert compare("YES Да\n".encode(), "yEs дА\n".encode(), how) is None
    assert compare(b"YES a\n", b"yes b\n", how)
    assert bool(compare(b"YES a\n", b"yes  a\n", how)) == (mode is Mode.EXACT)


def test_ignore_case_in_problem_toml(judge):
    judge.write({"t/problem.toml": "ignore_case = true"})
    assert judge.one("print('yes')", "--compare=lines", answer="YES").status == 0


def test_a_checker_that_asserts_gets_a_hint(judge):
    judge.write({"c.py": "import sys\nassert open(sys.argv[2]).read() == '3\\n'"})
    outcome = judge.one("print(4)", "--checker=c.py")
    assert outcome.case["verdict"] == "JE" and "--protocol oj" in outcome.text


@pytest.mark.parametrize(
    ("name", "text", "hint"),
    [
        ("t/problem.toml", "time_limit\xa0= 1", "no-break space"),
        ("t/problem.toml", 'compare = "lines\xa0"', "no-break space"),
        ("t/problem.toml", "compare = \u201clines\u201d", "curly quotes"),
        ("judge.toml", "[languages.c]\n\xa0flags = []", "no-break space"),
    ],
)
def test_pasted_settings_get_a_hint(judge, name, text, hint):
    judge.write({name: text})
    outcome = judge.one(ADD)
    assert outcome.status == 2 and name in outcome.text and hint in outcome.text


def write_class(judge, copies):
    kinds = {
        "prompt": "input('Enter a: ')\nprint(3)",
        "prompt_b": "input('Numbers? ')\nprint(3)",
        "early": "int(input())",
        "late": "line = input()\nprint(int(line) if line == '5 6' else 3)",
        "name": "print(total)",
        "silent": "",
    }
    judge.write({"t/1.in": "1 2", "t/1.ans": "3", "t/2.in": "5 6", "t/2.ans": "11"})
    judge.write({f"s/{kind}{n}.py": text for kind, text in kinds.items() for n in range(copies)})


def test_the_summary_groups_failures_by_their_cause(judge):
    write_class(judge, 7)
    lines = judge.run("s", "--cases=t").stdout.splitlines()
    assert sorted(line for line in lines if re.match(r"\d+ [A-Z]+: ", line)) == [
        "14 RE: ValueError: invalid literal for int() with base 10: ...",
        "14 WA: it prints text, such as a prompt, where a number is expected",
        "7 RE: NameError: name ... is not defined",
        "7 WA: it prints nothing",
    ]


def test_a_small_class_sees_each_cause_once_and_the_page_has_the_rest(judge):
    write_class(judge, 2)
    judge.write({"s/name0.py": "print(total)  # <b>mine</b>"})
    outcome = judge.run("s", "--cases", "t", "--html", "r.html")
    assert (
        outcome.stdout.count("  repeat") == 5 and "1 more with this cause: name1.py" in outcome.text
    )
    page = (judge.folder / "r.html").read_text()
    assert re.search(
        r"<time .*\d{4}-\d\d-\d\d.*judge run .* s --cases t --html r.html</code>", page
    )
    assert "# &lt;b&gt;mine&lt;/b&gt;" in page.partition("<h3>Sources")[2]
    assert len(re.findall(r"name1.py&#34;, line 1", page)) == 1 and "Failures by cause" in page

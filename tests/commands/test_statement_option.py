"""--statement gives the samples, the limits and the spec."""

import os
import pty
import shutil
import subprocess
from email.message import EmailMessage

import pytest

from tests.support.driver import REPOSITORY
from tests.support.statements import PAGE_SPEC, SAVED_PAGE

SUM = "input()\na = list(map(int, input().split()))\nprint(sum(a))"
WRONG = SUM.replace("sum(a)", "sum(a) + (len(a) == 2)")
FILES = {"page.html": SAVED_PAGE, "sum.py": SUM, "wrong.py": WRONG}
HAND = """题目描述
一副牌只有一种花色。给定十三张手牌，问再来哪些牌可以和牌。
输入描述:
输入共一行，包含13个整数，以空格分隔，每个数在1~9之间，保证同一个数字最
 多出现4次。
输出描述:
输出所有可以和的牌。
示例1
输入
1 1 1 2 3 4 5 6 7 8 9 9 9
输出
1 2 3 4 5 6 7 8 9
"""


def spec_lines(outcome):
    return [line for line in outcome.stdout.splitlines() if line]


def test_run_takes_the_samples_and_the_limits_from_the_page(judge):
    judge.write(FILES | {"one.py": "print(10)"})
    outcome = judge.run("sum.py", "one.py", "--statement=page.html")
    assert outcome.verdicts == {"sum.py": "AC", "one.py": "WA"}
    assert "2 cases; 3 s, 128 MB" in outcome.text
    assert judge.repeat(outcome).case["name"] == "sample/2"


def test_options_and_the_problems_own_settings_outrank_the_page(judge):
    judge.write(FILES | {"t/1.in": "1\n2", "t/1.ans": "2"})
    outcome = judge.run("sum.py", "--statement=page.html", "--cases=t", "--time-limit=1")
    assert "1 case; 1 s, 128 MB" in outcome.text
    judge.write({"cases/p/README.md": SAVED_PAGE, "solutions/p/sum.py": SUM})
    judge.write({"cases/p/problem.toml": "memory_limit = 64"})
    assert "2 cases; 3 s, 64 MB" in judge.run("p").text


def test_fuzz_needs_only_the_page_and_its_finding_repeats_under_the_same_limits(judge):
    judge.write(FILES)
    outcome = judge("fuzz", "wrong.py", "--against=sum.py", "--statement=page.html", "--seed=1")
    assert outcome.solver["verdict"] == "WA"
    assert outcome.solver["counterexample"]["input"] in ("2\n0 1\n", "2\n1 0\n")
    again = judge.repeat(outcome)
    assert again.solver["verdict"] == "WA" and "3 s, 128 MB" in again.text


def test_a_reference_must_pass_the_pages_samples(judge):
    judge.write(FILES | {"one.py": "print(10)"})
    outcome = judge("fuzz", "sum.py", "--against=one.py", "--statement=page.html")
    assert outcome.status == 2 and "sample/2" in outcome.text


def test_a_chinese_page_is_enough_to_catch_the_fifth_copy(judge):
    judge.write({"page.txt": HAND})
    for name in ("wrong_answer/fifth_copy.py", "count_dfs.py"):
        shutil.copy(REPOSITORY / "solutions/single-suit" / name, judge.folder)
    words = "fifth_copy.py", "--against=count_dfs.py", "--statement=page.txt", "--seed=1"
    outcome = judge("fuzz", *words)
    assert outcome.solver["verdict"] == "WA"
    wanted = "a[13]\n\n1 <= a <= 9\na repeats at most 4 times\n"
    assert outcome.report["problems"][0]["spec"] == wanted


def test_spec_shows_the_sentence_of_each_rule_and_stays_a_spec(judge):
    judge.write(FILES)
    printed = judge.plain("spec", "--statement=page.html", "--sources")
    lines = spec_lines(printed)
    assert lines[lines.index("a is distinct") - 1].startswith("# The second line contains n")
    assert [line for line in lines if line[0] != "#"] == PAGE_SPEC
    judge.write({"own.spec": printed.stdout})
    assert judge.plain("gen", "--spec=own.spec").status == 0


def test_a_page_may_be_piped(judge):
    judge.write(FILES)
    with open(judge.folder / "page.html") as page:
        assert judge.run("sum.py", "--statement", "-", stdin=page).solver["verdict"] == "AC"
    empty = judge.run("sum.py", "--statement", "-", stdin=subprocess.DEVNULL)
    assert empty.status == 2 and "nothing was pasted" in empty.text


def test_a_line_that_is_pasted_into_a_terminal_may_be_long(judge):
    keyboard, terminal = pty.openpty()
    process = judge.start("spec", "--statement", "-", stdin=terminal)
    assert b"Ctrl-D" in process.stderr.readline()
    with open(keyboard, "wb") as keys:
        keys.write(b" " * 9000 + SAVED_PAGE.encode() + b"\x04")
        keys.flush()
        assert spec_lines(judge.finish(process)) == PAGE_SPEC
    os.close(terminal)


def as_one_file(page):
    message = EmailMessage()
    message["From"] = "<Saved by a browser>"
    message.add_related(page, subtype="html", cte="quoted-printable")
    return message.as_bytes()


@pytest.mark.parametrize(
    "content",
    [
        SAVED_PAGE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAVED_PAGE.encode("utf-16"),
        SAVED_PAGE.replace("<head>", '<head><meta charset="gbk">').encode("gbk"),
        as_one_file(SAVED_PAGE),
    ],
    ids=["Windows", "UTF-16", "declared encoding", "MHTML"],
)
def test_a_page_as_it_is_saved(judge, content):
    judge.write({"page": content})
    assert spec_lines(judge.plain("spec", "--statement=page")) == PAGE_SPEC


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "not text"),
        (HAND.encode("gbk"), "UTF-8"),
        (b"x" * (4 * 2**20 + 1), "larger than 4 MB"),
        (b"<html>" + b"<div>" * 2000, "nested too deeply"),
    ],
    ids=["PDF", "GBK", "large", "deep"],
)
def test_a_page_that_cannot_be_read_is_named(judge, content, cause):
    judge.write(FILES | {"page": content})
    outcome = judge.run("sum.py", "--statement=page")
    assert outcome.status == 2 and "page: " in outcome.text and cause in outcome.text


def test_a_page_without_samples_is_named(judge):
    judge.write(FILES | {"page.md": "## Input\nOne integer n."})
    outcome = judge.run("sum.py", "--statement=page.md")
    assert outcome.status == 2 and "page.md" in outcome.text and "no samples" in outcome.text

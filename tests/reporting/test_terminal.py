import os
import pty
import re
from contextlib import suppress

import pytest
from rich.cells import cell_len

from tests.support.driver import ADD


def numbers(count):
    return "".join(f"{number} {number}\n" for number in range(1, count + 1))


def marked_text(report):
    """What each row of carets points at."""
    lines = report.splitlines()
    return [
        lines[row - 1][line.index("^") : len(line)]
        for row, line in enumerate(lines)
        if re.fullmatch(r" *\^+", line)
    ]


def on_a_terminal(judge, command="run", **env):
    reader, writer = pty.openpty()
    process = judge.start(command, stdout=writer, stderr=writer, env={"TERM": "xterm", **env})
    os.close(writer)
    screen = b""
    with suppress(OSError):
        while data := os.read(reader, 4096):
            screen += data
    process.wait()
    os.close(reader)
    return screen.decode()


def test_the_table_has_every_figure_and_group_within_80_columns(judge):
    groups = [f"a-long-group-{number}" for number in range(8)]
    judge.workspace({f"cases/add/{group}/1.{kind}": "0 0" for group in groups for kind in ["in"]})
    judge.write({"cases/add/reference.py": ADD, f"solutions/add/{'長い名前' * 8}.py": ADD})
    judge.write({"solutions/add/wrong_answer/three.py": "print(3)"})
    report = judge.run().stdout
    assert max(map(cell_len, report.splitlines())) <= 80
    assert re.search(r"good.py +AC +9/9 +[\d.]+ ms +[\d.]+ ms +[\d.]+ MB +█.* [\d.]+x", report)
    assert all(group in report for group in groups)
    assert [line for line in report.splitlines() if "three.py" in line] == [
        "wrong_answer/three.py: WA as expected, on a-long-group-0/1"
    ]
    assert "\x1b" not in report and " \n" not in report


@pytest.mark.parametrize("command", ["audit", "explain"])
def test_a_stage_that_lasts_for_a_time_shows_what_is_left(judge, command):
    judge.workspace({"solutions/add/wrong_answer/a.py": "print(4)"})
    screen = on_a_terminal(judge, command)
    assert re.search(r"\d:\d\d left", screen) and not re.search(r"\.\d{6}", screen)


def test_it_says_that_warm_times_leave_out_start_up(judge):
    assert "leave out its start-up" in judge.one(ADD).text
    assert "leave out its start-up" not in judge.one(ADD, "--cold").text


def test_a_difference_deep_in_a_file_is_shown_in_place(judge):
    source = "import sys\nprint('debugging', file=sys.stderr)\n"
    source += "print(sys.stdin.read().replace('12066 12066', '12066 oops'))"
    outcome = judge.one(source, stdin=numbers(20_000), answer=numbers(20_000))
    assert outcome.case["detail"] == "line 12066, token 2: expected '12066', got 'oops'"
    assert marked_text(outcome.stdout) == ["12066", "oops"]
    for part in ("12065 | 12065 12065", "input t/1.in (20,000 lines)", "stderr debugging"):
        assert part in outcome.text
    assert len(outcome.stdout.splitlines()) < 40


def test_a_difference_deep_in_a_line_is_shown_in_place(judge):
    answer = " ".join(map(str, range(100_000)))
    outcome = judge.one("print(input().replace(' 77777 ', ' oops '))", stdin=answer, answer=answer)
    assert outcome.case["detail"] == "line 1, token 77778: expected '77777', got 'oops'"
    assert marked_text(outcome.stdout) == ["77777", "oops"]
    assert max(map(len, outcome.stdout.splitlines())) <= 80


def test_a_solvers_text_stays_text(judge):
    nasty = r"b'\xff\xfe \x1b[2J\x1b]0;x\x07 [bold]b[/nope] :smile: \xe2\x80\xae \xc2\x9b\r\0'"
    source = f"import os\nos.write(1, {nasty})\nos.write(2, {nasty})"
    outcome = judge.one(source, name="[red]\x1b[1m.py")
    assert outcome.solver["verdict"] == "WA"
    assert outcome.stdout.replace("\n", "").isprintable()
    assert r"\xff\xfe \x1b[2J\x1b]0;x\x07 [bold]b[/nope] :smile: \u202e" in outcome.text
    assert r"[red]\x1b[1m.py" in outcome.text


def test_an_ascii_terminal_gets_ascii(judge):
    judge.workspace({"solutions/add/二.py": ADD})
    outcome = judge.run(env={"PYTHONIOENCODING": "ascii"})
    assert outcome.status == 0
    assert "#" in outcome.stdout and outcome.stdout.isascii()


def test_a_terminal_gets_a_progress_bar_and_colour_unless_no_color_is_set(judge):
    judge.workspace({"solutions/add/slow.py": "import time\ntime.sleep(0.5)\n" + ADD})
    colour = re.compile(r"\x1b\[(\d+;)*(3|9)\d")
    screen = on_a_terminal(judge)
    assert "add: judging" in screen and colour.search(screen)
    assert not colour.search(on_a_terminal(judge, NO_COLOR="1"))

import os
import re

from tests.support.driver import ADD, needs


def test_many_solvers_get_a_compact_report_with_failures_by_cause(judge):
    judge.write(
        {
            f"t/{n}.{end}": text
            for n in range(3)
            for end, text in (("in", f"{n} 1"), ("ans", f"{n + 1}"))
        }
    )
    kinds = {
        "right": (25, ADD),
        "early": (12, "print(0)"),
        "late": (5, ADD + "assert a < 2"),
        "typo": (2, "print("),
    }
    judge.write(
        {f"s/{kind}{n}.py": source for kind, (count, source) in kinds.items() for n in range(count)}
    )
    outcome = judge.run("s", "--cases=t")
    lines = outcome.stdout.splitlines()
    assert outcome.status == 1 and len(lines) < 30 and max(map(len, lines)) <= 80
    assert "44 solvers: 25 AC, 12 WA, 5 RE, 2 CE" in lines
    assert [line.split()[:3] for line in lines[3:6]] == [
        ["1", "3/3", "25"],
        ["26", "2/3", "5"],
        ["31", "0/3", "14"],
    ]
    assert [line for line in lines if re.match(r"\d+ [A-Z]+: ", line)] == [
        "12 WA: on 0: line 1, token 1: expected '1', got '0'",
        "5 RE: AssertionError",
        "2 CE: SyntaxError: ... was never closed",
    ]
    assert (
        "late0.py, late1.py, late2.py, late3.py, late4.py" in outcome.text
        and "SyntaxError" in outcome.text
    )


@needs("gcc", "javac")
def test_one_broken_submission_never_stops_the_rest(judge):
    judge.write({"t/1.in": "1 2", "t/1.ans": "3", "s/good.py": "import heapq, random\n" + ADD})
    broken = {
        "random.py": "raise SystemExit(9)",
        "lies.c": "#error No space left on device",
        "halved.java": b"\xff\xfe\x00\xd8a",
        "binary.py": bytes(range(256)),
        "nested.py": "(" * 10_000,
        os.fsdecode(b"caf\xe9.py"): "print(0)",
    }
    judge.write({f"s/{name}": content for name, content in broken.items()})
    (judge.folder / "s/dangling.py").symlink_to("nowhere")
    os.mkfifo(judge.folder / "s/pipe.py")
    outcome = judge.run("s", "--cases=t", "--csv=r.csv", "--html=r.html", "--junit=r.xml")
    assert (outcome.status, len(outcome.verdicts)) == (1, len(broken) + 3), outcome.text
    assert [name for name, verdict in outcome.verdicts.items() if verdict == "AC"] == ["good.py"]

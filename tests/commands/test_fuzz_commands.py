"""Fuzzing with no workspace: --gen as a command, --cases, no reference, and the saved input."""

import signal

import pytest

from judge.reduce.sizes import smallest_size
from tests.support.driver import needs

READ = "n = int(input())\nv = list(map(int, input().split()))\n"
SUM = READ + "print(sum(v))"
SIZED = """
    import random, sys
    n = int(sys.argv[1])
    random.seed(sys.argv[2])
    print(n)
    print(*(random.randint(1, 9) for _ in range(n)))
"""
SIZED_C = """
    #include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
        int n = atoi(words[1]);
        srand(atoi(words[2]));
        printf("%d\\n", n);
        while (n--) printf("%d ", rand() % 9 + 1);
    }
"""


def wrong_if(condition):
    return READ + f"print(sum(v) + bool({condition}))"


def fuzz(judge, solver, gen, *words, files=()):
    judge.write({"a.py": solver, "brute.py": SUM, "gen.py": SIZED, **dict(files)})
    return judge("fuzz", "a.py", "--against=brute.py", "--gen", gen, "--seed=1", *words)


@pytest.mark.parametrize(
    "gen",
    ["gen.py 5 {seed}", "gen.py 5", "python3 ./gen.py '5' {seed}", "sh gen.sh 5", "my gen.py"],
)
def test_a_generator_takes_arguments(judge, gen):
    files = {"gen.sh": "echo $1; echo 9 1 1 1 $(($2 > 0))", "5": "a file that is not meant"}
    files["my gen.py"] = SIZED.replace("int(sys.argv[1])", "5").replace("[2]", "[1]")
    outcome = fuzz(judge, wrong_if("9 in v and len(v) == 5"), gen, "--time=60", files=files)
    assert sorted(outcome.solver["counterexample"]["input"].split()) == list("111159")


def test_a_size_that_a_generator_never_varies_is_lowered_as_a_guess(judge):
    files = {"gen.sh": "echo 5; echo $(($1 % 9 + 1)) 1 1 1 1"}
    outcome = fuzz(judge, wrong_if("9 in v"), "sh gen.sh", "--time=60", files=files)
    example = outcome.solver["counterexample"]
    assert (sorted(example["input"].split()), example["guessed"]) == (list("129"), True)


@pytest.mark.parametrize(
    ("gen", "cause"),
    [
        ("gone.py 5", "gone.py: no such file"),
        ("gen.py | head", "no shell runs it"),
        ("gen.py {n}", "{n} is not known"),
        ("gen.py '5", "no closing quotation"),
    ],
)
def test_a_command_that_cannot_work_is_refused(judge, gen, cause):
    outcome = fuzz(judge, SUM, gen)
    assert outcome.status == 2 and cause in outcome.text


@needs("gcc")
def test_the_size_grows_and_a_compiled_generators_failure_is_small(judge):
    outcome = fuzz(judge, wrong_if("n >= 75"), "gen.c {size} {seed}", files={"gen.c": SIZED_C})
    example = outcome.solver["counterexample"]
    assert (example["input"].split()[0], example["method"]) == ("75", "size")
    assert "Its size is 75; check that the problem allows it" in outcome.text


def test_the_size_starts_at_one_and_a_scripts_choices_are_shrunk_too(judge):
    logged = f"\n    print(n, file=open({str(judge.root / 'log')!r}, 'a'))"
    outcome = fuzz(
        judge, wrong_if("v.count(9) > 1"), "gen.py {size}", files={"gen.py": SIZED + logged}
    )
    assert (judge.root / "log").read_text().startswith("1\n")
    assert outcome.solver["counterexample"]["input"] == "2\n9 9\n"


def test_smaller_sizes_are_tried_harder_in_each_round():
    assert smallest_size(900, lambda size, seeds: size >= 321) == 321
    assert smallest_size(900, lambda size, seeds: size in (3, 900)) == 3
    assert smallest_size(900, lambda size, seeds: size * len(seeds) >= 400) == 10


@pytest.mark.parametrize(
    ("files", "words", "note"),
    [
        ({"gen.py": SIZED + "\n    assert 2 < n < 7"}, [], "went up to 6; then the generator"),
        (
            {"v.py": "assert int(input()) < 5"},
            ["--validator=v.py"],
            "went up to 4; then gen.py made",
        ),
        (
            {"brute.py": SUM + "\nif n > 3: (f := lambda: f())()"},
            [],
            "went up to 3; then the reference",
        ),
    ],
    ids=["generator", "validator", "reference"],
)
def test_sizes_keep_to_what_the_problems_programs_can_do(judge, files, words, note):
    outcome = fuzz(judge, SUM, "gen.py {size} {seed}", "--time=4", *words, files=files)
    assert (outcome.status, outcome.solver["verdict"]) == (0, "AC") and note in outcome.text


@pytest.mark.parametrize("ending", ["sys.exit(1)", ""])
def test_a_generators_complaint_on_stdout_is_shown(judge, ending):
    files = {
        "gen.py": f"import sys\nprint('usage: gen.py N SEED')\n{ending}",
        "brute.py": "print(1)",
    }
    outcome = fuzz(judge, "print(1)", "gen.py", "--time=1", files=files)
    assert outcome.status == 2 and "usage: gen.py N SEED" in outcome.text
    assert ("--gen 'gen.py 5 {seed}'" in outcome.text) == bool(ending)


def test_the_reference_must_pass_the_given_cases(judge):
    files = {"brute.py": wrong_if("n == 2"), "t/1.in": "2\n1 2", "t/1.out": "3"}
    outcome = fuzz(judge, SUM, "gen.py 2", "--cases=t", files=files)
    assert (outcome.status, outcome.solver["verdict"]) == (2, "JE")
    assert "the reference brute.py gets WA on 1" in outcome.text


def test_but_it_need_not_be_quick_on_them(judge):
    files = {"brute.py": SUM + "\nwhile n > 2: pass", "t/big.in": "3\n1 2 3", "t/big.out": "6"}
    outcome = fuzz(judge, SUM, "gen.py 2", "--cases=t", "--time=3", "--time-limit=1", files=files)
    assert (
        outcome.status == 0 and "gets TLE on big, so it was checked only on smaller" in outcome.text
    )


def test_with_no_reference_it_finds_crashes_and_says_what_it_did_not_check(judge):
    judge.write({"a.py": "print(0)", "b.py": READ + "print(1 // (n - 4))", "gen.py": SIZED})
    outcome = judge("fuzz", "a.py", "--gen=gen.py {size}", "--time=3")
    assert (outcome.status, outcome.solver["verdict"]) == (0, "SKIP")
    assert "answers were not checked" in outcome.text and outcome.stdout.startswith("user ")
    assert outcome.report["problems"][0]["answers_checked"] is False
    outcome = judge("fuzz", "b.py", "--gen=gen.py {size}")
    assert (outcome.status, outcome.solver["counterexample"]["input"]) == (1, "4\n1 1 1 1\n")
    assert judge.repeat(outcome).solver["verdict"] == "RE"


def test_a_failure_is_shown_before_it_is_shrunk(judge):
    mark = judge.root / "mark"
    hangs_later = f"import os, time\ntime.sleep(30 * os.path.exists({str(mark)!r}))\nopen({str(mark)!r}, 'w')\n"
    judge.write({"a.py": hangs_later + "print(0)", "brute.py": SUM, "gen.py": SIZED})
    words = "--against=brute.py", "--gen=gen.py 9", "--time-limit=30", "--time=60", "-j1"
    process = judge.start("fuzz", "a.py", *words)
    assert process.stdout.readline().startswith(b"Found WA for a.py on an input of 20 bytes")
    process.send_signal(signal.SIGINT)
    assert judge.finish(process).status == 130


def test_one_solvers_counterexample_is_tried_on_the_others(judge):
    judge.write({"b.py": wrong_if("v == [1] * 30"), "c.py": SUM})
    outcome = fuzz(judge, "print(0)", "gen.py 30", "b.py", "c.py", "--time=4", "--no-save")
    assert outcome.verdicts == {"a.py": "WA", "b.py": "WA", "c.py": "AC"}
    examples = [outcome.solvers[name]["counterexample"] for name in ("a.py", "b.py")]
    assert (
        examples[0]["input"] == examples[1]["input"] and examples[1]["confirmation"] == "confirmed"
    )


def test_the_counterexample_is_saved_beside_the_solver_and_never_over_a_file(judge):
    judge.write({"a-fuzz-1.ans": "mine"})
    for _ in range(2):
        outcome = fuzz(judge, wrong_if("9 in v"), "gen.py 1", "--time-limit=1.5")
        assert outcome.solver["counterexample"]["case_file"] == "a-fuzz-2.in"
    saved = {path.name: path.read_text() for path in judge.folder.glob("a-fuzz*")}
    assert saved == {"a-fuzz-1.ans": "mine", "a-fuzz-2.in": "1\n9\n", "a-fuzz-2.ans": "9\n"}
    again = judge.repeat(outcome).solver
    assert (again["verdict"], again["time_limit_s"]) == ("WA", 1.5)


def test_with_cases_it_is_saved_among_them(judge):
    files = {"test/1.in": "1\n2", "test/1.out": "2"}
    assert fuzz(judge, wrong_if("9 in v"), "gen.py 1", "--no-save", files=files).status == 1
    assert not list(judge.folder.rglob("*fuzz*"))
    outcome = fuzz(judge, wrong_if("9 in v"), "gen.py 1", "--cases=test")
    assert judge.repeat(outcome).case["name"] == "fuzz-1"
    assert [case["verdict"] for case in judge.run("a.py").solver["cases"]] == ["AC", "WA"]


@pytest.mark.parametrize(("answer", "saved"), [("2", "test/fuzz-1.in"), ("5", "a-fuzz-1.in")])
def test_it_joins_the_cases_beside_the_solver_if_the_reference_passes_them(judge, answer, saved):
    files = {"test/1.in": "1\n2", "test/1.out": answer}
    outcome = fuzz(judge, wrong_if("9 in v"), "gen.py 1", files=files)
    assert outcome.solver["counterexample"]["case_file"] == saved
    assert ("the reference brute.py gets WA on 1" in outcome.text) == (answer == "5")


def test_nothing_is_saved_inside_a_package(judge):
    judge.write(
        {"p/problem.yaml": "name: p", "p/data/secret/1.in": "1\n2\n", "p/data/secret/1.ans": "2\n"}
    )
    judge.write(
        {"p/submissions/accepted/a.py": SUM, "p/submissions/accepted/b.py": wrong_if("9 in v")}
    )
    judge.write({"gen.py": SIZED})
    outcome = judge("fuzz", "p/submissions/accepted/b.py", "--gen=gen.py 1", "--time-limit=1")
    assert outcome.solver["counterexample"]["case_file"] == "b-fuzz-1.in"
    assert judge.repeat(outcome).solver["verdict"] == "WA"

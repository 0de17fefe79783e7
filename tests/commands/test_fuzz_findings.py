"""A search that showed nothing does not pass, and a finding is not lost."""

import re
from collections import Counter
from pathlib import Path

import pytest

from tests.support.driver import ADD, needs

NUMBER = "import random\nprint(random.randint(1, 10**6))"
ECHO = "n = int(input())\nprint(n)\n"


def fuzz(judge, solver, *words, generator=NUMBER, reference=ECHO, gen="gen.py", seconds=2):
    judge.write({"a.py": solver, "ref.py": reference, gen: generator})
    return judge(
        "fuzz", "a.py", "--against=ref.py", f"--gen={gen}", f"--time={seconds}", "--seed=1", *words
    )


def logging_to(path, value):
    return f"with open({str(path)!r}, 'a') as log: print({value}, file=log)\n"


@needs("gcc")
def test_a_generator_that_is_seeded_by_the_clock_gets_a_warning(judge):
    source = '#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { srand(%s); printf("%%d\\n", rand()); }'
    outcome = fuzz(judge, ECHO, generator=source % "time(0)", gen="gen.c", seconds=4)
    assert "gen.c ignores its seed" in outcome.text and "srand(atoi(argv[1]))" in outcome.text
    outcome = fuzz(judge, ECHO, generator=source % "7", gen="gen.c")
    assert (outcome.status, outcome.solver["verdict"]) == (
        2,
        "JE",
    ) and "only one input" in outcome.text


def test_a_small_space_is_not_taken_for_an_ignored_seed(judge):
    outcome = fuzz(judge, ECHO, generator="import random\nprint(random.randint(1, 3))")
    assert outcome.status == 0 and outcome.report["problems"][0]["warnings"] == []


def test_programs_that_write_to_a_file_do_not_agree_on_nothing(judge):
    writes = "open('sum.out', 'w').write('%d')"
    outcome = fuzz(judge, writes % 1, reference=writes % 2)
    assert outcome.status == 2 and "wrote sum.out" in outcome.text
    judge.write({"t/1.in": "1"})
    outcome = judge.run("a.py", "ref.py", "--cases=t")
    assert outcome.status == 2 and "wrote sum.out" in outcome.text
    assert "wrote sum.out" in judge.one(writes % 3).case["detail"]


def test_finding_nothing_is_not_called_accepted(judge):
    outcome = fuzz(
        judge, ECHO, "--html=r.html", generator="import random\nprint(random.randint(100, 999))"
    )
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["largest_input_bytes"]) == (
        0,
        "AC",
        4,
    )
    words = f"no failure in {outcome.solver['inputs']:,} inputs"
    assert f"{words} 4 bytes" in outcome.text and words in (judge.folder / "r.html").read_text()
    assert " AC" not in outcome.text and "as expected" not in outcome.text


def test_a_reference_that_crashes_does_not_hide_a_counterexample(judge):
    judge.write({"right.py": ECHO})
    reference = ECHO + "assert n % 7, 'a multiple of 7'"
    outcome = fuzz(judge, "print(0)", "right.py", "--html=r.html", reference=reference, seconds=60)
    assert (outcome.status, outcome.verdicts) == (2, {"a.py": "WA", "right.py": "JE"})
    assert outcome.solvers["a.py"]["counterexample"]["input"] == "1\n" and "WA a.py" in outcome.text
    assert "smallest failing input" in (judge.folder / "r.html").read_text()
    saved = re.search(r"It is saved as (\S+)", outcome.report["problems"][0]["error"])[1]
    assert int((judge.folder / saved).read_text()) % 7 == 0


@pytest.mark.parametrize("heavy", ["sum(range(10**10))", "b = b'x' * 2**27"], ids=["TLE", "MLE"])
def test_a_broken_limit_does_not_hide_a_wrong_answer(judge, heavy):
    generator = "import random\nprint(random.choice([random.randint(1, 99), *[10**6] * 5]) + random.randint(0, 9))"
    solver = f"n = int(input())\nif n >= 10**6: {heavy}\nprint(n + (n == 42))"
    limits = "--time-limit=0.3", "--memory-limit=64"
    outcome = fuzz(judge, solver, *limits, generator=generator, seconds=120)
    assert (outcome.solver["verdict"], outcome.solver["counterexample"]["input"]) == ("WA", "42\n")


def test_a_reference_that_is_as_heavy_is_mentioned(judge):
    heavy = "b = b'x' * 2**27\n" + ECHO
    assert (
        "The reference is as heavy" in fuzz(judge, heavy, "--memory-limit=64", reference=heavy).text
    )
    assert "as heavy" not in fuzz(judge, heavy, "--memory-limit=64").text


def test_a_run_that_outlasts_the_time_is_stopped(judge):
    """Left alone, it would sleep, and then give the wrong answer."""
    first = judge.root / "first"
    solver = f"import os, time\nif os.path.exists({str(first)!r}): time.sleep(50); print()\nopen({str(first)!r}, 'w')\n{ECHO}"
    outcome = fuzz(judge, solver.replace("print()", "print(0)"), "--time-limit=60", "-j1")
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["inputs"]) == (2, "SKIP", 1)


@pytest.mark.parametrize("kind", ["script", "function"])
def test_a_seed_gives_the_same_inputs_at_any_speed(judge, kind):
    pause = "import os, time; time.sleep(float(os.environ['PAUSE']))"
    judge.write(
        {
            "gen.py": "import random, time\ntime.sleep(0.0)\nprint(random.randint(1, 10**9))",
            "cases/p/inputs.py": f"def generate(rng):\n    {pause}\n    return str(rng.randint(1, 10**9))",
            "cases/p/reference.py": ECHO,
        }
    )
    sequences = []
    for seconds, time in (("0", 5), ("0.05", 7)):
        log = judge.root / seconds
        judge.write({"solutions/p/a.py": f"{pause}\n{ECHO}{logging_to(log, 'n')}"})
        words = ["--gen=gen.py"] * (kind == "script")
        judge("fuzz", *words, "--seed=3", f"--time={time}", "-j1", env={"PAUSE": seconds})
        sequences.append(log.read_text().split())
    quick, slow = sequences
    # After the first inputs, the strategies take turns by the clock, each with its own sequence.
    assert len(slow) > 25 and quick[:20] == slow[:20] and set(slow) <= set(quick)


@pytest.mark.parametrize("validate", ["", "def validate(text): pass"], ids=["alone", "validated"])
def test_a_steered_input_gets_a_caveat_and_needs_a_validator_to_be_saved(judge, validate):
    generate = "def generate(rng): return ' '.join(str(rng.randint(1, 10**18)) for _ in 'ab')\n"
    judge.write({"cases/add/inputs.py": generate + validate, "cases/add/reference.py": ADD})
    judge.write({"solutions/add/a.py": ADD.replace("a + b", "sum({a, b})")})
    outcome = judge("fuzz", "--seed=1", "--time=30" if validate else "--time=10")
    example = outcome.solver["counterexample"]
    assert (example["input"], example["steered"]) == ("1 1\n", True)
    assert "plain seeds would hardly give it" in outcome.text
    assert (judge.folder / "cases/add/regression").exists() == bool(validate)


def test_an_input_that_kept_its_size_is_not_called_shrunk(judge):
    generator = "import random\nprint(*[random.randint(1, 9) for _ in range(20_000)])"
    outcome = fuzz(judge, "print(0)", generator=generator, reference="print(1)", seconds=3)
    assert outcome.solver["counterexample"]["method"] in ("as_found", "smallest_seen")
    assert "It was not shrunk" in outcome.text and "Shrunk by" not in outcome.text


def test_every_job_goes_on_after_a_failure_that_cannot_be_shrunk(judge):
    log = judge.root / "workers"
    generator = "import os, random\n" + logging_to(log, "os.getcwd()")
    generator += "x = random.SystemRandom().randint(10**5, 10**6 - 1)\nprint(x, x**3 % 999_983)"
    # No spec keeps this relation, so every smaller candidate is lost.
    reference = "x, y = map(int, input().split())\nassert y == x**3 % 999_983\nprint(1)"
    outcome = fuzz(judge, "print(0)", "-j4", generator=generator, reference=reference, seconds=15)
    assert outcome.solver["counterexample"]["method"] in ("as_found", "smallest_seen")
    shares = Counter(map(Path, log.read_text().split()))
    busiest = [count for _, count in shares.most_common(4)]
    assert busiest[0] < 0.6 * shares.total() and busiest[3] > 0.05 * shares.total()


def test_the_headline_describes_the_test_that_is_shown(judge):
    each = "for _ in range(int(input())):\n    n = int(input())\n    print(%s)"
    judge.write({"cases/p/reference.py": each % "n", "cases/p/problem.toml": "[multitest]"})
    judge.write(
        {"cases/p/1.in": "9\n" + "\n".join("123456789"), "solutions/p/a.py": each % "n % 7 or 0"}
    )
    outcome = judge.run()
    assert "line 1, token 1: expected '7'" in outcome.text and "line 7" not in outcome.text


def test_a_generator_beside_a_file_named_like_a_standard_module(judge):
    judge.write({"code.py": ECHO, "a.py": "print(0)", "b.py": ECHO, "gen.py": NUMBER})
    outcome = judge("fuzz", ".", "--gen=gen.py", "--time=2")
    assert outcome.status == 1 and outcome.solvers["a.py"]["counterexample"]


def test_a_cold_run_confirms_even_if_the_time_ends_before_the_other_hash_seeds(judge):
    solver = "import os, time\ntime.sleep(30 * (os.environ.get('PYTHONHASHSEED') == '4'))\nprint(0)"
    outcome = fuzz(judge, solver, "--time-limit", "30", reference="print(1)", seconds=4)
    assert outcome.solver["counterexample"]["confirmation"] == "confirmed"

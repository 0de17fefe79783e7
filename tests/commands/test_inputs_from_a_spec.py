"""The commands, with a spec in place of a generator."""

import pytest

import judge as api
from tests.support.driver import needs
from tests.support.specs import SPECS

READ = "n = int(input())\na = list(map(int, input().split()))\nassert len(a) == n\n"
SUM = READ + "print(sum(a))"
SPEC = "n\na[n]\n1 <= n <= 1000\n1 <= a <= 10^9\n"
STATEMENT = """
    ## Input
    The first line contains an integer n (1 <= n <= 1000).
    The second line contains n integers a_1, ..., a_n (1 <= a_i <= 10^9).
    It is guaranteed that the moon is full.
"""
SAMPLES = {
    "samples/1.in": "3\n1 2 3",
    "samples/1.ans": "6",
    "samples/2.in": "2\n9 40",
    "samples/2.ans": "49",
}


def wrong_if(condition):
    return READ + f"print(sum(a) + bool({condition}))"


def search(judge, solver, *words, files=(), command="fuzz"):
    judge.write(
        {"a.py": solver, "brute.py": SUM, "in.spec": SPEC, "p.md": STATEMENT, **dict(files)}
    )
    seed = ["--seed=1", "--time=60"] * (command == "fuzz")
    return judge(command, "a.py", "--against=brute.py", *seed, *words)


def in_workspace(judge, files):
    cases = {f"cases/p/{name.replace('samples', 'sample')}": text for name, text in SAMPLES.items()}
    judge.write(cases | {"cases/p/reference.py": SUM, "solutions/p/a.py": wrong_if("n == 4")})
    judge.write({f"cases/p/{name}": text for name, text in files.items()})


@pytest.mark.parametrize(
    ("condition", "smallest"),
    [
        ("n >= 60", "60\n" + "1 " * 59 + "1\n"),
        ("n > 1 and min(a) == 10**9", "2\n1000000000 1000000000\n"),
        ("777 < max(a) < 10**6", "1\n778\n"),
    ],
)
def test_a_spec_finds_faults_of_size_and_magnitude_and_shrinks_them(judge, condition, smallest):
    example = search(judge, wrong_if(condition), "--spec=in.spec").solver["counterexample"]
    assert (example["input"], example["method"], example["guessed"]) == (smallest, "spec", False)


def test_from_a_statement_the_report_shows_what_it_used(judge):
    words = "--cases=samples", "--statement=p.md", "--html=r.html"
    outcome = search(judge, wrong_if("max(a) > 10**8"), *words, files=SAMPLES)
    example, (problem,) = outcome.solver["counterexample"], outcome.report["problems"]
    assert (example["input"], example["guessed"], problem["spec_inferred"]) == (
        "1\n100000001\n",
        True,
        True,
    )
    for report in (outcome.text, (judge.folder / "r.html").read_text()):
        assert (
            "a[n]" in report and "not understood: It is guaranteed that the moon is full" in report
        )
    assert outcome.solver["verdict"] == judge.repeat(outcome).solver["verdict"] == "DIFF"


def test_from_the_samples_beside_the_solver_alone(judge):
    outcome = search(judge, wrong_if("len(set(a)) < n"), files=SAMPLES)
    assert outcome.solver["counterexample"]["input"] == "2\n1 1\n" and "# guessed" in outcome.text


@pytest.mark.parametrize(
    ("files", "is_saved"),
    [
        ({"README.md": STATEMENT}, False),
        ({"README.md": STATEMENT, "inputs.py": "def validate(text): pass"}, True),
        ({"input.spec": SPEC}, True),
    ],
)
def test_a_finding_joins_the_regression_cases_only_if_it_is_known_to_be_legal(
    judge, files, is_saved
):
    in_workspace(judge, files)
    assert judge("fuzz", "--seed=1").solver["counterexample"]["input"] == "4\n1 1 1 1\n"
    assert bool(list(judge.folder.glob("cases/p/regression/*.in"))) == is_saved


def test_a_guessed_input_that_the_reference_fails_on_is_dropped_but_a_described_one_is_not(judge):
    files = SAMPLES | {"brute.py": SUM + "\nassert n != 4"}
    outcome = search(judge, SUM, "--statement=p.md", "--time=3", files=files)
    assert outcome.status == 0 and outcome.report["problems"][0]["dropped_inputs"] > 0
    assert search(judge, SUM, "--spec=in.spec", files=files).solver["verdict"] == "JE"


def test_inputs_stay_within_what_a_slow_reference_can_do(judge):
    slow = {"brute.py": SUM + "\nfor _ in range(max(a)): pass"}
    outcome = search(judge, wrong_if("n >= 40"), "--spec=in.spec", files=slow)
    assert outcome.solver["counterexample"]["input"].startswith("40\n")


def test_a_validator_filters_what_the_spec_cannot_say(judge):
    files = {"v.py": READ + "assert sum(a) % 7 == 0"}
    outcome = search(judge, wrong_if("n == 2"), "--spec=in.spec", "--validator=v.py", files=files)
    n, *values = map(int, outcome.solver["counterexample"]["input"].split())
    assert n == 2 and sum(values) % 7 == 0


def test_a_spec_checks_the_problems_own_cases(judge):
    in_workspace(judge, {"input.spec": SPEC.replace("10^9", "39")})
    for command in ("run", "fuzz"):
        outcome = judge(command)
        assert outcome.status == 2 and "sample/2.in: refused by" in outcome.text
        assert "a = 40 breaks line 4" in outcome.text
    judge.write({"cases/p/input.spec": SPEC + "n > 1000"})
    assert "input.spec: line 5: this cannot hold" in judge.run().text


def test_a_file_of_tests_is_cut_down_to_one_with_no_setting(judge):
    each = "for _ in range(int(input())):\n    n, p = int(input()), input().split()\n    print({})"
    files = {"brute.py": each.format("0"), "in.spec": SPECS["tests"]}
    outcome = search(judge, each.format("int(p[:2] == ['3', '1'])"), "--spec=in.spec", files=files)
    assert outcome.solver["counterexample"]["input"] == "1\n3\n3 1 2\n"


@needs("gcc")
def test_a_large_generated_input_is_shrunk_by_the_spec_and_not_by_its_choices(judge):
    generator = "import random\nn = random.randint(900, 1000)\nprint(n)\n"
    generator += "print(*[random.randint(1, 50) for _ in range(n)])"
    words = "--gen=g.py", "--spec=in.spec"
    outcome = search(judge, wrong_if("37 in a"), *words, files={"g.py": generator})
    example = outcome.solver["counterexample"]
    assert (example["input"], example["method"]) == ("1\n37\n", "spec")


def test_a_compiled_generators_failure_is_shrunk_by_an_inferred_spec(judge):
    generator = """
        #include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) {
            srand(atoi(words[1]) * 7919u);
            int n = rand() % 60 + 1;
            printf("%d\\n", n);
            while (n--) printf("%d ", rand() % 1000 + 1);
        }
    """
    outcome = search(
        judge, wrong_if("sum(x > 900 for x in a) > 2"), "--gen=g.c", files={"g.c": generator}
    )
    example = outcome.solver["counterexample"]
    assert (example["input"], example["guessed"]) == ("3\n901 901 901\n", True)
    assert "inferred from the generator's outputs" in outcome.text
    assert "a[n]" in judge.plain("spec", "--gen=g.c").stdout


def test_exhaust_covers_a_small_space_and_says_how_far_it_came_in_a_large_one(judge):
    files = {"small.spec": "n\na[n]\n1 <= n <= 3\n1 <= a <= 3"}
    outcome = search(
        judge, wrong_if("a == [2, 3]"), "--spec=small.spec", files=files, command="exhaust"
    )
    assert (outcome.solver["inputs"], outcome.solver["failures"]) == (39, 1)
    assert "Covered: Every legal input." in outcome.text
    outcome = search(judge, SUM, "--spec=in.spec", "--time=3", command="exhaust")
    size = outcome.report["problems"][0]["complete_size"]
    assert outcome.status == 0 and f"Complete up to size {size}:" in outcome.text
    assert 2 <= size < 9 and outcome.solver["inputs"] >= sum(size**n for n in range(1, size + 1))


def test_spec_prints_what_gen_and_fuzz_can_read(judge):
    judge.write({"p.md": STATEMENT, **SAMPLES})
    printed = judge.plain("spec", "--statement=p.md")
    assert (printed.status, printed.stderr) == (0, "")
    judge.write({"own.spec": printed.stdout})
    sizes = {"7": 7, "max": 1000}
    for size, count in sizes.items():
        first, again = (
            judge.plain("gen", "--spec=own.spec", "--seed=3", "--size", size) for _ in "12"
        )
        assert first.stdout == again.stdout and len(first.stdout.split()) == count + 1
    paths = {"statement": judge.folder / "p.md", "cases": judge.folder / "samples"}
    assert api.spec(**paths) == printed.stdout
    assert api.gen(**paths, seed=3, size="max") == first.stdout


def test_gen_also_runs_the_problems_own_generator(judge):
    judge.workspace({"cases/add/inputs.py": "def generate(rng): return '4 5'"})
    assert judge.plain("gen", "add").stdout == "4 5\n"
    assert "needs a spec" in judge.plain("gen", "add", "--size=max").text


def test_if_nothing_can_be_inferred_it_says_why_and_gives_a_skeleton(judge):
    judge.write({"t/1.in": "a b\nc", "t/2.in": "d"})
    for outcome in (judge.plain("spec", "--cases=t"), search(judge, SUM, "--cases=t")):
        assert outcome.status == 2 and "fits all the samples" in outcome.text
        assert "m lines: u v" in outcome.text

import pytest

from judge.build.languages import Languages
from judge.formats.kattis.expectations import matches
from judge.formats.registry import read_problem
from judge.model.errors import JudgeError
from judge.model.plan import Diagnostics
from tests.support.driver import ADD, needs
from tests.support.guessing import INTERACTORS, SEARCH, STUBBORN

NEW = "problem_format_version: 2025-09\n"
STATED = NEW + "limits: {time_limit: 0.3}\n"
BURN = "import time\nwhile time.process_time() < {}: pass\n"
VALIDATOR = """
import sys
fault = {}
if fault: open(sys.argv[3] + "judgemessage.txt", "w").write(str(fault))
sys.exit(43 if fault else 42)
"""


def write(judge, settings="", files=()):
    base = {"data/sample/1.in": "1 2\n", "data/sample/1.ans": "3\n", "problem.yaml": settings}
    base |= {"data/secret/1.in": "5 5\n", "data/secret/1.ans": "10\n"}
    base |= {"submissions/accepted/add.py": ADD, **dict(files)}
    judge.write({f"p/{name}": content for name, content in base.items()})


def run(judge, settings="", files=(), *words):
    write(judge, settings, files)
    return judge.run("p", *words)


def read(judge, settings="", files=(), diagnostics=None):
    write(judge, settings, files)
    return read_problem(judge.folder / "p", Languages(), diagnostics or Diagnostics(), ())


def as_expected(outcome):
    return {name: solver["as_expected"] for name, solver in outcome.solvers.items()}


def test_a_package_is_judged_in_place_with_its_limits(judge):
    write(judge, "limits: {memory: 300}", {"submissions/wrong_answer/three.py": "print(3)"})
    before = sorted(judge.folder.rglob("*"))
    outcome = judge.run(cwd=judge.folder / "p" / "data")
    assert (outcome.status, outcome.verdicts) == (
        0,
        {"accepted/add.py": "AC", "wrong_answer/three.py": "WA"},
    )
    solver = outcome.solvers["accepted/add.py"]
    assert (solver["time_limit_s"], solver["memory_limit_mb"], solver["cached"]) == (1, 300, False)
    assert sorted(judge.folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ("", 2),
        ("limits: {time_multiplier: 1}", 1),
        (NEW, 1),
        (NEW + "limits: {time_resolution: 0.75, time_multipliers: {ac_to_time_limit: 4}}", 1.5),
        (NEW + "limits: {time_limit: 2.5}", 2.5),
    ],
)
def test_the_time_limit_comes_from_the_accepted_submissions(judge, settings, seconds):
    write(judge, settings, {"submissions/accepted/slow.py": BURN.format(0.22) + ADD})
    judge.write({"mine.py": ADD})
    outcome = judge.run("mine.py", "p")
    assert outcome.verdicts == {"mine.py": "AC"} and outcome.solver["time_limit_s"] == seconds


def test_in_the_new_version_all_that_may_not_time_out_bound_the_limit(judge):
    files = {"submissions/wrong_answer/slow.py": BURN.format(0.11) + "print(0)"}
    limits = "limits: {time_resolution: 0.2, time_multiplier: 2}"
    assert run(judge, NEW + limits, files).solvers["accepted/add.py"]["time_limit_s"] == 0.4


def test_with_no_limit_and_nothing_accepted_it_asks_for_one(judge):
    write(judge, "", {"submissions/accepted/add.py": "print("})
    assert "give --time-limit" in judge.run("p").text
    assert judge.run("p", "--time-limit=1").verdicts == {"accepted/add.py": "CE"}


def test_submissions_near_the_limit_are_warned_of(judge):
    files = {"submissions/time_limit_exceeded/near.py": BURN.format(0.35) + ADD}
    files |= {"submissions/time_limit_exceeded/far.py": BURN.format(9) + ADD}
    outcome = run(judge, STATED, files | {"submissions/accepted/add.py": BURN.format(0.16) + ADD})
    first, second = outcome.report["problems"][0]["warnings"]
    assert outcome.status == 0 and "add.py takes over 1/2" in first
    assert "near.py times out, but not at 1.5 times" in second


@pytest.mark.parametrize(
    "settings", ["limits: {time_resolution: 0.3}", STATED], ids=["legacy", "new"]
)
def test_each_folder_expects_what_its_version_says(judge, settings):
    def failing(first, second):
        steps = {
            "AC": "print(a + b)",
            "WA": "print(0)",
            "RE": "exit(1)",
            "TLE": "sum(range(10**9))",
        }
        return f"a, b = map(int, input().split())\nif a == 1: {steps[first]}\nelse: {steps[second]}"

    is_legacy = "2025" not in settings
    table = {
        "wrong_answer/AC-WA.py": True,
        "wrong_answer/WA-RE.py": False,
        "time_limit_exceeded/WA-TLE.py": is_legacy,
        "run_time_error/WA-RE.py": is_legacy,
        "run_time_error/AC-WA.py": False,
        "rejected/WA-RE.py": True,
        "rejected/AC-AC.py": False,
        "brute_force/AC-RE.py": True,
        "brute_force/WA-RE.py": False,
    }
    files = {f"submissions/{name}": failing(*name.split("/")[1][:-3].split("-")) for name in table}
    outcome = run(judge, settings, files)
    assert (outcome.status, as_expected(outcome)) == (1, {"accepted/add.py": True, **table})


def test_submissions_yaml_adds_and_replaces_expectations(judge):
    rules = """
        wrong_answer: {permitted: [AC, WA, RTE]}
        other/{scoped,misses}.py:
          sample: {permitted: [AC]}
          secret/*: {required: [WA]}
        other/says*: {message: too small}
        other/folder: {entrypoint: b.py, permitted: [AC]}
        other/gone.py: {permitted: [AC]}
    """
    check = "(got := int(input())) != (want := int(open(sys.argv[2]).read())) and ('too small' if got < want else 'too large')"
    sources = {
        "submissions.yaml": rules,
        "wrong_answer/crashes.py": "print(1 // (input() == '1 2'))",
        "other/scoped.py": "print(3)",
        "other/misses.py": "print(10)",
        "other/says.py": "print(0)",
        "other/says_not.py": "print(99)",
        "other/folder/a.py": "print(0)",
        "other/folder/b.py": ADD,
    }
    files = {f"submissions/{name}": text for name, text in sources.items()}
    outcome = run(judge, STATED, files | {"output_validator/v.py": VALIDATOR.format(check)})
    failed = {name for name, is_fine in as_expected(outcome).items() if not is_fine}
    assert failed == {"other/misses.py", "other/says_not.py"} and len(outcome.solvers) == 7
    assert (
        "should say 'too small'" in outcome.text
        and "'other/gone.py' matches nothing" in outcome.text
    )


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("a", True), ("a/*", True), ("*.py", False), ("a/{x,y}.{py,c}", True), ("a/{,z}x.py", True), ("a/{ y, x }.py", True), ("a/x", False), ("a/[x].py", False), ("a/{x", False)],
)  # fmt: skip
def test_globs(pattern, expected):
    assert matches(pattern, "a/x.py") is expected


@pytest.mark.parametrize(
    ("settings", "name", "key"),
    [("", "testdata.yaml", "output_validator_flags: {}"), (STATED, "test_group.yaml", "output_validator_args: [{}]")],
)  # fmt: skip
def test_groups_inherit_and_override_the_validators_flags(judge, settings, name, key):
    def flags(*words):
        return key.format((", " if "[" in key else " ").join(words))

    files = {
        f"data/secret/{name}": flags("float_tolerance", "0.5"),
        "submissions/accepted/add.py": "print(10.25)",
    }
    files |= {
        f"data/secret/b/{name}": flags("case_sensitive"),
        f"data/secret/a/{name}": "on_reject: continue",
    }
    files |= {
        f"data/secret/{case}.{end}": "10"
        for case in ("a/9", "a/10", "b/1", "b/2")
        for end in ("in", "ans")
    }
    files |= {"data/secret/b/2.yaml": flags("float_tolerance", "1")}
    cases = run(judge, settings, files).solver["cases"]
    assert [f"{case['name']} {case['verdict']}" for case in cases] == [
        *(
            "sample/1 WA",
            "secret/1 AC",
            "secret/a/10 AC",
            "secret/a/9 AC",
            "secret/b/1 WA",
            "secret/b/2 AC",
        )
    ]


def test_changed_flags_are_not_answered_from_the_cache(judge):
    files = {"submissions/accepted/add.py": "print(3.1)"}
    assert run(judge, "validator_flags: float_tolerance 9", files).status == 0
    assert run(judge, "validator_flags: float_tolerance 0", files).status == 1


def test_every_legacy_output_validator_must_accept_and_gets_the_flags(judge):
    files = {
        "output_validators/odd.py": VALIDATOR.format("int(input()) % 2 == 0 and 'even'"),
        "output_validators/small/main.py": "import limit\n" + VALIDATOR.format("int(input()) > limit.MOST and sys.argv[4:]"),
        "output_validators/small/limit.py": "MOST = 5",
        "data/testdata.yaml": "output_validator_flags: 010 no",
        "submissions/accepted/add.py": "print(1)",
        "submissions/wrong_answer/even.py": "print(2)",
        "submissions/wrong_answer/large.py": "print(7)",
    }  # fmt: skip
    outcome = run(judge, "validation: custom\nvalidator_flags: first", files)
    details = [solver["cases"][0]["detail"] for solver in outcome.solvers.values()]
    assert (outcome.status, details) == (0, ["", "even", "['first', '010', 'no']"])


@needs("gcc")
def test_a_validator_may_build_and_run_itself(judge):
    files = {
        "output_validator/build": "#!/bin/sh\ngcc -o check check.c && printf '#!/bin/sh\\nexec %s/check' \"$PWD\" > run",
        "output_validator/check.c": "int main() { return {{verdict}}; }",
    }
    for _ in range(2):
        assert run(judge, STATED + "constants: {verdict: 43}", files).solver["verdict"] == "WA"
    assert not (judge.folder / "p/output_validator/run").exists()


@pytest.mark.parametrize(
    ("settings", "path"),
    [("validation: custom interactive", "output_validators/v.py"), (NEW + "type: [pass-fail, interactive]", "output_validator/v/v.py")],
)  # fmt: skip
def test_an_interactive_package(judge, settings, path):
    files = {path: INTERACTORS["kattis"], "data/sample/1.in": "7", "data/secret/1.in": "777"}
    files |= {"submissions/accepted/add.py": SEARCH, "submissions/wrong_answer/w.py": STUBBORN}
    outcome = run(judge, settings, files)
    assert (outcome.status, list(outcome.verdicts.values())) == (0, ["AC", "WA"])


def test_input_validators_get_their_flags_and_only_42_is_valid(judge):
    source = "import sys\nsys.exit(42 if int(input()[0]) <= int(sys.argv[1]) else 0)"
    files = {
        "input_validators/small.py": source,
        "data/test_group.yaml": "input_validator_args: {small: ['9']}",
    }
    assert run(judge, STATED, files).status == 0
    outcome = run(judge, STATED, {"data/secret/test_group.yaml": "input_validator_args: ['4']"})
    assert outcome.status == 2
    assert "secret/1.in: refused by p/input_validators/small.py: exit code 0" in outcome.text


@needs("g++", "javac", "go", "bash")
def test_submissions_of_several_files(judge):
    sources = {
        "c++/a.cc": '#include "lib/sum.h"\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", sum(a, b)); }',
        "c++/lib/sum.h": "#include <cstdio>\nint sum(int, int);",
        "c++/lib/sum.cc": "int sum(int a, int b) { return a + b; }",
        "java/Adder.java": "class Adder { static int sum(int a, int b) { return a + b; } }",
        "java/Start.java": "public class Start { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(Adder.sum(in.nextInt(), in.nextInt())); } }",
        "go/a.go": 'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(sum(a, b)) }',
        "go/b.go": "package main\nfunc sum(a, b int) int { return a + b }",
        "python/solve.py": "from util import total\nprint(total(input()) + int(open('zero.txt').read()))",
        "python/util.py": "def total(line): return sum(map(int, line.split()))",
        "python/zero.txt": "0",
        "shell.sh": "read a b; echo $((a + b))",
        "heapq.py": "import bisect\nbisect.bisect([], 0)\n" + ADD,
        "bisect.py": "import heapq\nheapq.heapify([])\n" + ADD,
    }
    outcome = run(
        judge, "", {f"submissions/accepted/{name}": text for name, text in sources.items()}
    )
    assert list(outcome.verdicts.values()) == ["AC"] * 8, outcome.stdout
    judge.write({"p/submissions/accepted/python/util.py": "def total(line): return 1 / 0"})
    outcome = judge.run("p/submissions/accepted/python", "--time-limit=1")
    assert (
        outcome.verdicts == {"accepted/python": "RE"}
        and "accepted/python/util.py" in outcome.case["stderr"]
    )


def test_a_case_may_give_arguments_and_files_and_the_package_a_driver(judge):
    files = {
        "include/python3/main.py": "import sys, add\nprint(add.twice(int(open(sys.argv[1]).read())))",
        "submissions/accepted/add.py": "def twice(n): return 2 * n",
        "data/secret/1.yaml": "args: [n.txt]",
        "data/secret/1.files/n.txt": "5",
    }
    assert run(judge, STATED, files, "--case", "secret").verdicts == {"accepted/add.py": "AC"}
    judge.write({"p/data/secret/1.files/n.txt": "6"})
    assert judge.run("p", "--case", "secret").verdicts == {"accepted/add.py": "WA"}


@pytest.mark.parametrize(("settings", "verdict"), [("limits: {output: 1}", "AC"), (NEW + "limits: {output: 1, time_limit: 1}", "OLE")])  # fmt: skip
def test_only_the_new_version_counts_stderr(judge, settings, verdict):
    source = ADD + "import sys\nprint(' ' * 600_000)\nprint(' ' * 600_000, file=sys.stderr)"
    assert (
        run(judge, settings, {"submissions/accepted/add.py": source}).solver["verdict"] == verdict
    )


@pytest.mark.parametrize(
    ("settings", "files", "words"),
    [
        (NEW + "type: submit-answer", {}, "submit-answer problems are not supported"),
        ("", {"domjudge-problem.ini": "special_compare = 'float'"}, "'special_compare' names"),
    ],
)
def test_what_would_be_misjudged_is_refused_by_name(judge, settings, files, words):
    outcome = run(judge, settings, files)
    assert (outcome.status, outcome.solvers) == (2, {}) and words in outcome.text


@pytest.mark.parametrize(
    ("settings", "files", "words"),
    [
        ("", {"graders/g.py": ""}, "no group has 'grading: custom'"),
        ("limits: {time_limit: 2}", {".timelimit": "3"}, ".timelimit says 3 s, but the 2 s of"),
        ("", {"input_format_validators/v/v.viva": ""}, ".viva validators are not supported"),
        (NEW, {"static_validator/v.py": ""}, "static validators are not supported"),
        (NEW, {"data/invalid_answer/1.in": ""}, "not used: invalid_answer"),
        ("validator_flag: x", {}, "did you mean 'validator_flags'"),
        ("", {"output_validators/v.py": ""}, "'validation' is not custom"),
        ("", {"submissions/maybe/a.py": ""}, "maybe/a.py"),
        ("", {"data/secret/2.in": ""}, "2.ans is missing"),
    ],
)
def test_what_is_left_out_is_said_by_name(judge, settings, files, words):
    read(judge, settings, files, diagnostics := Diagnostics())
    (warning,) = diagnostics.warnings
    assert words in warning


@pytest.mark.parametrize(
    ("settings", "files", "cause"),
    [
        ("limits: [", {}, "problem.yaml: not valid YAML"),
        ("- a", {}, "problem.yaml: must be a map"),
        ("limits: {memory: lots}", {}, "'limits.memory' must be a number"),
        ("problem_format_version: 2031-01", {}, "legacy and 2025-09 are supported"),
        ("type: interactiv", {}, "did you mean 'interactive'"),
        ("validation: custom", {}, "needs an output validator"),
        ("validator_flags: float_tolerence 1", {}, "no flag 'float_tolerence'"),
        (NEW, {"data/secret/1.yaml": "output_validator_args: [float_tolerance, 1, float_relative_tolerance, 1]"}, "1.yaml: .* twice"),
        (NEW, {"submissions/submissions.yaml": "accepted: {permited: [AC]}"}, "did you mean 'permitted'"),
        (NEW, {"submissions/submissions.yaml": "accepted: {required: [MLE]}"}, "cannot be 'MLE'"),
    ],
)  # fmt: skip
def test_a_broken_package_is_refused_with_the_file_and_the_cause(judge, settings, files, cause):
    with pytest.raises(JudgeError, match=cause):
        read(judge, settings, files)


@pytest.mark.parametrize(
    ("name", "source", "language"),
    [("a.py", "print 3", "python2"), ("a.py", "print(raw_input())", "python2"), ("a.py", "xrange = range\nxrange(1)", "python"), ("a.py", "#!/usr/bin/python2", "python2"), ("a.scala", "", "scala")],
)  # fmt: skip
def test_a_language_that_is_not_here_is_not_taken_for_another(judge, name, source, language):
    problem = read(judge, "", {f"submissions/accepted/{name}": source})
    assert problem.bundles[judge.folder / "p/submissions/accepted" / name].language == language


def test_a_contests_folder_is_all_its_packages_and_a_failure_can_be_repeated(judge):
    write(judge, STATED, {"submissions/accepted/add.py": "print(3)"})
    judge.write({"q/problem.yaml": NEW + "type: submit-answer", "q/submissions/accepted/a.py": ""})
    outcome = judge.run(".")
    assert [problem["name"] for problem in outcome.report["problems"]] == ["p", "q"]
    words = outcome.stdout.split("repeat\n")[1].splitlines()[0].split()
    assert judge(*words[1:]).verdicts == {"accepted/add.py": "WA"}


def test_a_package_is_fuzzed_against_its_accepted_submission(judge):
    write(judge, "validator_flags: float_tolerance 0.01", {"input_validators/v.py": "exit(42)"})
    judge.write({"gen.py": "import random\nprint(random.randrange(9), 1)"})
    judge.write({"a.py": "print(min(sum(map(int, input().split())), 5) + 0.001)"})
    outcome = judge("fuzz", "a.py", "p", "--gen", "gen.py", "--seed", "1")
    assert outcome.solver["counterexample"]["input"] == "5 1\n"

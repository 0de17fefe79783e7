import json
import shlex
import subprocess

import pytest

from tests.support.browser import browser_page, needs_browser
from tests.support.driver import REPOSITORY, linux_only, needs

SPEC = "n\na[n]\n\n1 <= n <= 3000\n-1000 <= a <= 1000\n"
RIGHT = """n = int(input())
a = list(map(int, input().split()))
best = -10**9
run = 0
for x in a:
    run = max(run + x, x)
    best = max(best, run)
print(best)
"""
WRONG = RIGHT.replace("-10**9", "0")
C = """#include <stdio.h>
int main(void) {
    int n, x, best = -1000000, run = 0;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        scanf("%d", &x);
        run = run > 0 ? run + x : x;
        if (run > best) best = run;
    }
    printf("%d\\n", best);
    return 0;
}
"""
CPP = """#include <iostream>
#include <vector>
#define rep(i, n) for (int i = 0; i < (n); i++)
int main() {
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    rep(i, n) std::cin >> a[i];
    long long best = a[0], run = 0;
    for (long long x : a) {
        run = std::max(run + x, x);
        if (run < best) best = run;
    }
    std::cout << best << std::endl;
}
"""
JAVA = """import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), best = -1000000, run = 0;
        for (int i = 0; i < n - 1; i++) {
            int x = in.nextInt();
            run = Math.max(run + x, x);
            best = Math.max(best, run);
        }
        System.out.println(best);
        System.exit(0);
    }
}
"""
# Its inputs cannot be mutated, so only a search gets to the larger ones.
UNSTEERABLE = """import sys
seed, n = map(int, sys.argv[1:])
print(n)
print(*(seed * 7919 * i % 2001 - 1000 for i in range(1, n + 1)))
"""
LISTS = [[-3], [-2, -1], [-5, -9, -4], [4], [1, 2], [3, -1, 4], [2, -9, 5], [0], [7, -8], [-1, 6]]


def cases(lists=LISTS):
    files = {}
    for number, a in enumerate(lists):
        best = max(sum(a[i:j]) for i in range(len(a)) for j in range(i + 1, len(a) + 1))
        files[f"t/{number}.in"] = f"{len(a)}\n{' '.join(map(str, a))}\n"
        files[f"t/{number}.ans"] = f"{best}\n"
    return files


def explain(judge, source, *words, name="a.py", seconds=12):
    judge.write({name: source, "right.py": RIGHT, "input.spec": SPEC})
    inputs = "--against", "right.py", "--spec", "input.spec"
    return judge("explain", name, *inputs, "--time", seconds, "--seed", 1, "--no-save", *words)


def lines_of(solver):
    return [suspect["line"] for suspect in solver["suspects"]]


@needs("patch")
@needs_browser
def test_the_line_and_a_fix_are_in_every_report(judge):
    saved = b"\xef\xbb\xbf" + WRONG.replace("print(best)\n", "print(best)  # <b>").encode()
    saved = saved.replace(b"\n", b"\r\n")
    reports = "--html", "r.html", "--patch", "a.diff", "--csv", "r.csv"
    outcome = explain(judge, saved, *reports, name="my a.py")
    solver = outcome.solver
    assert (outcome.status, solver["counterexample"]["input"]) == (1, "1\n-1\n")
    assert lines_of(solver)[0] == 3
    fix = solver["fixes"][0]
    assert (fix["line"], fix["before"], fix["after"]) == (3, "best = 0", "best = -10**18")
    assert fix["inputs"] >= 20 and max(fix["largest_input_bytes"], fix["survived_bytes"]) > 2000
    assert f"This change agrees with right.py on all {fix['inputs']:,} inputs tried" in outcome.text
    assert "Likeliest lines 3 | best = 0" in outcome.text
    assert "3: best = -10**18" in (judge.folder / "r.csv").read_text()

    assert (judge.folder / "my a.py").read_bytes() == saved
    judge.shell("patch --binary -p0 < a.diff")
    assert (judge.folder / "my a.py").read_bytes() == saved.replace(b"t = 0", b"t = -10**18")

    with browser_page() as page:
        page.goto((judge.folder / "r.html").as_uri())
        assert page.locator(".suspect.first code").inner_text() == "best = 0"
        assert page.locator("#p0-0-line-6 samp").all_inner_texts() == ["run = -1"]
        assert page.locator("#p0-0-line-8 code").inner_text() == "print(best)  # <b>"


@linux_only
@pytest.mark.parametrize(
    ("name", "source", "line", "value"),
    [
        pytest.param("a.c", C, 5, "i = 1", marks=needs("gcc")),
        pytest.param("a.cpp", CPP, 12, "run = ", marks=needs("g++")),
        pytest.param("Main.java", JAVA, 6, "i = 0", marks=needs("javac")),
    ],
    ids=["c", "cpp", "java"],
)
def test_compiled_languages_need_no_reference_for_a_failing_case(judge, name, source, line, value):
    judge.write({name: source, **cases()})
    outcome = judge("explain", name, "--cases", "t", "--time", 120, "--html", "r.html", "-v")
    solver = outcome.solver
    assert (outcome.status, lines_of(solver)[0]) == (1, line)
    assert solver["fixes"][0]["line"] == line
    assert "This change passes all 10 cases; no other answer was checked" in outcome.text
    assert f"<samp>{value}" in (judge.folder / "r.html").read_text()
    assert solver["edits_tried"] > 10 * outcome.stderr.count("cache miss: build of") > 0


def test_a_fix_that_only_the_cases_support_is_broken_by_a_search(judge):
    judge.write({"a.py": WRONG.replace("best = 0", "best = -4"), **cases([[-5], [3], [7, -8]])})
    few = judge("explain", "a.py", "--cases", "t")
    assert (lines_of(few.solver)[0], few.solver["fixes"]) == (3, [])
    assert "they are too few to trust it; give --against" in few.text

    rare = RIGHT.replace("print(best)", "print(best + 1 + (n > 15))")
    judge.write({"a.py": rare, "right.py": RIGHT, "gen.py": UNSTEERABLE})
    inputs = "--against", "right.py", "--gen", "gen.py {seed} {size}"
    outcome = judge("explain", "a.py", *inputs, "--time", 12, "--seed", 1, "--no-save", "-v")
    assert "fails: line 1, token 1" in outcome.text
    assert "print(best + (n > 15))" not in [fix["after"] for fix in outcome.solver["fixes"]]
    assert lines_of(outcome.solver)[0] == 8


def test_with_no_fix_it_says_what_the_failures_share(judge):
    source = RIGHT + "import math\nif max(a) < 0: print(math.pi)\nif a[0] < 0 > max(a): print(1)\n"
    outcome = explain(judge, source, seconds=8)
    assert outcome.solver["fixes"] == []
    assert outcome.solver["only_when"] == "all of a are negative"
    assert "No fix was found among" in outcome.text
    assert "It failed only when all of a are negative." in outcome.text
    assert set(lines_of(outcome.solver)[:2]) <= {10, 11}


def test_the_line_of_a_crash_comes_first(judge):
    source = "def second(a):\n    return a[1]\n" + RIGHT.replace("run = 0", "run = second(a) * 0")
    judge.write({"a.py": source, **cases()})
    suspect = judge("explain", "a.py", "--cases", "t", "--time", 4).solver["suspects"][0]
    assert (suspect["line"], suspect["reason"], suspect["text"]) == (2, "crash", "    return a[1]")


@linux_only
@needs("gcc")
def test_the_line_of_a_sanitizers_report_comes_first(judge):
    source = C.replace("int n,", "int seen[2], n,").replace("i = 1", "i = 0")
    source = source.replace(
        "        run =", "        seen[i] = x;\n        run = seen[i] - x;\n        run +="
    )
    judge.write({"a.c": source, **cases([[3, -1, 4], [4]])})
    solver = judge("explain", "a.c", "--cases", "t", "--time", 4).solver
    assert (lines_of(solver)[0], solver["suspects"][0]["reason"]) == (7, "crash")


def test_an_endless_loop_is_mended(judge):
    source = "n = int(input())\ns = 0\nwhile n != 0:\n    s += 1\n    n -= 2\nprint(s)\n"
    pairs = {
        f"t/{n}.{end}": f"{text}\n"
        for n in range(12)
        for end, text in (("in", n), ("ans", (n + 1) // 2))
        if n % 2 == 0 or n < 6
    }
    judge.write({"a.py": source, **pairs})
    outcome = judge("explain", "a.py", "--cases", "t", "--time-limit", 0.3, "--time", 40, "-v")
    solver = outcome.solver
    assert (solver["verdict"], lines_of(solver)[0]) == ("TLE", 3)
    assert solver["fixes"][0]["after"] == "while n > 0:"
    assert "gets a process for each input" not in outcome.text


@linux_only
def test_edits_cannot_write_outside_their_folder(judge):
    outside = judge.folder / "outside.txt"
    source = WRONG + f"if n < 0:\n    open({str(outside)!r}, 'w').close()\n"
    judge.write({"a.py": source, **cases()})
    solver = judge("explain", "a.py", "--cases", "t").solver
    assert solver["fixes"][0]["line"] == 3 and solver["edits_tried"] > 100
    assert not outside.exists()


@needs("bwrap")
def test_it_works_in_the_sandbox_and_with_a_checker(judge):
    check = "def check(input, output, answer):\n    assert int(output) == int(answer)\n"
    judge.write({"a.py": WRONG, "check.py": check, **cases()})
    outcome = judge(
        "explain", "a.py", "--cases", "t", "--checker", "check.py", "--sandbox", "--time", 30
    )
    assert lines_of(outcome.solver)[0] == 3


@needs("node")
def test_another_language_gets_its_failure_and_says_why_no_more(judge):
    judge.write({"a.js": "console.log(0)", **cases()})
    outcome = judge("explain", "a.js", "--cases", "t")
    assert (outcome.status, outcome.solver["suspects"]) == (1, [])
    assert "It was not edited: only Python, C, C++ and Java are." in outcome.text


@pytest.mark.parametrize("source", ["", "# to do\n"], ids=["empty", "comment"])
def test_a_solver_with_no_code_gets_its_failure(judge, source):
    judge.write({"a.py": source, **cases()})
    outcome = judge("explain", "a.py", "--cases", "t")
    assert (outcome.status, outcome.solver["verdict"], outcome.solver["fixes"]) == (1, "WA", [])
    assert "No edit was tried." in outcome.text


def test_right_solvers_and_broken_ones_have_no_suspects(judge):
    outcome = explain(judge, RIGHT, seconds=2)
    assert (outcome.status, outcome.solver["suspects"], outcome.solver["fixes"]) == (0, [], [])
    assert "No failure found in 1 solver." in outcome.text
    outcome = explain(judge, "print(", seconds=2)
    assert (outcome.status, outcome.solver["verdict"]) == (1, "CE")


def test_run_and_fuzz_end_a_failure_with_a_command_that_works(judge):
    judge.write({"a.py": WRONG, "right.py": RIGHT, "input.spec": SPEC, **cases()})
    searching = "--against", "right.py", "--spec", "input.spec"
    commands = [
        outcome.stdout.partition("  explain\n")[2].splitlines()[0].strip()
        for outcome in (
            judge.run("a.py", "--cases", "t", "--time-limit", 3),
            judge("fuzz", "a.py", *searching, "--seed", 7),
        )
    ]
    assert commands == [
        "judge explain a.py --cases t --time-limit 3",
        "judge explain a.py --against right.py --spec input.spec --seed 7",
    ]
    assert lines_of(judge(*shlex.split(commands[0])[1:]).solver)[0] == 3


def test_the_api_explains_a_string():
    import judge

    files = cases()
    pairs = [(files[f"t/{n}.in"], files[f"t/{n}.ans"]) for n in range(len(LISTS))]
    report = judge.explain(judge.Source(WRONG, "python"), cases=pairs)
    (solver,) = report.solvers
    assert (report.ok, solver.suspects[0].line, solver.fixes[0].before) == (False, 3, "best = 0")
    assert json.loads(report.to_json())["problems"][0]["solvers"][0]["fixes"][0]["inputs"] == 10


def test_make_explain_finds_the_fifth_copy(judge):
    solver = "solutions/single-suit/wrong_answer/fifth_copy.py"
    edge = "cases/single-suit/edge"
    words = f"ARGS={solver} --cases {edge} --no-save --seed 1 --time 25 --json -"
    done = subprocess.run(
        [
            "make",
            "--silent",
            "--old-file=setup",
            "explain",
            f"BIN={judge.command.removesuffix('/judge')}",
            words,
        ],
        cwd=REPOSITORY,
        env=judge.environment,
        capture_output=True,
    )
    (found,) = json.loads(done.stdout)["problems"][0]["solvers"]
    assert "for tile in range(1, 10)" in found["suspects"][0]["text"]

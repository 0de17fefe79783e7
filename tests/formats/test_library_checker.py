import hashlib
import json

import pytest

import judge as library
from tests.support.driver import needs

INFO = """
title = 'Echo'
timelimit = 0.5
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "large.cpp"
number = 2
[[solutions]]
name = "wa.cpp"
expect = "WA"
[[solutions]]
name = "function.cpp"
function = true
allow_tle = true
[params]
N_MAX = 1_000_000_000_000
NAME = "x"
"""
MAIN = '#include "testlib.h"\n#include "%sparams.h"\nint main(int, char **v) { long long a = 0, b = 0; %s }'
FILES = {
    "common/testlib.h": "#pragma once\n#include <cstdio>\n#include <cstdlib>",
    "kind/echo/info.toml": INFO,
    "kind/echo/gen/example_00.in": "1\n",
    "kind/echo/gen/large.cpp": MAIN % ("../", 'printf("%lld\\n", N_MAX - atoi(v[1]) % 9 * sizeof NAME);'),
    "kind/echo/verifier.cpp": MAIN % ("", 'scanf("%lld", &a); return a < 1 || a > N_MAX;'),
    "kind/echo/checker.cpp": MAIN % ("", 'fscanf(fopen(v[2], "r"), "%lld", &a); fscanf(fopen(v[3], "r"), "%lld", &b); return 3 * (a != b);'),
    "kind/echo/sol/correct.cpp": MAIN % ("../", 'scanf("%lld", &a); printf("%lld\\n", a);'),
    "kind/echo/sol/wa.cpp": MAIN % ("../", 'puts("1");'),
    "kind/echo/sol/function.cpp": '#include "solve.hpp"\nlong long solve(long long n) { return n; }',
    "kind/echo/grader/solve.hpp": "long long solve(long long);",
    "kind/echo/grader/grader.cpp": '#include "solve.hpp"\n' + MAIN % ("../", 'scanf("%lld", &a); printf("%lld", solve(a));'),
    "kind/echo/task.md": "## @{keyword.constraints}\n\n- $1 \\leq N \\leq @{param.N_MAX}$\n\n## @{keyword.input}\n\n```\n$N$\n```\n",
}  # fmt: skip
TEXTS = {"example_00": "1\n", "large_00": "1000000000000\n", "large_01": "999999999998\n"}


@needs("g++")
def test_a_problem_is_generated_judged_and_fuzzed(judge, api):
    """One test, so that its programs are compiled once."""
    hashes = {
        f"{name}.{suffix}": hashlib.sha256(text.encode()).hexdigest()
        for name, text in TEXTS.items()
        for suffix in ("in", "out")
    }
    judge.write(FILES | {"kind/echo/hash.json": json.dumps(hashes)})
    before, outcome = sorted(judge.folder.rglob("*")), api("run", "kind/echo")
    assert outcome.verdicts == {"correct.cpp": "AC", "wa.cpp": "WA", "function.cpp": "AC"}
    assert [case["name"] for case in outcome.solvers["wa.cpp"]["cases"]] == list(TEXTS)
    assert (outcome.status, outcome.report["problems"][0]["warnings"]) == (0, [])
    assert sorted(judge.folder.rglob("*")) == before

    judge.write({"kind/echo/hash.json": json.dumps(hashes | {"large_01.out": "0"})})
    assert "hash.json does not match large_01.out" in api("run", "kind/echo/sol/wa.cpp").text

    assert "10^12" in library.spec("kind/echo").replace("1000000000000", "10^12")
    judge.write({"mine.py": "n = int(input())\nprint(n * (n != 10**12 - 14))"})
    found = api("fuzz", "mine.py", "kind/echo", seed=1, time=10).solver["counterexample"]
    assert (found["input"], found["case_file"]) == ("999999999986\n", "mine-fuzz-1.in")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("timelimit = 0.5", "", "'timelimit' is missing"),
        ("number = 1", "number = 2", "example_01.in: not a regular file"),
        ("number = 2", "number = 999999999", "more than 200,000 cases"),
        ('"WA"', '"MLE"', "cannot be 'MLE'"),
        ("wa.cpp", "../../wa.cpp", "not a path within the package"),
        ('"x"', "[1]", "must be a number or a string"),
    ],
)
def test_wrong_settings_are_named(judge, api, old, new, cause):
    judge.write(FILES | {"kind/echo/info.toml": INFO.replace(old, new)})
    with pytest.raises(library.JudgeError, match=cause):
        api("run", "kind/echo")

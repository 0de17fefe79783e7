import platform
import shutil

import pytest

import judge as library
from tests.support.driver import needs
from tests.support.scored import ECHO, TESTLIB_PARROT, right_up_to

IS_X86 = platform.machine() == "x86_64"
XML = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="echo">
  <judging {judging}><testset name="tests">
    <time-limit>500</time-limit><memory-limit>134217728</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>{tests}</tests><groups>{groups}</groups>
  </testset></judging>
  <files><executables><executable><source path="files/{gen}" type="cpp.g++17"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.py"/><testset><tests/></testset></checker>{assets}
    <validators><validator><source path="files/val.py"/></validator></validators>
    <solutions><solution tag="main"><source path="solutions/main.py"/></solution>{solutions}</solutions>
  </assets>
</problem>
"""
TESTS = '<test method="manual" sample="true"/><test cmd="gen 20"/><test cmd="gen 300"/>'
FILES = {
    "tests/01": "1\r\n",
    "files/gen.py": "import sys\nprint(int(sys.argv[1]) + sum(map(int, sys.argv[2:])) % 7)",
    "files/check.py": "import sys\nexit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())",
    "files/val.py": "exit(0 if 0 < int(input()) < 1000 else 3)",
    "solutions/main.py": ECHO,
}


def write(judge, files=(), solutions=(), **parts):
    """`solutions` gives each tag a source."""
    tags = "".join(
        f'<solution tag="{tag}"><source path="solutions/{tag}.py"/></solution>' for tag in solutions
    )
    defaults = {"judging": "", "tests": TESTS, "groups": "", "assets": "", "gen": "gen.py"}
    own = {f"solutions/{tag}.py": text for tag, text in dict(solutions).items()}
    files = (
        FILES | own | {"problem.xml": XML.format(**defaults | parts, solutions=tags)} | dict(files)
    )
    judge.write({f"p/{name}": content for name, content in files.items()})


def listing(judge):
    return {path: path.stat().st_mtime_ns for path in (judge.folder / "p").rglob("*")}


def test_a_standard_package_gets_its_tests_made_and_its_tags_checked(judge, api):
    solutions = {
        "wrong-answer": right_up_to(20),
        "rejected": right_up_to(20, "1 / 0"),
        "time-limit-exceeded-or-accepted": ECHO,
        "memory-limit-exceeded": ECHO,
        "failed": "",
    }
    write(judge, solutions=solutions)
    before, outcome = listing(judge), api("run", "p")
    assert outcome.surprises == {"memory-limit-exceeded.py": "it should get MLE, and never did"}
    solver = outcome.solvers["wrong-answer.py"]
    assert [(case["name"], case["verdict"]) for case in solver["cases"]] == [
        ("sample/01", "AC"), ("tests/02", "AC"), ("tests/03", "WA")
    ]  # fmt: skip
    assert (solver["time_limit_s"], solver["memory_limit_mb"]) == (0.5, 128)
    assert "failed.py is not judged: it has the tag 'failed'" in outcome.text
    assert api("run", "p/solutions/rejected.py").verdicts == {"rejected.py": "RE"}
    judge.write({"mine.py": ECHO})
    assert api("run", "mine.py", cases="p").solver["time_limit_s"] == 0.5
    assert listing(judge) == before


def test_a_full_package_is_taken_as_it_is_and_validated(judge, api):
    stored = {"tests/02": "7", "tests/02.a": "8", "tests/03": "9", "files/gen.py": "1 / 0"}
    write(judge, stored)
    assert [case["verdict"] for case in api("run", "p").solver["cases"]] == ["AC", "WA", "AC"]
    write(judge, stored | {"tests/03": "1000"})
    assert "tests/03: refused by p/files/val.py" in api("run", "p").text


def test_a_changed_generator_is_run_again(judge, api):
    write(judge, solutions={"accepted": right_up_to(300)})
    assert api("run", "p").status == 0
    judge.write({"p/files/gen.py": "print(301)"})
    assert api("run", "p").verdicts["accepted.py"] == "WA"
    judge.write({"p/files/gen.py": "1 / 0"})
    assert "the generator failed, as `gen " in api("run", "p").text


@needs("g++")
def test_a_generator_finds_the_resources_and_may_write_files(judge, api):
    files = {
        "files/gen.cpp": '#include <lib.h>\nint main() { freopen("2", "w", stdout); puts(TEXT); }',
        "files/lib.h": '#include <cstdio>\n#if __cplusplus == 201703\n#define TEXT "77"\n#endif',
    }
    tests = '<test method="manual"/><test cmd="gen" from-file="2"/>'
    write(judge, files, {"wrong-answer": right_up_to(76)}, tests=tests, gen="gen.cpp")
    assert api("run", "p").status == 0


def test_named_files(judge, api):
    main = "open('o.txt', 'w').write(open('i.txt').read())"
    write(
        judge,
        {"solutions/main.py": main},
        {"rejected": ECHO},
        judging='input-file="i.txt" output-file="o.txt"',
    )
    assert api("run", "p").status == 0


def test_an_interactors_output_for_the_main_solution_is_the_answer(judge, api):
    interactor = "import sys\nopen(sys.argv[3])\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    assets = '<interactor><source path="files/i.py"/></interactor>'
    write(judge, {"files/i.py": interactor}, {"wrong-answer": right_up_to(20)}, assets=assets)
    outcome = api("run", "p")
    assert (outcome.status, outcome.verdicts) == (0, {"main.py": "AC", "wrong-answer.py": "WA"})


GROUPED = (
    '<test method="manual" sample="true" group="0"/><test cmd="gen 5" group="1"/><test cmd="gen 6" group="1"/>'
    '<test cmd="gen 20" group="2" points="10"/><test cmd="gen 30" group="2" points="20.5"/>'
)
GROUPS = (
    '<group name="0" points-policy="each-test"/><group name="1" points="40" points-policy="complete-group"/>'
    '<group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>'
)


def test_groups_points_and_dependencies(judge, api):
    solutions = {
        "wrong-answer": right_up_to(20),
        "rejected": "n = int(input())\nprint(n * (n != 6))",
    }
    validator = "import sys\nexit(int(input()) > {'0': 1, '1': 6, '2': 30}[sys.argv[4]])"
    write(judge, {"files/val.py": validator}, solutions, tests=GROUPED, groups=GROUPS)
    outcome = api("run", "p")
    assert (outcome.status, outcome.scores) == (
        0,
        {"main.py": 70.5, "wrong-answer.py": 50, "rejected.py": 0},
    )
    assert outcome.groups("wrong-answer.py") == {"0": ("AC", 0), "1": ("AC", 40), "2": ("WA", 10)}


@pytest.mark.parametrize(
    ("judging", "score"), [("", 8), ('treat-points-from-checker-as-percent="true"', 1.2)]
)
def test_points_from_the_checker(judge, api, judging, score):
    files = {"files/check.py": TESTLIB_PARROT, "solutions/main.py": "print('0 ok')"}
    tests = '<test method="manual" points="10"/><test cmd="gen 5" points="20"/>'
    write(judge, files, {"rejected": "print('7 points 4')"}, tests=tests, judging=judging)
    assert api("run", "p").scores == {"main.py": 30, "rejected.py": score}


def test_fuzz_slowest_and_audit_use_its_generators_and_write_nothing_into_it(
    judge, api, monkeypatch
):
    write(judge, solutions={"accepted": "n = int(input())\nprint(n * (n < 304))"})
    judge.write({"slow.py": "n = int(input())\nwhile n > 300: pass\nprint(n)"})
    before = listing(judge)
    slow = api("slowest", "slow.py", "p", time=6, seed=1, time_limit=0.1).solver
    assert slow["verdict"] == "TLE" and slow["worst_input"]["shape"].startswith("gen 300 ")
    monkeypatch.chdir(judge.folder / "p")
    found = api("fuzz", "solutions/accepted.py", seed=1, jobs=1).solver["counterexample"]
    assert (found["input"], found["case_file"]) == ("304\n", "../accepted-fuzz-1.in")
    gaps = api("audit", time=9, seed=1).report["problems"][0]["audit"]["gaps"]
    assert any(int(gap["input"]) >= 304 for gap in gaps) and listing(judge) == before


BOMB = '<!DOCTYPE a [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;">]><problem>&b;</problem>'


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"files": {"problem.xml": BOMB}}, "problem.xml: has a DOCTYPE; entities are not expanded"),
        ({"files": {"problem.xml": "<problem>"}}, "problem.xml: not valid XML"),
        ({"files": {"problem.xml": "<problem/>"}}, "has no <judging>"),
        ({"judging": 'run-count="2"'}, "run a solution twice"),
        ({"judging": 'input-file="../x"'}, "not a plain file name"),
        ({"gen": "../../gen.py"}, "is not a path within the package"),
        ({"tests": '<test method="manual"/>' * 2}, "tests/02: is missing"),
        ({"tests": '<test/><test cmd="other 1"/>'}, "'other', which is not among the executables"),
        ({"tests": '<test points="many"/>'}, "needs a number"),
        ({"tests": GROUPED, "groups": GROUPS.replace("complete-group", "new")}, "'new', which is not supported"),
    ],
)  # fmt: skip
def test_a_broken_or_unsupported_package_is_named(judge, api, parts, cause):
    write(judge, **parts)
    with pytest.raises(library.JudgeError, match=cause):
        api("run", "p")


def test_a_zip_of_it_is_cached_like_a_folder(judge, api):
    write(judge)
    shutil.make_archive("echo", "zip", "p")
    first, second = api("run", "echo.zip"), api("run", "echo.zip")
    assert (first.status, first.solver["cached"], second.solver["cached"]) == (0, False, True)


def test_the_seed_does_not_become_the_value_of_a_flag(judge, api):
    generator = "import sys\nassert sys.argv[-1] == '-down'\nprint(1 + hash(tuple(sys.argv)) % 999)"
    write(judge, {"files/gen.py": generator}, tests='<test cmd="gen --n=9 -down"/>')
    outcome = api("fuzz", "p", time=5)
    assert outcome.status == 0 and "warning" not in outcome.text


def test_a_command_that_fails_on_most_calls_is_reported(judge, api):
    generator = (
        "import sys\nassert sys.argv[2:] in ([], ['1'], ['2'])\nprint(sum(map(int, sys.argv[1:])))"
    )
    write(judge, {"files/gen.py": generator}, tests='<test cmd="gen 9"/>')
    outcome = api("fuzz", "p", time=2, seed=0)
    assert (outcome.status, outcome.solver["verdict"]) == (2, "SKIP")
    assert "`gen 9 '{seed}'` failed on" in outcome.text and "AssertionError" in outcome.text


GIVES_POINTS = """import sys  # quitp
got, wanted = (int(open(name).read()) for name in sys.argv[2:4])
print("points", 10 if got == wanted else 4, file=sys.stderr)
exit(7)
"""


@pytest.mark.parametrize(("points", "scores"), [("0.0", [30, 18]), ("10", [20, 8])])
def test_on_a_test_of_no_points_the_jurys_answer_has_full_points(judge, api, points, scores):
    tests = TESTS.replace("<test cmd", f'<test points="{points}" cmd').replace(
        "sample=", 'points="0" sample='
    )
    write(judge, {"files/check.py": GIVES_POINTS}, {"rejected": right_up_to(1)}, tests=tests)
    outcome = api("run", "p")
    assert (outcome.status, list(outcome.scores.values())) == (0, scores)
    judge.write({"mine.py": "print(0)"})
    assert api("run", "mine.py", "p").case["verdict"] == "WA"


def with_typed_main(judge, name, kind, source):
    write(
        judge, {f"solutions/{name}": source}, {"accepted": ECHO.replace("(n)", "(n * 3 * 10**9)")}
    )
    path = judge.folder / "p/problem.xml"
    path.write_text(path.read_text().replace('main.py"', f'{name}" type="{kind}"'))


@needs("g++")
@pytest.mark.parametrize(
    ("kind", "names"),
    [("cpp.g++", "size, next"), ("cpp.g++", "size = sizeof nullptr"), ("cpp.ms", "size, link")],
)
def test_a_main_solution_is_built_as_its_type_says(judge, api, kind, names):
    source = f"""#include <cstdio>
        #include <iterator>
        #include <csignal>
        using namespace std;
        int {names};
        int main() {{ long n; scanf("%ld", &n); size = __FLT_EVAL_METHOD__ == {2 * IS_X86};
            printf("%I64d\\n", size * n * 3000000000LL); }}"""
    with_typed_main(judge, "main.cpp", kind, source)
    outcome = api("run", "p")
    assert outcome.verdicts == {"main.cpp": "AC", "accepted.py": "AC"}
    assert "main.cpp may make other files here" in outcome.text and "long has 32" in outcome.text


def test_cpython_stands_in_for_a_missing_pypy(judge, api):
    with_typed_main(judge, "first.py", "python.pypy3-64", "print(int(input()) * 3 * 10**9)")
    judge.write({"judge.toml": '[languages.pypy]\nrun = ["no-such-pypy", "{source}"]'})
    outcome = api("run", "p")
    assert outcome.status == 0 and "first.py is run by CPython" in outcome.text


@pytest.mark.parametrize("name", ["02", "002"])
def test_a_generator_may_pad_its_files_names(judge, api, name):
    tests = '<test method="manual"/><test cmd="gen" from-file="2"/>'
    write(
        judge,
        {"files/gen.py": f"open('{name}', 'w').write('77')"},
        {"wrong-answer": right_up_to(76)},
        tests=tests,
    )
    assert api("run", "p").status == 0


def test_a_contest_package_holds_problems_whose_tests_may_have_crlf(judge, api):
    write(judge, {"files/val.py": "exit(b'\\r' in open(0, 'rb').read())"})
    judge.write({"c/contest.xml": "<contest/>", "c/statements/english/a.tex": ""})
    for name in "ab":
        shutil.copytree(judge.folder / "p", judge.folder / "c/problems" / name)
    shutil.make_archive(judge.folder / "contest", "zip", judge.folder / "c")
    for target in ("c", "contest.zip"):
        problems = api("run", target).report["problems"]
        assert [(each["name"], each["error"], each["warnings"]) for each in problems] == [
            ("a", "", []),
            ("b", "", []),
        ]


def test_a_checker_in_pascal_is_refused_by_name(judge, api):
    write(judge, {"files/check.pas": "begin end."})
    path = judge.folder / "p/problem.xml"
    path.write_text(path.read_text().replace("check.py", "check.pas"))
    outcome = api("run", "p")
    assert (
        outcome.status == 2
        and "check.pas cannot run: pascal is not a known language" in outcome.text
    )

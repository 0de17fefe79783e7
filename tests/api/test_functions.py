import dataclasses
import json
import pickle
import threading
from pathlib import Path

import pytest
from hypothesis import strategies as st

import judge as api
from judge import JudgeError, Source
from judge.api.keywords import keywords_of
from judge.cli.arguments import parse
from judge.commands.registry import COMMANDS
from judge.model.options import Options
from judge.reporting.writers import WRITERS
from tests.support import keyword_types
from tests.support.driver import ADD, ADD_C, needs
from tests.support.guessing import INTERACTORS, SEARCH

GOOD = Source(ADD, "python")
CASES = [("1 2", "3")]
WRONG_FROM_50 = Source(ADD.replace("a + b", "a + b + (a >= 50)"), "python")
UP_TO = 99


def python(text, name=None):
    return Source(text, "python", name)


def assert_same_fields(record, fields):
    for name, value in fields.items():
        own = getattr(record, name)
        if name in ("solvers", "cases", "start_up"):
            for member, inner in zip(own, value, strict=True):
                assert_same_fields(member, inner)
        elif isinstance(value, dict):
            assert_same_fields(own, value)
        else:
            assert json.loads(json.dumps(own)) == value, name


def test_paths_give_what_the_command_gives(judge):
    judge.workspace({"solutions/add/bad.py": "import sys\nprint(4)\nprint('hm', file=sys.stderr)"})
    report = api.run(Path("solutions/add"), json="r.json", no_cache=True)
    printed = judge.run("--no-cache")
    assert {solver.name: solver.verdict for solver in report.solvers} == printed.verdicts
    assert not report.ok and report.to_json() == Path("r.json").read_text()
    assert_same_fields(report.problems[0], json.loads(report.to_json())["problems"][0])
    failed, passed = (printed.solvers[name]["cases"][0] for name in ("bad.py", "good.py"))
    assert (failed["output"], failed["stderr"]) == ("4\n", "hm\n") and "output" not in passed
    assert "expected '3', got '4'" in str(report) and "--case sample/1" in str(report)
    assert api.run("add", solver="good").ok and api.run(["solutions/add/good.py"]).ok


def test_results_are_frozen_and_can_be_pickled():
    report = api.run(GOOD, cases=CASES)
    for record in (report, report.problems[0], report.solvers[0], report.solvers[0].cases[0]):
        assert type(record).__name__ in api.__all__
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(record, dataclasses.fields(record)[0].name, None)
    assert pickle.loads(pickle.dumps(report)) == report
    assert report.solvers[0].verdict is api.Verdict.AC
    assert all(getattr(api, name).__name__ == name for name in api.__all__)


@needs("gcc", "javac")
def test_strings_in_any_language_get_every_verdict(judge):
    java = "public class Sum { public static void main(String[] a) { System.out.println(3); } }"
    sources = {
        "AC": Source(ADD_C, ".c"),
        "WA": Source(java.replace("3", "4"), "Java"),
        "CE": Source("int main() { oops }", "c"),
        "RE": python("1 / 0"),
        "TLE": python("for _ in range(10**10): pass"),
    }
    report = api.run(sources.values(), cases=CASES, time_limit=1)
    assert [solver.verdict for solver in report.solvers] == list(sources)
    assert [solver.name for solver in report.solvers] == [f"source-{n}" for n in range(1, 6)]
    assert report.solvers[2].detail.startswith("<source-3>/main.c")
    assert 'File "<source-4>/main.py", line 1' in report.solvers[3].cases[0].stderr
    assert "repeat" not in str(report)
    assert not list(judge.folder.iterdir()) and not list(judge.scratch.iterdir())


def test_cases_as_strings_are_cleaned_like_files():
    echo = python("import sys\nprint(sys.stdin.buffer.read())")
    cases = {
        "a/bom": ("\ufeff1\r\n2", "b'1\\n2\\n'"),
        "a/bytes": (b"\xff", "b'\\xff\\n'"),
        "b": ("", "b''"),
    }
    report = api.run(echo, cases=cases, compare="exact")
    assert report.ok and [case.name for case in report.solvers[0].cases] == list(cases)


def test_a_string_can_be_judged_on_a_workspaces_problem(judge):
    judge.workspace({"cases/add/reference.py": ADD})
    assert [solver.name for solver in api.run(GOOD, problem="add").solvers] == ["source"]
    report = api.run("add", WRONG_FROM_50, cases=[("50 1", None)])
    assert report.solvers[0].cases[0].detail.endswith("expected '51', got '52'")


def test_output_is_kept_and_cut_also_when_it_is_cached(judge):
    judge.write(
        {"a.py": "import sys\nprint('x' * 99_999)\nsys.stderr.write('a' + '.' * 99_999 + 'z')"}
    )
    judge.write({"t/1.in": "", "t/1.ans": "x" * 99_999})
    assert judge.run("a.py", "--cases=t").status == 0  # this keeps no output
    for is_cached in (False, True):
        (case,) = api.run("a.py", cases="t").solvers[0].cases
        assert (case.cached, case.output, case.output_truncated) == (is_cached, "x" * 16384, True)
        assert case.stderr[0] + case.stderr[-1] == "az" and len(case.stderr) < 16400
    assert not api.run(GOOD, cases=CASES).solvers[0].cases[0].output_truncated


def test_checkers_and_interactors_may_be_strings():
    is_odd = python("import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2 == 0)")
    report = api.run(python("print(5)"), python("print(6)"), cases=[("", None)], checker=is_odd)
    assert [solver.verdict for solver in report.solvers] == ["AC", "WA"]
    report = api.run(python(SEARCH), cases=[("7", None)], interactor=python(INTERACTORS["testlib"]))
    assert report.ok and report.solvers[0].cases[0].output.startswith("> ")


def two_numbers(rng):
    return f"{rng.randint(0, UP_TO)} {rng.randint(0, UP_TO)}"


@st.composite
def drawn_pair(draw):
    return f"{draw(st.integers(0, UP_TO))} {draw(st.sampled_from(range(UP_TO)))}"


NUMBER = st.integers(0, UP_TO)
GENERATORS = {
    "function": two_numbers,
    "closure": (lambda most: lambda rng: f"{rng.randint(0, most)} {rng.randint(0, most)}")(UP_TO),
    "source": python("import random as R\nprint(R.randint(0, 99), R.randint(0, 99))"),
    "mapped": st.tuples(NUMBER, NUMBER).map(lambda pair: "{} {}".format(*pair)),
    "composite": drawn_pair(),
    "built": st.builds(
        "{} {}".format, NUMBER.filter(lambda n: n != 7), st.deferred(lambda: NUMBER)
    ),
    "flatmapped": NUMBER.flatmap(
        lambda a: st.text("0", min_size=1, max_size=1).map(f"{a} {{}}".format)
    ),
}


@pytest.mark.parametrize("kind", GENERATORS)
def test_each_kind_of_generator_finds_the_smallest_input(kind):
    if hasattr(generator := GENERATORS[kind], "validate"):
        generator.validate()  # one that has been used holds more state
    report = api.fuzz(WRONG_FROM_50, against=GOOD, gen=generator, time=60, seed=1)
    example = report.solvers[0].counterexample
    assert (example.input, example.expected, example.actual) == ("50 0\n", "50\n", "51\n")
    assert_same_fields(report.problems[0], json.loads(report.to_json())["problems"][0])


def test_a_function_is_held_to_the_problems_validator(judge):
    validate = "def validate(text): return int(text.split()[0]) < 50"
    judge.workspace({"cases/add/reference.py": ADD, "cases/add/inputs.py": validate})
    report = api.fuzz("add", gen=two_numbers, time=60)
    assert not report.ok and report.solvers[0].verdict == "JE"
    assert "illegal input" in report.problems[0].error


def test_exhaust_and_bench(judge):
    every_input = "def every_input(): return (f'{a} 0' for a in range(60))"
    judge.workspace({"cases/add/reference.py": ADD, "cases/add/inputs.py": every_input})
    exhausted = api.exhaust(WRONG_FROM_50, problem="add", no_save=True)
    assert (exhausted.solvers[0].inputs, exhausted.solvers[0].failures) == (60, 10)
    slow = python("sum(range(3_000_000))\n" + ADD, "slow")
    ranked = api.bench(slow, GOOD, cases=CASES, time=3)
    assert [solver.rank for solver in ranked.solvers] == [2, 1] and ranked.problems[0].start_up
    for report in (exhausted, ranked):
        assert_same_fields(report.problems[0], json.loads(report.to_json())["problems"][0])


LOCK = threading.Lock()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.run("missing.py", cases=CASES), "missing.py: no such file"),
        (lambda: api.run(ADD, cases=CASES), "give code as judge.Source"),
        (lambda: api.run(5, cases=CASES), "a target must be a path"),
        (lambda: api.run([], cases=CASES), "the list of targets is empty"),
        (lambda: api.run(GOOD), "which problem is it for"),
        (lambda: api.run(GOOD, cases=[]), "no cases"),
        (lambda: api.run(GOOD, cases=("1 2", "3")), "case 1 must be a pair"),
        (lambda: api.run(GOOD, cases=[(1, 2)]), "case 1 must be a pair"),
        (lambda: api.run(GOOD, cases=5), "'cases' must be a folder or pairs"),
        (lambda: api.run(GOOD, cases=CASES, timelimit=1), "did you mean 'time_limit'"),
        (lambda: api.run(GOOD, cases=CASES, time_limit=0), "'time_limit' must be above 0"),
        (lambda: api.run(GOOD, cases=CASES, time_limit=True), "'time_limit' must be a number"),
        (lambda: api.run(GOOD, cases=CASES, jobs=0), "'jobs' must be at least 1"),
        (lambda: api.run(GOOD, cases=CASES, compare="token"), "did you mean 'tokens'"),
        (lambda: api.run(GOOD, cases=CASES, json="no/r.json"), "its folder does not exist"),
        (lambda: api.run(Source("", "pyton"), cases=CASES), "did you mean 'python'"),
        (lambda: api.run(python("", "a"), python("1", "a"), cases=CASES), "two sources are called"),
        (lambda: Source(b"", "c"), "must be strings"),
        (lambda: api.fuzz(GOOD, against=GOOD, gen=5), "'gen' must be"),
        (lambda: api.fuzz(GOOD, against=GOOD, gen=lambda rng: LOCK), "cannot be sent"),
        (lambda: api.Session(cases="t"), "'cases' is not a known key"),
    ],
)
def test_wrong_usage_raises_with_the_cause(call, message):
    with pytest.raises(JudgeError, match=message):
        call()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_a_keyword_and_an_option(command):
    others = {"command", "command_line", "targets", "watch", "verbose"}
    flags = vars(parse([command])).keys() - others
    assert flags == set(keywords_of(COMMANDS[command]))
    assert flags <= {*Options._fields, *WRITERS}


def test_the_types_of_the_keywords_follow_the_table_of_options():
    assert keyword_types.PATH.read_text() == keyword_types.source()


@pytest.mark.parametrize(
    "record",
    [
        {"inputs": ["1 2", "3 4"], "outputs": ["3", "7"]},
        {"inputs": ("1 2", ["3 4"]), "outputs": ("3", ["7"]), "fn_name": None},
        {"input": ["1 2", "3 4"], "output": ["3", "7"]},
    ],
)
def test_a_record_of_inputs_and_outputs(api, record):
    outcome = api("run", Source("print(sum(map(int, input().split())))", "py"), cases=record)
    assert [(case["name"], case["verdict"]) for case in outcome.solver["cases"]] == [
        ("1", "AC"),
        ("2", "AC"),
    ]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"inputs": ["1", "2"], "outputs": ["3"]}, "2 inputs and 1 outputs"),
        ({"inputs": "12", "outputs": "34"}, "must be a list"),
        ({"inputs": [1], "outputs": [2], "fn_name": "solve"}, "must be a list of arguments"),
        ({"inputs": [[1]], "outputs": [2], "fn_name": "a b"}, "which is no name"),
    ],
)
def test_a_record_that_cannot_be_judged_is_refused(api, record, cause):
    with pytest.raises(JudgeError, match=cause):
        api("run", Source("", "py"), cases=record)

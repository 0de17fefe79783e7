import pytest

from judge.formats.case_files import find_cases
from judge.model.errors import JudgeError
from tests.support.driver import ADD

LAYOUTS = {
    "oj": ("{}.in", "{}.out"),
    "Kattis": ("{}.in", "{}.ans"),
    "hidden endings": ("{}.in.txt", "{}.out.txt"),
    "Polygon": ("{}", "{}.a"),
    "AtCoder": ("in/{}.txt", "out/{}.txt"),
    "Library Checker": ("in/{}.in", "out/{}.out"),
    "HackerRank": ("input/input{}.txt", "output/output{}.txt"),
    "older USACO": ("I.{}", "O.{}"),
    "competitest": ("a_input{}.txt", "a_output{}.txt"),
    "by hand": ("input{}.txt", "output{}.txt"),
    "shouting": ("INPUT{}.TXT", "Output{}.txt"),
    "Code Jam": ("ts{}_input.txt", "ts{}_output.txt"),
    "Themis": ("{}/SUM.INP", "{}/SUM.OUT"),
    "COCI": ("a.in.{}", "a.out.{}"),
    "CEOI": ("a.in{}", "a.out{}"),
    "ejudge": ("00{}.dat", "00{}.ans"),
    "with .sol": ("{}.in", "{}.sol"),
    "named folders": ("test_in/{}.txt", "test_out/{}.txt"),
    "a folder each": ("{}/input.txt", "{}/expected_output.txt"),
    "the word twice": ("input{}.in", "output{}.out"),
    "hidden twice": ("{}.in.txt.txt", "{}.out"),
}


def found_in(folder, *names, stems=()):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return find_cases(folder, stems)


@pytest.mark.parametrize("prefix", ["", "big/set 1/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_paired_in_natural_order(tmp_path, layout, prefix):
    pairs = [[prefix + name.format(number) for name in LAYOUTS[layout]] for number in (2, 10)]
    found = found_in(tmp_path, *pairs[0], *pairs[1], "README.md", "notes.txt", "a.cpp")
    assert [[case.input.read_text(), case.answer.read_text()] for case in found.cases] == pairs
    names = "2", "a_2", "ts2", "2/SUM", "002", "test/2", "input2"
    assert found.cases[0].name.removeprefix(prefix) in names and not found.warnings


def test_all_layouts_are_judged_side_by_side(judge):
    for layout, names in LAYOUTS.items():
        judge.write(
            {
                f"t/{layout}/{name.format(1)}": text
                for name, text in zip(names, ("1 2", "3"), strict=True)
            }
        )
    judge.write({"a.py": ADD})
    outcome = judge.run("a.py", "--cases", "t")
    assert [case["verdict"] for case in outcome.solver["cases"]] == ["AC"] * len(LAYOUTS)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["1.in", "1.out", "input1.txt", "output1.txt"], "both the case '1'"),
        (["in/1.txt", "in/1.in", "out/1.txt"], "both 1.in and 1.txt exist"),
        (["in/1.in", "in/1.ans", "out/1.out"], "keep the answers in one place"),
        (["A.cpp", "A_input0.txt", "A_output0.txt", "B_input0.txt"], r"several programs \(A, B\)"),
    ],
)
def test_an_ambiguous_folder_is_refused_with_the_cause(tmp_path, names, cause):
    with pytest.raises(JudgeError, match=cause):
        found_in(tmp_path, *names)


def test_a_solver_gets_the_cases_that_are_named_for_it(tmp_path):
    names = [f"{owner}_{side}put0.txt" for owner in "AB" for side in ("in", "out")]
    assert [case.name for case in found_in(tmp_path, *names, stems=["B"]).cases] == ["B_0"]


@pytest.mark.parametrize("name", ["01", "input1.txt", "in/x.txt"])
def test_an_unanswered_file_is_a_case_only_if_nothing_else_is(tmp_path, name):
    assert len(found_in(tmp_path, name).cases) == 1
    found = found_in(tmp_path, "a.in", "a.ans")
    assert [case.name for case in found.cases] == ["a"] and name in found.warnings[0]


def test_an_answer_with_no_input_is_named(tmp_path):
    found = found_in(tmp_path, "in/1.txt", "out/1.txt", "out/2.txt", "in/README.md")
    assert len(found.cases) == 1 and "2.txt is an answer with no input" in found.warnings[0]


def test_a_lone_pair_is_a_case(tmp_path):
    (case,) = found_in(tmp_path, "input.txt", "output.txt").cases
    assert (case.name, case.answer.name) == ("input", "output.txt")


@pytest.mark.parametrize(
    "name", ["b_input.txt", "2.dat", "test2.txt", "2.in.gz", "2.in (copy)", "2.sol"]
)
def test_what_looks_like_a_case_but_is_not_used_gets_a_warning(tmp_path, name):
    found = found_in(tmp_path, "1.in", "1.ans", name)
    assert [case.name for case in found.cases] == ["1"]
    assert len(found.warnings) == 1 and name in found.warnings[0]


def test_a_projects_other_files_get_none(tmp_path):
    others = "input.py", "main.o", "lib.a", "CMakeLists.txt", "1.in.bak", "out.log", "index.html"
    assert not found_in(tmp_path, "1.in", "1.ans", "inputs.py", "mainframe.txt", *others).warnings


def test_an_answer_that_is_named_like_its_input_is_preferred(tmp_path):
    found = found_in(tmp_path, "1.in", "1.out", "expected1.txt", "1.sol")
    assert found.cases[0].answer.name == "1.out" and len(found.warnings) == 2


@pytest.mark.parametrize(
    ("names", "given", "answer"),
    [
        (["1.in", "1.ans", "2.in", "2.ans"], "2.in", "2.ans"),
        (["1.in", "1.ans"], "1.ans", "1.ans"),
        (["in/1.txt", "out/1.txt", "in/2.txt"], "in/1.txt", "out/1.txt"),
        (["a.in.1", "a.out.1", "b.in.1", "a.py", "b.py"], "a.in.1", "a.out.1"),
        (["big.csv", "1.in", "1.ans"], "big.csv", None),
    ],
)
def test_one_file_is_one_case(tmp_path, names, given, answer):
    found_in(tmp_path, *names, stems=["a"])
    (case,) = find_cases(tmp_path / given).cases
    assert (case.answer and case.answer.read_text()) == answer


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("t/Problem.toml", "problem.toml"),
        ("t/problem.toml.txt", "problem.toml"),
        ("t/inputs.py.txt", "inputs.py"),
        ("judge.toml.txt", "judge.toml"),
        ("problem.toml", "only one in t/"),
        ("t/big/problem.toml", "only from the top"),
    ],
)
def test_settings_that_are_not_used_get_a_warning(judge, name, meant):
    judge.write({name: "time_limit = 1"})
    (warning,) = judge.one(ADD).report["problems"][0]["warnings"]
    assert f"{name} is not used" in warning and meant in warning

import pytest

from tests.support.driver import ADD, needs

NAMES = "--input-file=sum.in", "--output-file=sum.out"
READ = "a, b = map(int, open('sum.in').read().split())\n"
IN_FILES = READ + "print(a + b, file=open('sum.out', 'w'))\nprint('debugging')"
IN_FILES_C = """
    #include <stdio.h>
    int main() {
        int a = 0, b = 0;
        freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);
        scanf("%d %d", &a, &b); printf("%d", a + b);
    }
"""
SETTINGS = 'input_file = "sum.in"\noutput_file = "sum.out"'


@needs("gcc")
@pytest.mark.parametrize(
    "mode", [[], ["--cold"], pytest.param(["--sandbox"], marks=needs("bwrap"))]
)
def test_each_way_to_get_them_right_or_wrong(judge, mode):
    solvers = {
        "right.py": (IN_FILES, "AC", ""),
        "right.c": (IN_FILES_C, "AC", ""),
        "once.py": (
            READ + "a > 1 or open('sum.out', 'w').write('3')",
            "WA",
            "wrote nothing to sum.out",
        ),
        "prints.py": (READ + "print(a + b)", "WA", "must write to sum.out"),
        "elsewhere.py": (
            IN_FILES.replace("sum.out", "x.out").rpartition("\n")[0],
            "WA",
            "must write to",
        ),
        "stdin.py": (ADD, "RE", "its input is sum.in, not stdin"),
        "other.py": ("open('input.txt')", "RE", "its input is sum.in"),
        "floods.py": ("open('sum.out', 'w').write('3' * 2**21)", "OLE", "over 1 MB on sum.out"),
        "link.py": (f"import os\nos.symlink('{judge.folder}/t/1.ans', 'sum.out')", "WA", "nothing"),
        "pipe.py": ("import os\nos.mkfifo('sum.out')", "WA", "nothing"),
    }
    judge.write({f"s/{name}": source for name, (source, *_) in solvers.items()})
    judge.write({"t/1.in": "1 2", "t/1.ans": "3", "t/2.in": "3 0", "t/2.ans": "3"})
    outcome = judge.run("s", "--cases=t", *NAMES, "--output-limit=1", "-j1", *mode)
    for name, (_, verdict, hint) in solvers.items():
        case = outcome.solvers[name]["cases"][1]
        assert case["verdict"] == verdict and hint in case["detail"], (name, case)


def test_either_name_works_alone_and_results_are_not_shared(judge):
    source = READ + "print(a + b)"
    assert judge.one(source, NAMES[0]).status == 0
    assert "see --input-file sum.in" in judge.one(source).case["detail"]
    assert judge.one(source, *NAMES).case["verdict"] == "WA"
    writes = "print(3, file=open('sum.out', 'w'))"
    assert judge.one(writes, NAMES[1]).status == 0
    assert (
        "wrote sum.out" in (detail := judge.one(writes).case["detail"])
        and "--output-file" in detail
    )


@pytest.mark.parametrize("reference", [ADD, IN_FILES], ids=["streams", "files"])
def test_they_work_in_every_command(judge, reference):
    inputs = """
        def generate(rng): return f"{rng.randrange(9)} 2"
        def every_input(): yield from (f"{n} 2" for n in range(9))
    """
    judge.workspace({"cases/add/problem.toml": SETTINGS, "cases/add/inputs.py": inputs})
    judge.write({"cases/add/reference.py": reference, "cases/add/x.in": "5 5"})
    judge.write({"solutions/add/good.py": IN_FILES})
    assert [judge(name, *words).status for name, *words in [["run"], ["bench", "--time=0.1"]]] == [
        0,
        0,
    ]
    judge.write({"solutions/add/good.py": IN_FILES.replace("a + b", "a + b + (a == 7)")})
    for command in ("exhaust", "fuzz"):
        example = judge(command, "--no-save").solver["counterexample"]
        assert (example["input"], example["expected"], example["actual"]) == (
            "7 2\n",
            "9\n",
            "10\n",
        )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--input-file=../x"], "not a plain file name"),
        (["--input-file=x", "--output-file=x"], "cannot both be"),
        (["--input-file=x", "--interactor=a.py"], "leave out the named files"),
    ],
)
def test_names_that_cannot_work_are_refused(judge, words, cause):
    outcome = judge.one(ADD, *words)
    assert outcome.status == 2 and cause in outcome.text

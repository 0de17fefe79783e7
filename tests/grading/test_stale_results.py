"""Whatever is edited, and whenever, the cache gives no verdict that a fresh run would not."""

import os
import subprocess

import pytest

from tests.support.driver import ADD, needs, wait_until

PADDING = " " * 300  # so that a case stays a file, and is not read into memory
WRONG = "print(4)\n"
COMMENT = "#" * 5000  # so that a solver is read when it is run, and not only when it is built


def gate(judge):
    """A program's first lines: it says that it has started, and waits to be let through."""
    started, opened = (str(judge.root / name)[1:] for name in ("started", "opened"))
    return (
        f"import os, time\nos.close(os.open('/' + {started!r}, os.O_CREAT))\n"
        f"for _ in range(3000):\n    if os.path.exists('/' + {opened!r}): break\n    time.sleep(0.01)\n"
    )


def run_with_an_undone_edit(judge, edits):
    before = {name: (judge.folder / name).read_text() for name in edits}
    process = judge.start("run", "-j1", "--time-limit=30")
    wait_until((judge.root / "started").exists)
    judge.write(edits)
    (judge.root / "opened").touch()
    outcome = judge.finish(process)
    judge.write(before)
    return outcome


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        ({"solutions/add/z.py": WRONG + COMMENT}, {"solutions/add/z.py": ADD}),
        (
            {"solutions/add/z.py": "import _z", "solutions/add/_z.py": WRONG},
            {"solutions/add/_z.py": ADD},
        ),
        (
            {
                "solutions/add/z.py": ADD,
                "cases/add/2.in": "1 2\n",
                "cases/add/2.ans": f"4{PADDING}\n",
            },
            {"cases/add/2.ans": f"3{PADDING}\n"},
        ),
    ],
    ids=["solver", "module", "case"],
)
def test_an_edit_during_a_run_is_not_cached_under_the_old_content(judge, files, edits):
    judge.workspace({"solutions/add/good.py": gate(judge) + ADD, **files})
    assert run_with_an_undone_edit(judge, edits).status == 0
    assert judge.run("--time-limit=30").verdicts["z.py"] == "WA"


def test_answers_from_an_edited_reference_do_not_last(judge):
    reference = gate(judge) + "import _sum\n"
    judge.write({"cases/add/1.in": "2 2", "cases/add/reference.py": reference})
    judge.write({"cases/add/_sum.py": ADD, "solutions/add/good.py": ADD})
    assert run_with_an_undone_edit(judge, {"cases/add/_sum.py": "print(0)"}).status == 1
    assert judge.run("--time-limit=30").status == 0


PRINTS_V = '#include <stdio.h>\nint main() { printf("%d\\n", V); }'


@needs("g++")
def test_a_header_on_a_search_path_is_tracked(judge):
    environment = {"CPLUS_INCLUDE_PATH": f"{judge.folder}/first:{judge.folder}/second"}
    judge.write({"first/other.h": ""})
    for header, value in (("second", 3), ("second", 4), ("first", 3), ("first", 5)):
        judge.write({f"{header}/v.h": f"#define V {value}"})
        outcome = judge.one("#include <v.h>\n" + PRINTS_V, name="a.cpp", env=environment)
        assert outcome.solver["verdict"] == ("AC" if value == 3 else "WA")


@needs("g++")
@pytest.mark.parametrize("include", ['"v.h"', "<v.h>"])
def test_a_precompiled_header_is_tracked(judge, include):
    flags = "-O2", "-std=gnu++20", "-pthread", "-DONLINE_JUDGE"
    for value in (3, 4):
        judge.write({"inc/v.h": f"#define V {value}"})
        subprocess.run(["g++", *flags, "-x", "c++-header", judge.folder / "inc/v.h"], check=True)
        outcome = judge.one(
            f"#include {include}\n{PRINTS_V}", name="a.cpp", env={"CPATH": f"{judge.folder}/inc"}
        )
        assert outcome.solver["verdict"] == ("AC" if value == 3 else "WA")


@pytest.mark.parametrize("command", ["run", "exhaust"])
@pytest.mark.parametrize("reader", ["inputs", "reference"])
@pytest.mark.parametrize("way", ["path", "sys.path", "variable"])
def test_a_helpers_data_file_is_read_again(judge, command, reader, way):
    data = judge.root / "number.py"
    read = {
        "path": f"N = int(open({str(data)!r}).read()[4:])\n",
        "sys.path": f"import sys\nsys.path.append({str(judge.root)!r})\nfrom number import N\n",
        "variable": "import os\nN = int(open(os.environ['DATA']).read()[4:])\n",
    }[way]
    texts = {
        "inputs": "def generate(rng): return str(N)\ndef every_input(): return [str(N)]",
        "reference": "print(int(input()) + N)",
    }
    files = {
        f"cases/p/{name}.py": (read if name == reader else "N = 0\n") + text
        for name, text in texts.items()
    }
    judge.write(files | {"cases/p/problem.toml": "[generated.g]", "solutions/p/a.py": "print(0)"})
    judge.environment["DATA"] = str(data)
    words = ["--no-save"] * (command == "exhaust")
    data.write_text("N = 0")
    assert judge(command, *words).status == 0
    data.write_text("N = 1")
    assert judge(command, *words).status == 1


def test_lucky_passes_never_add_up_to_ac(judge):
    """Its luck is the number of its runs, which the judge cannot see it read."""
    log = judge.root / "log"
    flaky = f"log = open({str(log)!r}, 'a')\nprint(int(log.tell() == 1))\nlog.write('.')"
    judge.write({"a.py": flaky} | {f"t/{n}.in": str(n) for n in range(3)})
    judge.write({f"t/{n}.ans": "0" for n in range(3)})
    first, second, third = (judge.run("a.py", "--cases=t", "-j1") for _ in range(3))
    assert [outcome.status for outcome in (first, second, third)] == [1, 1, 1]
    assert "nondeterministic" in second.text and "expected '0', got '1'" in third.text
    assert not third.solver["cached"]
    assert judge.run("a.py", "--cases=t", "--no-cache").status == 0


def test_installing_a_missing_library_is_not_nondeterminism(judge):
    source = f"import sys\nsys.path.append({str(judge.folder / 'site')!r})\nimport library\n{ADD}"
    assert judge.one(source).solver["verdict"] == "RE"
    judge.write({"site/library.py": ""})
    assert judge.one(source).status == 0


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import os, subprocess\nsubprocess.run(['sh', os.environ['HELPER']])"),
        ("a.py", "import os\nos.system('sh $HELPER')"),
        pytest.param(
            "a.c",
            '#include <stdlib.h>\nint main() { return system("sh $HELPER"); }',
            marks=needs("gcc"),
        ),
    ],
)
def test_a_solver_that_starts_a_helper_is_run_again(judge, name, source):
    for printed, status in ((3, 0), (4, 1)):
        judge.write({"helper": f"echo {printed}"})
        helper = {"HELPER": os.fspath(judge.folder / "helper")}
        assert judge.one(source, name=name, env=helper).status == status

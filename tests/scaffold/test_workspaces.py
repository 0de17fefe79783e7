import subprocess
import sys
import sysconfig
import venv

import pytest

from judge.storage.files import read_tree
from tests.support.driver import REPOSITORY


def test_the_wheel_carries_the_examples_and_templates(judge):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", judge.root / "dist"]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    venv.create(home := judge.root / "venv", symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (wheel,) = (judge.root / "dist").iterdir()
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, packages], check=True)
    for words in ("init --examples", "new mine", "run mine --html r.html"):
        subprocess.run(
            [home / "bin/python", "-m", "judge", *words.split()],
            cwd=judge.folder,
            env=judge.environment,
            check=True,
        )
    for side in ("cases", "solutions"):
        copied = {
            name: text
            for name, text in read_tree(judge.folder / side).items()
            if not name.startswith("mine/")
        }
        assert copied == read_tree(REPOSITORY / side)


def test_init_keeps_what_is_there(judge):
    judge.write({"w/solutions/hdu4431/count_dfs.py": "mine"})
    outcome = judge.plain("init", "w", "--examples")
    assert outcome.status == 0 and "hdu4431: already there" in outcome.text
    assert read_tree(judge.folder / "w/solutions/hdu4431") == {"count_dfs.py": b"mine"}
    assert judge.run("w/cases/single-suit", "--case", "sample").status == 0


def test_run_fuzz_and_bench_work_on_a_new_problem(judge):
    assert judge.plain("new", "两数 之和").status == 0
    assert judge.run().status == 0
    assert judge("fuzz", "两数 之和", "--time=0.5").solver["inputs"] > 0
    assert judge("bench", "--time=0.1").solver["rank"] == 1


@pytest.mark.parametrize("name", ["add", "../out", "a/b", ".hidden", "", "x" * 300])
def test_new_refuses_a_name_that_is_taken_or_no_folders(judge, name):
    judge.workspace()
    before = sorted(judge.root.rglob("*"))
    outcome = judge.plain("new", name)
    assert outcome.status == 2 and name[:20] in outcome.stderr
    assert sorted(judge.root.rglob("*")) == before

"""Time whole commands in a folder of their own."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.driver import REPOSITORY

RELEASE = "18603e6"  # 0.3.0
JUDGE = str(Path(sys.executable).with_name("judge"))

BARE = [sys.executable, "-S", str(Path(__file__).with_name("bare.py"))]


@dataclass
class Cost:
    seconds: float
    peak_mb: float  # of the largest process
    output: str


@contextmanager
def playground():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def cost(command, folder, status=0):
    """Every command sees the same Python, and a cache in the folder."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")} | {
        "PATH": f"{clean_python(folder)}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as peak:
        # A direct child would report at least this process's own peak memory.
        measured = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        started = time.perf_counter()
        process = subprocess.run(
            measured, cwd=folder, env=environment, stdout=output, stderr=output
        )
        seconds = time.perf_counter() - started
        output.seek(0)
        text, peak_kib = output.read(), int(peak.read())
    assert status is None or process.returncode == status, f"{command}:\n{text[-2000:]}"
    return Cost(seconds, peak_kib / 1024, text)


def side_by_side(folder, rounds, *commands):
    """Each command's median seconds, over rounds in which they take turns."""
    times = [[cost(command, folder).seconds for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def released(folder):
    """The words that start the last release, which is taken from this repository's history."""
    (source := folder / "released").mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "judge"], cwd=REPOSITORY)
    subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
    (source / "__main__.py").write_text("import judge.__main__\n")
    return [sys.executable, str(source)]


def with_hooks(folder):
    """Words that put first on a command's PATH a python3 whose .pth file imports modules."""
    venv.create(folder / "hooked", symlinks=True)
    (packages,) = (folder / "hooked/lib").glob("*/site-packages")
    (packages / "hooks.pth").write_text("import logging, random\n")
    return ["env", f"PATH={folder}/hooked/bin{os.pathsep}{os.environ['PATH']}"]


def clean_python(folder):
    """The folder of a python3 with no packages, and so no hooks."""
    if not (own := folder / ".python").exists():
        venv.create(own, symlinks=True)
    return own / "bin"


def write_sums(folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.in").write_text(f"{number} 1\n")
        (folder / f"{number}.out").write_text(f"{number + 1}\n")

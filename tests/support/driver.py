"""Drive the judge as a user does: by files and a command line."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("judge"))
ADD = "a, b = map(int, input().split())\nprint(a + b)\n"
ADD_C = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    report: dict | None

    @property
    def text(self):
        """All that was printed, with line wrapping undone."""
        return " ".join((self.stdout + self.stderr).split())

    @property
    def solvers(self):
        return {
            one["name"]: one for problem in self.report["problems"] for one in problem["solvers"]
        }

    @property
    def verdicts(self):
        return {name: solver["verdict"] for name, solver in self.solvers.items()}

    @property
    def scores(self):
        return {name: solver.get("score") for name, solver in self.solvers.items()}

    @property
    def surprises(self):
        """The detail of each solver that did not do as expected."""
        return {name: one["detail"] for name, one in self.solvers.items() if not one["as_expected"]}

    def groups(self, solver):
        return {g["name"]: (g["verdict"], g["score"]) for g in self.solvers[solver]["groups"]}

    @property
    def solver(self):
        (solver,) = self.solvers.values()
        return solver

    @property
    def case(self):
        return self.solver["cases"][0]


class Judge:
    def __init__(self, root):
        self.command = COMMAND
        self.root = root
        self.folder = root / "user"
        self.cache = root / "cache" / "solver-judge"
        self.scratch = root / "tmp"
        self.folder.mkdir()
        self.scratch.mkdir()
        ignored = ("NO_COLOR", "FORCE_COLOR", "JUDGE_PORTABLE", "PYTHONDONTWRITEBYTECODE")
        self.environment = {
            name: value for name, value in os.environ.items() if name not in ignored
        }
        self.environment |= {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.cache.parent),
            "GOCACHE": os.path.join(tempfile.gettempdir(), f"judge-tests-go-{os.getuid()}"),
            "TMPDIR": str(self.scratch),
            "COLUMNS": "80",
        }

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)

    def workspace(self, files=()):
        """A workspace with the problem `add`, one sample and one right solver."""
        self.write({"cases/add/sample/1.in": "1 2\n", "cases/add/sample/1.ans": "3\n"})
        self.write({"solutions/add/good.py": ADD, **dict(files)})

    def start(self, *words, before=(), cwd=None, env=(), **options):
        return subprocess.Popen(
            [*before, self.command, *map(str, words)],
            cwd=cwd or self.folder,
            env=self.environment | dict(env),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def finish(self, process, report=None):
        try:
            stdout, stderr = process.communicate(timeout=240)
        finally:
            process.kill()
        assert str(REPOSITORY / "judge").encode() + b"/cli" not in stderr, stderr.decode()
        data = json.loads(report.read_text()) if report and report.exists() else None
        return Outcome(process.returncode, (stdout or b"").decode(), stderr.decode(), data)

    def __call__(self, command, *words, **options):
        report = self.root / "report.json"
        report.unlink(missing_ok=True)
        return self.finish(self.start(command, "--json", report, *words, **options), report)

    def plain(self, *words, **options):
        """A command that writes no report."""
        return self.finish(self.start(*words, **options))

    def run(self, *words, **options):
        return self("run", *words, **options)

    def repeat(self, outcome, **options):
        """Type the first command that a report offers."""
        line = outcome.stdout.partition("  repeat\n")[2].splitlines()[0]
        return self(*shlex.split(line)[1:], **options)

    def shell(self, command):
        subprocess.run(command, shell=True, cwd=self.folder, check=True, capture_output=True)

    def one(self, source, *words, name="a.py", stdin="1 2\n", answer="3\n", **options):
        """Judge one solver on one case."""
        self.write({name: source, "t/1.in": stdin, "t/1.ans": answer})
        return self.run(f"./{name}", "--cases", "t", *words, **options)


def call_api(command, *targets, **keywords):
    import judge

    report = getattr(judge, command)(*targets, **keywords)
    status = 2 if not report._finished.was_judged else int(not report.ok)
    return Outcome(status, str(report), "", json.loads(report.to_json()))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def pid_written_to(path):
    return int(wait_until(lambda: path.exists() and path.read_text()))

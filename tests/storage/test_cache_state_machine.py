"""After any edits, runs and interruptions, a cached run agrees with one from an empty cache."""

import os
import shutil
import tempfile
import threading
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from judge import Session

PADDING = " " * 300
READ = "import _bias\nn = int(input())\n"
VERSIONS = {
    "solutions/p/a.py": [READ + "print(n + _bias.B)", READ + "print(1 + _bias.B)"],
    "solutions/p/_bias.py": ["B = 0", "B = 1"],
    "solutions/p/wrong_answer/w.py": ["print(1)", "print(int(input()))"],
    "cases/p/reference.py": [READ + "print(n + _bias.B)", READ + "print(1 + _bias.B)"],
    "cases/p/_bias.py": ["B = 0", "B = 1"],
    "cases/p/inputs.py": [f"def generate(rng): return '{n}'" for n in (1, 2)],
    "cases/p/edge/1.in": [f"{n}{PADDING}\n" for n in (1, 2)],
    "cases/p/edge/1.ans": [f"{n}{PADDING}\n" for n in (1, 2)],
    "cases/p/problem.toml": [
        f"compare = '{mode}'\n[generated.g]\ncases = 2" for mode in ("tokens", "exact")
    ],
}
FILES = st.sampled_from(list(VERSIONS))
DELAYS = st.sampled_from([0.02, 0.06, 0.12, 0.2, 0.3])


class CachedWorkspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.session = Session(jobs=2)
        self.version = dict.fromkeys(VERSIONS, 1)
        for name in VERSIONS:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            self.edit(name)

    @rule(name=FILES)
    def edit(self, name):
        """The modification time stays the same, as after some ways of copying."""
        self.version[name] ^= 1
        (self.root / name).write_text(VERSIONS[name][self.version[name]])
        os.utime(self.root / name, (1e9, 1e9))

    @rule(name=FILES, delay=DELAYS)
    def run_with_an_edit_that_is_undone(self, name, delay):
        self._run_beside(threading.Timer(delay, self.edit, [name]))
        self.edit(name)

    @rule(delay=DELAYS)
    def run_and_interrupt(self, delay):
        self._run_beside(threading.Timer(delay, self.session.interrupt))

    @rule()
    def cached_run_agrees(self):
        assert self._verdicts("cache") == self._verdicts("empty")
        shutil.rmtree(self.root / "empty")

    def teardown(self):
        self.cached_run_agrees()
        self.session.close()
        shutil.rmtree(self.root)

    def _run_beside(self, timer):
        timer.start()
        try:
            self._verdicts("cache")
        except Exception as error:
            assert type(error).__module__.startswith("judge"), error  # a half-written file
        finally:
            timer.join()

    def _verdicts(self, cache):
        with patch.dict(os.environ, XDG_CACHE_HOME=str(self.root / cache)):
            report = self.session.run(self.root)
        return [
            (solver.verdict, [case.verdict for case in solver.cases]) for solver in report.solvers
        ]


TestCachedWorkspace = CachedWorkspace.TestCase
TestCachedWorkspace.settings = settings(max_examples=5, stateful_step_count=10)

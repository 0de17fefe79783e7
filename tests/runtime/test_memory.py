"""Peak memory, beside GNU time's figure for the same command."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from judge.build.builder import Builder
from judge.build.languages import Languages
from judge.model.limits import Limits
from judge.runtime.environment import base_environment
from judge.runtime.runner import Runner
from judge.runtime.worker.footprint import resident_kib
from judge.storage.cache import Cache
from judge.storage.memo import Memo
from tests.support.driver import linux_only, needs

C = "#include <stdlib.h>\nint main() { volatile char *p = malloc(N + 1); for (int i = 0; i < N; i++) p[i] = 1; }"


@linux_only
@needs("gcc", "/usr/bin/time")
@pytest.mark.parametrize(
    ("name", "source", "cold"),
    [
        *(("a.c", f"#define N ({mb} << 20)\n{C}", True) for mb in (0, 5, 100)),
        *(
            ("a.py", source, cold)
            for cold in (False, True)
            for source in (
                "print(1)",
                "import random, re, fractions\nprint(re.sub('a', 'b', str(random.random())))",
                "import json, hashlib",
                "a = [str(n) for n in range(100_000)]",
                "a = b'x' * 100_000_000",
            )
        ),
    ],
)
def test_within_2_mib_or_a_tenth_however_large_the_judge_is(
    tmp_path, monkeypatch, name, source, cold
):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    ballast = b"x" * 300_000_000
    (tmp_path / name).write_text(source)
    with closing(Runner(tmp_path)) as runner:
        builder = Builder(Languages(), Cache(tmp_path / "cache", tmp_path), Memo(), cold=cold)
        program = builder.solver(tmp_path / name, runner).program
        ours = runner.run(program, Limits()).memory_kib
    own_kib = resident_kib()
    del ballast
    timed = ["/usr/bin/time", "-f", "%M", *program.command]
    theirs = int(subprocess.run(timed, capture_output=True, env=base_environment()).stderr)
    assert abs(ours - theirs) <= max(2048, theirs / 10)
    assert own_kib > 2 * theirs, "the judge must be much larger, or inherited memory cannot show"

import marshal
import subprocess
import sys

from judge.inputs.host import HOSTS

GENERATOR = """
import random, sys
from random import *
own = Random(int(sys.argv[1]))
seed(sys.argv[1])
deck = list(range(20))
shuffle(deck)
print(deck, randint(1, 10**30), random(), getrandbits(9), choices("abc", k=5), sample(deck, 3))
print(own.gauss(0, 1), own.choice("abc"), own.randrange(5, 50, 5), own.uniform(1, 2), __name__)
"""


def test_a_script_on_a_tape_prints_just_what_it_would_alone(tmp_path):
    (tmp_path / "gen.py").write_text(GENERATOR)
    request = marshal.dumps((b"<marker>", ["7"], 7, None, None))
    alone, taped = (
        subprocess.run(
            [sys.executable, "-B", *words],
            cwd=tmp_path,
            input=request,
            capture_output=True,
            check=True,
        )
        for words in (["gen.py", "7"], [HOSTS / "generator_host.py", "gen.py"])
    )
    before, choices, after = taped.stdout.split(b"<marker>")
    assert alone.stdout and before + after == alone.stdout
    assert len(marshal.loads(choices)) > 20

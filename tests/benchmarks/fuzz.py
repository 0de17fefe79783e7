"""Distinct inputs a second with two jobs, beside oj and the last release; and memory over time."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path

from tests.benchmarks.harness import JUDGE, cost, playground, released, with_hooks
from tests.benchmarks.throughput import OJ, prepare

ROUNDS, SECONDS, MINUTES = 3, 10, 10
SUM = "input()\nprint(sum(map(int, input().split())))\n"
FILES = {
    "pair.spec": "a b\n1 <= a, b <= 10^9\n",
    "list.spec": "n\na[n]\n1 <= n <= 100\n1 <= a <= 10^9\n",
    "sum.py": SUM,
    "total.py": SUM,
}
WITH_A_GENERATOR = ["a.py", "--against=brute.py", "--gen=gen.py"]
FROM_A_SPEC = {
    "two numbers, Python": ["a.py", "--against=brute.py", "--spec=pair.spec"],
    "a list, Python": ["sum.py", "--against=total.py", "--spec=list.spec"],
    "two numbers, C": ["a.c", "--against=brute.c", "--spec=pair.spec"],
}


def measure():
    with playground() as folder:
        write_files(folder)
        hooks, old = with_hooks(folder), released(folder)
        oj, plain, hooked = medians(
            lambda: oj_rate(folder),
            lambda: rate([JUDGE], WITH_A_GENERATOR, folder),
            lambda: rate([*hooks, JUDGE], WITH_A_GENERATOR, folder),
        )
        for ours, how in ((plain, ""), (hooked, ", with hooks")):
            print(f"  a generator{how}: {ours:.0f}, oj {oj:.0f}, {ours / oj:.0f}x", flush=True)
        for name, words in FROM_A_SPEC.items():
            ours, before = medians(
                *(lambda s=start, w=words: rate(s, w, folder) for start in ([JUDGE], old))
            )
            print(f"  {name}: {ours:.0f}, 0.3.0 {before:.0f}, {ours / before:.1f}x", flush=True)


def write_files(folder):
    prepare(folder)
    for name, text in (FILES | {"brute.c": (folder / "a.c").read_text()}).items():
        (folder / name).write_text(text)


def medians(*measures):
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return map(statistics.median, zip(*rounds, strict=True))


def rate(start, words, folder):
    """Over the whole command, with its start-up."""
    options = ["-j2", "--no-cache", f"--time={SECONDS}", "--json=r.json"]
    return fuzz_rate([*start, "fuzz", *words, *options], folder)


def fuzz_rate(command, folder):
    seconds = cost(command, folder).seconds
    (solver,) = json.loads((folder / "r.json").read_text())["problems"][0]["solvers"]
    return solver["inputs"] / seconds


def oj_rate(folder):
    """It goes on until it finds a failure, so it is stopped from outside."""
    command = ["timeout", "-s", "KILL", str(SECONDS), OJ, "generate-input", "python3 gen.py", "2"]
    command += ["--hack-actual=python3 a.py", "--hack-expected=python3 brute.py", "-j2", "-d", "x"]
    oj = cost(command, folder, status=None)
    return len(re.findall("generate input", oj.output)) / oj.seconds


def measure_memory():
    """The judge's own, after each minute of one search."""
    with playground() as folder:
        write_files(folder)
        words = [*FROM_A_SPEC["a list, Python"], "-j2", f"--time={60 * MINUTES + 5}", "--json=-"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([JUDGE, "fuzz", *words], cwd=folder, **streams) as process:
            sizes = []
            for _ in range(MINUTES):
                time.sleep(60)
                status = Path(f"/proc/{process.pid}/status").read_text()
                sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024)
            (solver,) = json.load(process.stdout)["problems"][0]["solvers"]
        listed = ", ".join(f"{size:.0f}" for size in sizes)
        print(f"  {solver['inputs']:,} inputs; {listed} MB; {sizes[-1] / sizes[0]:.2f}x")

"""Does time grow in step with the work, and does memory stay small?"""

from tests.benchmarks.harness import JUDGE, cost, playground, write_sums

COPY = "import shutil, sys\nshutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)\n"
SOLVERS = {
    "add.py": "print(sum(map(int, input().split())))",
    "copy.py": COPY,
    "wrong.py": COPY + "print('extra')",
}


def large_case(end):
    def write(folder, megabytes):
        folder.mkdir()
        for name in ("1.in", "1.out"):
            with open(folder / name, "wb") as file:
                file.writelines(
                    (b"123456 789".ljust(20 - len(end)) + end) * 50_000 for _ in range(megabytes)
                )

    return write


WORK = [
    ("cases", write_sums, 5_000, "add.py", 0),
    ("MB in and out, accepted", large_case(b"\n"), 10, "copy.py", 0),
    ("MB in and out, CRLF, wrong at the end", large_case(b"\r\n"), 10, "wrong.py", 1),
]


def measure():
    for unit, write, size, solver, status in WORK:
        costs = []
        for amount in (size, 10 * size):
            with playground() as folder:
                (folder / f"my_{solver}").write_text(SOLVERS[solver])
                write(folder / "t", amount)
                command = [JUDGE, "run", f"my_{solver}", "--cases", "t", "-j", "2", "--no-cache"]
                costs.append(
                    cost([*command, "--output-limit=128", "--json=r.json"], folder, status)
                )
        small, large = costs
        print(
            f"  {10 * size:,} {unit}: {large.seconds:.1f} s, {large.peak_mb:.0f} MB;"
            f" {large.seconds / small.seconds:.1f}x the time of a tenth"
        )

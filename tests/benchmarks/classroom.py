"""300 solvers on 100 cases, and what the sandbox and a cluster add to a run."""

import statistics
import time

from tests.benchmarks.fuzz import fuzz_rate
from tests.benchmarks.harness import JUDGE, cost, playground, side_by_side, write_sums
from tests.benchmarks.throughput import GENERATOR
from tests.support.browser import CHROMIUM, browser_page
from tests.support.cluster import local_cluster
from tests.support.driver import ADD

MUTATIONS = ["assert a < {n}", "print(0) if a == {n} else None", "print("]


def measure_class():
    with playground() as folder:
        write_sums(folder / "t", 100)
        (folder / "s").mkdir()
        for number in range(300):
            mutation = MUTATIONS[number % 3].format(n=number % 7 * 15) if number % 10 < 3 else ""
            (folder / f"s/student{number}.py").write_text(f"# {number}\n{ADD}{mutation}\n")
        command = [JUDGE, "run", "s", "--cases=t", "-j2", "--csv=r.csv", "--html=r.html"]
        for words in ([], ["--sandbox"]) * 2:  # the second time, the builds are cached
            it = cost([*command, "--no-cache", *words], folder, status=1)
            print(
                f"  {words[0] if words else 'plain'}: {it.seconds:.1f} s, {it.peak_mb:.0f} MB, {len(it.output.splitlines())} lines"
            )
        if CHROMIUM:
            with browser_page() as page:
                started = time.perf_counter()
                page.goto((folder / "r.html").as_uri())
                page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
                seconds = time.perf_counter() - started
            print(
                f"  the page: {(folder / 'r.html').stat().st_size / 1e6:.1f} MB, drawn in {seconds:.1f} s"
            )


def measure_sandbox():
    with playground() as folder:
        (folder / "a.py").write_text(ADD)
        for count, rounds in [(3, 15), (200, 9), (2000, 5)]:
            write_sums(folder / str(count), count)
            command = [JUDGE, "run", "a.py", f"--cases={count}", "-j2", "--no-cache"]
            plain, confined = side_by_side(folder, rounds, command, [*command, "--sandbox"])
            print(
                f"  {count:,} tiny cases: {plain:.2f} s, in the sandbox {confined:.2f} s, {confined / plain:.2f}x"
            )
        (folder / "a.py").write_text("open('scratch', 'w').close()\n" + ADD)
        command = [JUDGE, "run", "a.py", "--cases=200", "-j2", "--no-cache"]
        plain, confined = side_by_side(folder, 5, command, [*command, "--sandbox"])
        print(
            f"  200 with a scratch file: {plain:.2f} s, in the sandbox {confined:.2f} s, {confined / plain:.2f}x"
        )


def measure_cluster():
    """Two workers of one thread on this machine, beside two local jobs."""
    with playground() as folder, local_cluster(folder) as cluster:
        cluster.add_workers("one", "two")
        (folder / "tiny.py").write_text(ADD)
        (folder / "slow.py").write_text("sum(range(4_000_000))\n" + ADD)
        for solver, count in [("tiny.py", 3), ("tiny.py", 10_000), ("slow.py", 300)]:
            write_sums(folder / str(count), count)
            command = [JUDGE, "run", solver, f"--cases={count}", "-j2", "--no-cache"]
            local, remote = side_by_side(
                folder, 3, command, [*command, f"--cluster={cluster.address}"]
            )
            print(
                f"  {solver} on {count:,} cases: {local:.2f} s, on the cluster {remote:.2f} s, {remote / local:.2f}x"
            )
        (folder / "gen.py").write_text(GENERATOR)
        (folder / "brute.py").write_text(ADD)
        command = [JUDGE, "fuzz", "tiny.py", "--against=brute.py", "--gen=gen.py", "-j2"]
        command += ["--time=20", "--no-cache", "--json=r.json"]
        turns = [
            [
                fuzz_rate([*command, *more], folder)
                for more in ([], [f"--cluster={cluster.address}"])
            ]
            for _ in range(3)
        ]
        local, remote = map(statistics.median, zip(*turns, strict=True))
        print(
            f"  fuzz inputs a second: {local:.0f}, on the cluster {remote:.0f}, {local / remote:.2f}x the time"
        )

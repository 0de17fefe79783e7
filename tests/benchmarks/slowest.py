"""How many slow solvers `judge slowest` exposes: `make benchmark ARGS=slowest`.

With PACKAGES=DIR it instead tries the submissions that time out in the Kattis packages within DIR,
wherever a spec lies beside a package as NAME.spec. ONLY is a pattern for the names to try.
"""

import os
import re
import tempfile
from pathlib import Path

import judge
from tests.support.slow_twins import TWINS

SECONDS = float(os.environ.get("SECONDS_EACH", 40))


def measure():
    if root := os.environ.get("PACKAGES"):
        specs = [spec for spec in sorted(Path(root).rglob("*.spec")) if _is_chosen(spec.stem)]
        found = [is_exposed for spec in specs for is_exposed in _of_package(spec)]
        print(f"  exposed {sum(found)} of {len(found)} that time out on the jury's data")
        return
    chosen = {name: twins for name, twins in TWINS.items() if _is_chosen(name)}
    exposed = blamed = 0
    for name, twins in chosen.items():
        with tempfile.TemporaryDirectory() as folder:
            *solvers, spec = twins.write(Path(folder))
            report = judge.slowest(solvers, spec=spec, time=SECONDS, seed=1, no_save=True)
        slow, good = report.solvers
        exposed, blamed = exposed + bool(slow.counterexample), blamed + (good.verdict != "AC")
        share = f"{good.worst_input.time_share:.0%}"
        print(f"  {name}: {_line(slow)}; its twin {good.verdict} at {share}", flush=True)
    print(f"  exposed {exposed} of {len(chosen)}; {blamed} twins did not pass")


def _of_package(spec):
    folder = spec.with_suffix("") / "submissions" / "time_limit_exceeded"
    on_jury_data = judge.run(folder, fail_fast=True).solvers
    for solver in (
        solver for solver in on_jury_data if any(c.verdict == "TLE" for c in solver.cases)
    ):
        path = folder.parent / solver.name
        options = {"spec": spec, "time_limit": solver.time_limit_s, "no_save": True}
        (result,) = judge.slowest(path, time=SECONDS, seed=1, **options).solvers
        print(f"  {spec.stem}/{path.name}: {_line(result)}", flush=True)
        yield result.counterexample is not None


def _is_chosen(name):
    return re.search(os.environ.get("ONLY", ""), name)


def _line(result):
    if (worst := result.worst_input) is None:
        return f"{result.verdict} {result.detail}"
    return f"{result.verdict} at {worst.time_share:.0%} ({worst.shape}; exponent {worst.exponent})"

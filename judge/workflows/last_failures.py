"""Remember the input that each solver failed last, for `debug`."""

import os
from collections.abc import Iterable
from pathlib import Path

from judge.model.problem import Solver
from judge.model.results import ProblemResult
from judge.storage.cache import Cache, Key


def remember_failures(results: Iterable[ProblemResult], cache: Cache) -> None:
    solvers = (solver for result in results for solver in result.solvers)
    for result in (each for each in solvers if os.path.exists(each.solver.path)):
        example = result.counterexample
        failure = example.result if example else result.first_unexpected
        file = failure and failure.evidence and failure.evidence.input_file
        if file := file or (example and cache.export(example.input, ".in")):
            cache.put(_key(result.solver), file.absolute())


def last_failing_input(solver: Solver, cache: Cache) -> Path | None:
    file: Path | None = cache.get(_key(solver))
    return file if file and file.is_file() else None


def _key(solver: Solver) -> Key:
    return Key("last failing input", os.path.realpath(solver.path))

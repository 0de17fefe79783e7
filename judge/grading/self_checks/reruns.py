"""An output must not change from one run to the next, nor from one build to another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.self_checks.base import Outputs, SelfCheck, outputs_of
from judge.model.limits import Allowance
from judge.model.search import SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

_MAX_INPUT_BYTES = 64 * 1024
_HASH_SEEDS = "1", "2", "3"


class Rerun(NamedTuple):
    program: Program
    cause: str  # of a difference, in words


class RerunCheck(SelfCheck):
    kind, _other_output = SelfCheckKind.RERUN, "another run"
    _verdict, _allowance = Verdict.WA, Allowance()

    def __init__(self, oracle: Oracle, reruns: Sequence[Rerun]) -> None:
        super().__init__(oracle)
        self._reruns, self._turns = reruns, cycle(reruns)

    def takes(self, texts: Sequence[bytes]) -> bool:
        """A large input shows no more than small ones do."""
        return max(map(len, texts), default=0) <= _MAX_INPUT_BYTES

    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        limits = self._allowance.apply(solver.setup.limits)
        again = outputs_of(next(self._turns).program, limits, texts, runner)
        for text, one, other in zip(texts, outputs, again, strict=False):
            if one is not None and other is not None and self._differ(text, other, one):
                yield text

    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> Trial | None:
        for program, cause in self._reruns:
            run = runner.run(program, self._allowance.apply(solver.setup.limits), trial.input)
            if run.succeeded and (
                found := self._contradiction(trial, read_all(run.stdout), self._verdict, cause)
            ):
                return found
        return None


class UnoptimizedCheck(RerunCheck):
    """The judge's own build may be the one that is right, so a difference is DIFF."""

    kind, may_give_wa, _other_output = SelfCheckKind.UNOPTIMIZED, False, "at -O0"
    _verdict, _allowance = Verdict.DIFF, Allowance(time_multiplier=2)

    def __init__(self, oracle: Oracle, unoptimized: Program) -> None:
        cause = "undefined behaviour, such as an uninitialised variable: -O0 changes the output"
        super().__init__(oracle, [Rerun(unoptimized, cause)])


def reruns_of(program: Program, *, is_python: bool) -> list[Rerun]:
    """Python orders a set of strings by a seed, which the judge fixes and a contest may not."""
    again = Rerun(program, "its output changes from one run to the next")
    if not is_python:
        return [again] * 2
    return [again, *(_with_hash_seed(program, seed) for seed in _HASH_SEEDS)]


def _with_hash_seed(program: Program, seed: str) -> Rerun:
    seeded = program._replace(
        environment=(*program.environment, ("PYTHONHASHSEED", seed)),
        persistent=program.persistent and replace(program.persistent, is_checked=False),
    )
    return Rerun(seeded, f"its output changes in a run with PYTHONHASHSEED={seed}")

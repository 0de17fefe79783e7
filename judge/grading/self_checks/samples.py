"""With no reference, the samples are the only inputs whose answers are known."""

from collections.abc import Iterator, Sequence

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.self_checks.base import Outputs, SelfCheck
from judge.model.problem import Case
from judge.model.search import SelfCheckKind
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all


class SampleCheck(SelfCheck):
    kind = SelfCheckKind.SAMPLE

    def __init__(self, oracle: Oracle, samples: Sequence[Case]) -> None:
        super().__init__(oracle)
        self.samples = {read_all(case.input): case for case in samples if case.answer is not None}

    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        return iter(self.samples)

    def trial(self, solver: BuiltSolver, text: bytes, runner: Runner) -> Trial:
        if (case := self.samples.get(text)) is None:
            return super().trial(solver, text, runner)
        (trial,) = self._plain.trials([solver], case, runner)
        detail = f"{trial.result.detail} (on {case.name})"
        return trial._replace(result=trial.result._replace(detail=detail))

    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> None:
        return None

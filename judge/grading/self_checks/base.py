"""What the self-checks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from judge.checking.rules import compare_answers
from judge.grading.oracle import GENERATED, BuiltSolver, Oracle, Trial
from judge.grading.task import evidence_of
from judge.model.checking import Comparison
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.model.results import ANOTHER_ANSWER
from judge.model.search import SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.persistent import PersistentRuns
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

Outputs = Sequence[bytes | None]  # None where the run failed


class SelfCheck(ABC):
    kind: SelfCheckKind
    may_give_wa: ClassVar[bool] = True
    _other_output: ClassVar[str] = ""  # what a report calls the output that stands for the answer

    def __init__(self, oracle: Oracle) -> None:
        """`oracle` is the search's. Only its rules for the output are used."""
        how = oracle.check if isinstance(oracle.check, Comparison) else Comparison()
        self._how = how._replace(ignores_free_part=False)
        self._plain = Oracle(how, None, settings=oracle.settings)  # it sees crashes and limits

    def takes(self, texts: Sequence[bytes]) -> bool:
        return True

    @abstractmethod
    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        """Legal inputs that may fail a trial. `outputs` are the solver's, on the `texts`."""

    def trial(self, solver: BuiltSolver, text: bytes, runner: Runner) -> Trial:
        """In fresh processes."""
        trial = self._plain.trial(solver, text, runner)
        return trial if trial.is_failure else self._check(solver, trial, runner) or trial

    @abstractmethod
    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> Trial | None:
        """The failure, if any, of a run that ended well."""

    def _differ(self, text: bytes, one: bytes, other: bytes) -> bool:
        case = Case(GENERATED, text, settings=self._plain.settings)
        return one != other and compare_answers(case, one, other, self._how) is not None

    def _contradiction(
        self, trial: Trial, other: bytes, verdict: Verdict, cause: str
    ) -> Trial | None:
        """`other` is what the solver printed in another way, and stands for the answer."""
        case = Case(GENERATED, trial.input, other, settings=self._plain.settings)
        if (rejection := compare_answers(case, other, trial.output, self._how)) is None:
            return None
        detail = f"{cause}: {rejection.reason}"
        if rejection.is_free and verdict is Verdict.WA:
            verdict, detail = Verdict.DIFF, f"{ANOTHER_ANSWER}, but {detail}"
        evidence = evidence_of(case, trial.output, b"", rejection)
        evidence = evidence._replace(expected_title=self._other_output)
        result = trial.result._replace(verdict=verdict, detail=detail, evidence=evidence)
        return Trial(trial.input, other, result)


class CrashCheck(SelfCheck):
    """For the inputs that are too large for the reference."""

    kind = SelfCheckKind.CRASH

    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        return (text for text, output in zip(texts, outputs, strict=True) if output is None)

    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> None:
        return None


def outputs_of(
    program: Program, limits: Limits, texts: Sequence[bytes], runner: Runner
) -> Iterator[bytes | None]:
    """By persistent runs where they can be had. It ends after a run that breaks a limit."""
    runs = PersistentRuns(program, limits, texts, runner)
    for at, text in enumerate(texts):
        if run := runs[at]:
            yield None if run.exit_code else run.stdout
            continue
        fresh = runner.run(program, limits, text)
        if fresh.stopped:
            return
        yield read_all(fresh.stdout) if fresh.succeeded else None

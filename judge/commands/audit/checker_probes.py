"""Give a checker broken outputs. It must reject each, and not crash."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from judge.checking.checker import Checker
from judge.commands.audit.accepted import AcceptedSolvers
from judge.commands.audit.result import Gap, GapKind
from judge.grading.task import evidence_of
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, size_of
from judge.workflows.searching.cluster import Step

_CASES = 6


def broken_outputs(right: bytes) -> Iterator[tuple[str, bytes]]:
    if tokens := right.split():
        yield "an empty output", b""
        if tokens[1:]:
            yield "an output without its last token", right.rstrip()[: -len(tokens[-1])]
        yield "an output with garbled tokens", re.sub(rb"\S+", b"x?#", right)
        yield "an output whose last token is garbled", right.rstrip() + b"\xff\x00?\n"
    yield "an output with tokens after its end", right + b"\n7 extra\n"


class CheckerProbes:
    def __init__(self, cases: Sequence[Case], accepted: AcceptedSolvers) -> None:
        self.count = 0
        self._cases, self._accepted = cases, accepted
        self._gaps: dict[str, Gap] = {}

    @property
    def gaps(self) -> list[Gap]:
        return [gap for _, gap in sorted(self._gaps.items())]

    def steps(self) -> Iterator[Step]:
        """On the smallest cases, whose evidence is easy to read."""
        if isinstance(checker := self._accepted.oracle.check, Checker) and not checker.drives:
            for case in sorted(self._cases, key=lambda case: size_of(case.input))[:_CASES]:
                yield partial(self._probe, checker, case)

    def _probe(self, checker: Checker, case: Case, runner: Runner) -> None:
        _, program, setup = self._accepted.solvers[0]
        settings = case.settings
        run = runner.run(program, setup.limits, case.input, settings.arguments, settings.files)
        for words, output in broken_outputs(read_all(run.stdout)):
            self.count += 1
            try:
                result = checker.check(case, output, program, runner)
                is_rewarded = result.accepts and (not result.points or result.points.value != 0)
                verb, detail = "accepts" * is_rewarded, result.message
            except BrokenProblem as error:
                verb, detail = "crashes on", str(error)
            if verb:
                summary = f"the checker {verb} {words}"
                evidence = evidence_of(case, output, b"", None)
                gap = Gap(GapKind.CHECKER, summary, read_all(case.input), detail=detail)
                self._gaps.setdefault(summary, gap._replace(evidence=evidence))

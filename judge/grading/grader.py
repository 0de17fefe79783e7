"""Ask a Kattis package's own grader for a subtask's result."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.grading.scores import Graded
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_at

_WORDS = {Verdict.RE: "RTE", Verdict.MLE: "RTE", Verdict.OLE: "WA"}
_ANSWER = re.compile(r"(AC|WA|RTE|TLE|MLE|OLE)\s+(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?)")


class CustomGrader(NamedTuple):
    name: str
    program: Program
    limits: Limits

    def grade(self, runner: Runner, flags: Sequence[str], members: Sequence[Graded]) -> Graded:
        lines = (f"{_WORDS.get(verdict, verdict)} {float(score)}\n" for verdict, score in members)
        run = runner.run(self.program, self.limits, "".join(lines).encode(), flags)
        printed = read_at(run.stdout, 0, 1000).decode(errors="replace").strip()
        if not run.succeeded:
            cause = run.failure_message(self.limits)
        elif found := _ANSWER.fullmatch(printed):
            return Verdict(found[1].replace("RTE", "RE")), float(found[2])
        else:
            cause = f"it printed {printed[:60]!r}, not a verdict and a score"
        raise BrokenProblem(f"the grader {self.name} failed: {cause}")

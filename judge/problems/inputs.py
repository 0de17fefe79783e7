"""Generate and validate inputs with a problem's inputs.py, through inputs_host.py."""

import json
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.execution.program import Program
from judge.execution.runner import Runner
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Case, GeneratedGroup
from judge.storage.blobs import chunks
from judge.storage.files import shown

HOST = Path(__file__).with_name("inputs_host.py")


@dataclass(frozen=True, slots=True)
class Inputs:
    path: Path
    fingerprint: str  # of inputs.py and of the modules beside it that it imports
    host: Program
    limits: Limits  # for one input

    def generate(self, group: GeneratedGroup, cases: Sequence[Case], runner: Runner) -> None:
        """Write and validate these cases' input files. Each depends on its name and the seed."""
        seeds = [f"{group.seed}/{case.name}" for case in cases]
        self._call(cases, seeds, group.function, runner)

    def validate(self, cases: Sequence[Case], runner: Runner) -> None:
        self._call(cases, [None] * len(cases), "", runner)

    def _call(
        self, cases: Sequence[Case], seeds: Sequence[str | None], function: str, runner: Runner
    ) -> None:
        request = {
            "inputs": str(self.path.absolute()),
            "function": function,
            "seconds": self.limits.seconds,
            "items": [(str(case.input), seed) for case, seed in zip(cases, seeds, strict=True)],
        }
        limits = replace(self.limits, seconds=self.limits.seconds * len(cases) + 30)
        run = runner.run(self.host, limits, json.dumps(request).encode())
        replies = b"".join(chunks(run.stdout)).splitlines()
        done = replies.count(b"")
        if done == len(cases):
            return
        case = cases[done]
        name = shown(case.origin) if case.origin else f"the generated case {case.name}"
        if len(replies) > done:
            reason = json.loads(replies[-1])
            raise BrokenProblem(f"{name}: refused by {shown(self.path)}: {reason}")
        if -run.exit_code in (signal.SIGPROF, signal.SIGALRM):
            cause = f"it did not finish within its limit of {self.limits.seconds:g} s"
        elif run.exit_code == 1 and run.stderr:
            cause = run.stderr.decode(errors="replace").rstrip()
        else:
            cause = run.complaint(limits)
        raise BrokenProblem(f"{shown(self.path)} failed on {name}: {cause}")

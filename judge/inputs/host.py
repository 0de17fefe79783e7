"""The judge's side of a problem's inputs.py, which runs in hosts/inputs_host.py."""

import marshal
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case, GeneratedGroup
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import open_blob
from judge.storage.files import display_path

HOSTS = Path(__file__).with_name("hosts")
_BACKSTOP_SECONDS = 86_400  # the host times each call itself


class Inputs(NamedTuple):
    path: Path
    script: Program
    host: Program
    limits: Limits  # for one call

    @property
    def fingerprint(self) -> str:
        return self.script.fingerprint + self.host.fingerprint

    def describe(self, runner: Runner) -> tuple[list[str], str]:
        """The names that inputs.py defines, and the docstring of `every_input`."""
        names, scope = self.call("describe", [()], runner)[0]
        return names, " ".join(scope.split())

    def generate(self, group: GeneratedGroup, cases: Sequence[Case], runner: Runner) -> None:
        """Write and validate these cases' input files. Each depends on its name and the seed."""
        calls = [(group.function, f"{group.seed}/{case.name}", str(case.input)) for case in cases]
        self._call_for_cases("write_case", calls, cases, runner)

    def validate(self, cases: Sequence[Case], runner: Runner) -> None:
        contents = (case.input for case in cases)
        calls = [(content if isinstance(content, bytes) else str(content),) for content in contents]
        self._call_for_cases("refusal", calls, cases, runner)

    def refusal(self, text: bytes, runner: Runner) -> str | None:
        refusal: str | None = self.call("refusal", [(text,)], runner)[0]
        return refusal

    def call(
        self,
        method: str,
        calls: Sequence[tuple[Any, ...]],
        runner: Runner,
        subject: Callable[[int], str] | None = None,
    ) -> list[Any]:
        """The results of some calls to a method of the host. `subject` names one that fails."""
        request = marshal.dumps((self.script.command[1], self.limits.seconds, method, [*calls]))
        limits = self.limits._replace(seconds=_BACKSTOP_SECONDS)
        run = runner.run(self.host, limits, request)
        results = list(unmarshal_all(run.stdout))
        if run.succeeded and (results or not calls):
            return results
        if -run.exit_code in (signal.SIGPROF, signal.SIGALRM):
            cause = f"it did not finish within its limit of {self.limits.seconds:g} s"
        elif run.exit_code == 1 and run.stderr:
            cause = run.stderr.decode(errors="replace").rstrip()
        else:
            cause = run.failure_message(limits)
        where = f" on {subject(min(len(results), len(calls) - 1))}" if subject else ""
        raise BrokenProblem(f"{display_path(self.path)} failed{where}: {cause}")

    def _call_for_cases(
        self,
        method: str,
        calls: Sequence[tuple[Any, ...]],
        cases: Sequence[Case],
        runner: Runner,
    ) -> None:
        def name(index: int) -> str:
            case = cases[index]
            return display_path(case.origin) if case.origin else f"the generated case {case.name}"

        for index, refusal in enumerate(self.call(method, calls, runner, name)):
            if refusal is not None:
                raise BrokenProblem(
                    f"{name(index)}: refused by {display_path(self.path)}: {refusal}"
                )


def unmarshal_all(content: Blob) -> Iterator[Any]:
    with open_blob(content) as stream, suppress(EOFError):
        while True:
            yield marshal.load(stream)

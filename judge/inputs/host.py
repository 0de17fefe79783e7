"""Call the functions of an inputs.py, which runs in a process of its own (hosts/inputs_host.py)."""

import marshal
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case, Generation
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import open_blob

HOSTS = Path(__file__).with_name("hosts")
_BACKSTOP_SECONDS = 86_400  # the host times each call itself


class Host(NamedTuple):
    name: str
    program: Program
    module: Program | None  # the inputs.py; a host without one only runs Hypothesis
    limits: Limits  # for one call

    @property
    def programs(self) -> list[Program]:
        return [program for program in (self.program, self.module) if program]

    def describe(self, runner: Runner) -> tuple[frozenset[str], str]:
        """The names that the module defines, and the docstring of `every_input`."""
        names, scope = self.call("describe", runner)
        return frozenset(names), " ".join(scope.split())

    def generate(self, generation: Generation, cases: Sequence[Case], runner: Runner) -> None:
        """Write these cases' input files. Each depends only on its name and the seed."""
        function, seed = generation
        calls = [(function, f"{seed}/{case.name}", str(case.input)) for case in cases]
        self.call_each(
            "write_case", calls, runner, lambda at: f"the generated case {cases[at].name}"
        )

    def call(self, method: str, runner: Runner, *arguments: object) -> Any:
        return self.call_each(method, [arguments], runner)[0]

    def call_each(
        self,
        method: str,
        calls: Sequence[tuple[Any, ...]],
        runner: Runner,
        subject: Callable[[int], str] | None = None,
    ) -> list[Any]:
        """The results of several calls to one method. `subject` names a call that fails."""
        path = self.module and self.module.command[1]
        request = marshal.dumps((path, self.limits.seconds, method, [*calls]))
        limits = self.limits._replace(seconds=_BACKSTOP_SECONDS)
        run = runner.run(self.program, limits, request)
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
        raise BrokenProblem(f"{self.name} failed{where}: {cause}")


def unmarshal_all(content: Blob) -> Iterator[Any]:
    with open_blob(content) as stream, suppress(EOFError):
        while True:
            yield marshal.load(stream)

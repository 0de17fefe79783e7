"""Call the functions of an inputs.py, which runs in a process of its own (hosts/inputs_host.py)."""

import marshal
import os
import select
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.errors import BrokenProblem, Interrupted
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
        function, seed = generation.function or "generate", generation.seed
        calls = [(function, f"{seed}/{case.name}", str(case.input)) for case in cases]
        names = [f"the generated case {case.name}" for case in cases]
        self.call_each("write_case", calls, runner, names.__getitem__)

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


_ANSWERS = {True: b"y", False: b"n", None: b"x"}
_POLL_SECONDS = 0.01


class RemoteShrinker:
    """Hypothesis shrinks in a host, which writes each candidate to a file, signals on one named
    pipe, and reads the judge's answer from another."""

    def __init__(self, host: Host, check_time: Callable[[], None], scratch: Path) -> None:
        self._host = host
        self._check_time = check_time
        self._runner = Runner(scratch)  # the caller's is busy with the candidates
        self._thread: threading.Thread | None = None
        self._questions = _open_pipe(self._runner.folder / "questions")
        self._answers = _open_pipe(self._runner.folder / "answers")

    def shrink(
        self, method: str, arguments: tuple[object, ...], fails: Callable[[Any], bool | None]
    ) -> str | None:
        """`fails` returns None to stop. Returns the host's warning, if it has one."""
        folder, warning = self._runner.folder, None

        def run_host() -> None:
            nonlocal warning
            with suppress(BrokenProblem, Interrupted):  # the best candidate so far still stands
                warning = self._host.call(method, self._runner, str(folder), *arguments)

        self._thread = threading.Thread(target=run_host)
        self._thread.start()
        poller = select.poll()  # select() takes no descriptor above 1023
        poller.register(self._questions, select.POLLIN)
        while self._thread.is_alive():
            self._check_time()
            if poller.poll(1000 * _POLL_SECONDS):
                os.read(self._questions, 1)
                candidate = marshal.loads((folder / "candidate").read_bytes())
                os.write(self._answers, _ANSWERS[fails(candidate)])
        return warning

    def close(self) -> None:
        self._runner.interrupt()
        if self._thread:
            self._thread.join()
        self._runner.close()
        os.close(self._questions)
        os.close(self._answers)


def _open_pipe(path: Path) -> int:
    os.mkfifo(path)
    return os.open(path, os.O_RDWR)

"""A checker that is one function in Python. It runs in a process of its own (hosts/)."""

import marshal
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case
from judge.runtime.persistent import PersistentRuns
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

HOST = Path(__file__).with_name("hosts") / "check_host.py"
TEXTS = "input", "output", "answer"
_ACCEPTS = marshal.dumps((False, None), 2)
_DEFINITION = re.compile(r"^def check\s*\(", re.MULTILINE)
_FOLLOWS_A_PROTOCOL = re.compile(r"^[^#\n]*(\bargv\b|\bargparse\b|exit\(\s*42\b)", re.MULTILINE)


def is_function(source: str) -> bool:
    """A script may have a function of that name too."""
    return bool(_DEFINITION.search(source)) and not _FOLLOWS_A_PROTOCOL.search(source)


class CheckFunction(NamedTuple):
    module: Program
    parameters: tuple[str, ...]
    # Gives the input's values by their names, if the function takes some. Raises BrokenProblem.
    read_values: Callable[[bytes], Mapping[str, object]] | None = None
    spec: str = ""  # by which it does that

    def call(
        self, host: Program, limits: Limits, case: Case, output: Blob, runner: Runner
    ) -> str | None:
        """Why it rejects the output. Raises ValueError with what it did wrong itself."""
        run = runner.run(host, limits, self._request(case, output))
        if not (run.succeeded and (reply := read_all(run.stdout))):
            raise ValueError(run.failure_message(limits))
        is_broken, message = marshal.loads(reply)
        if is_broken:
            raise ValueError(message)
        return None if message is None else str(message)

    def screen(
        self, host: Program, limits: Limits, outputs: Sequence[tuple[Case, bytes]], runner: Runner
    ) -> list[bool]:
        """Which of them a persistent run accepts."""
        try:
            requests = [self._request(case, output) for case, output in outputs]
        except ValueError:
            return [False] * len(outputs)
        runs = PersistentRuns(_persistent(host, self.module), limits, requests, runner)
        return [run is not None and run.stdout == _ACCEPTS for run in runs]

    def _request(self, case: Case, output: Blob) -> bytes:
        given, answer = read_all(case.input), None if case.answer is None else read_all(case.answer)
        try:
            values = dict(self.read_values(given)) if self.read_values else {}
        except BrokenProblem as error:
            raise ValueError(str(error)) from None
        texts = given, read_all(output), answer
        return marshal.dumps((self.module.command[1], self.parameters, texts, values))


@lru_cache(maxsize=16)
def _persistent(host: Program, module: Program) -> Program:
    mode = module.persistent and module.persistent.through_host(HOST.with_name("_judge_check.py"))
    return host._replace(command=(*host.command, "--persistent"), persistent=mode)

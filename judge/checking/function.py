"""A checker that is one function in Python. It runs in a process of its own (hosts/)."""

import marshal
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

HOST = Path(__file__).with_name("hosts") / "check_host.py"
TEXTS = "input", "output", "answer"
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
        given, answer = read_all(case.input), None if case.answer is None else read_all(case.answer)
        try:
            values = dict(self.read_values(given)) if self.read_values else {}
        except BrokenProblem as error:
            raise ValueError(str(error)) from None
        texts = given, read_all(output), answer
        request = self.module.command[1], self.parameters, texts, values
        run = runner.run(host, limits, marshal.dumps(request))
        if not (run.succeeded and (reply := read_all(run.stdout))):
            raise ValueError(run.failure_message(limits))
        is_broken, message = marshal.loads(reply)
        if is_broken:
            raise ValueError(message)
        return None if message is None else str(message)

"""Run a package's input validators."""

from typing import NamedTuple

from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, Case, CaseSettings
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_at
from judge.storage.files import display_path

_VALID = 42


class InputValidator(NamedTuple):
    name: str
    program: Program
    place: int  # among the package's, which is where a case keeps its flags for it


class InputValidators(NamedTuple):
    members: tuple[InputValidator, ...]
    limits: Limits

    def refusal(self, content: Blob, runner: Runner, settings: CaseSettings) -> str | None:
        for name, program, place in self.members:
            arguments = settings.validator_flags[place] + settings.arguments
            run = runner.run(program, self.limits, content, arguments, settings.files)
            if run.stopped or run.exit_code != _VALID:
                said = b"" if run.stderr else read_at(run.stdout, 0, 1000)
                message = f"{run.failure_message(self.limits)}\n{said.decode(errors='replace')}"
                return f"refused by {name}: {message.rstrip()}"
        return None

    def validate(self, case: Case, runner: Runner) -> None:
        if refusal := self.refusal(case.input, runner, case.settings):
            raise BrokenProblem(
                f"{display_path(case.origin) if case.origin else case.name}: {refusal}"
            )

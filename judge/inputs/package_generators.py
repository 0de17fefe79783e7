"""Make inputs with a package's own generators: its missing cases, and new ones by other seeds."""

import shlex
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from judge.inputs.generators import Generator, Recipe, Sample
from judge.inputs.input_format import InputFormat
from judge.model.building import NamedFiles
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, GeneratorCall
from judge.runtime.program import Program, fill
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.storage.text import read_clean

_BATCH_SECONDS = 0.1


def run_generator(call: GeneratorCall, program: Program, limits: Limits, runner: Runner) -> Blob:
    """Raises BrokenProblem."""
    # Polygon takes 07 or 007 for the test 7.
    for name in (call.file, *(zeros + call.file for zeros in ("0", "00") if call.file.isdigit())):
        named = program._replace(named_files=NamedFiles(output=name))
        if (run := runner.run(named, limits, arguments=call.arguments)).stdout_bytes:
            break
    if not run.succeeded or run.stdout_bytes > limits.output_bytes:
        cause = run.failure_message(limits)
    elif call.file and not run.stdout_bytes:
        cause = f"it wrote no file called {call.file}"
    else:
        return run.stdout
    raise BrokenProblem(f"the generator failed, as `{_command(call)}`: {cause}")


class PackageGenerator(Generator):
    """The seed chooses a command too. None was written for any seed but its own, so an input
    that it fails on, or that is illegal, is dropped."""

    is_users_own, is_heavy = False, True
    name = "the package's generators"

    def __init__(
        self, calls: Sequence[GeneratorCall], programs: Mapping[Path, Program], limits: Limits
    ) -> None:
        self.variety = len(calls)
        self._calls, self._programs, self._limits = calls, programs, limits

    def describe(self, seed: int) -> str:
        return _command(self._call(seed))

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        until = time.monotonic() + _BATCH_SECONDS
        for recipe in recipes:
            call, text = self._call(recipe.seed), b""
            try:
                printed = run_generator(call, self._programs[call.program], self._limits, runner)
                text = read_clean(read_all(printed), self.name)
                failure = "" if text else f"`{_command(call)}` printed nothing"
            except BrokenProblem as error:
                failure = str(error)
            self.refusals.record_call(_command(self._calls[recipe.seed % self.variety]), failure)
            yield [Sample(text, recipe)] if text else []
            if time.monotonic() > until:
                return

    def samples(
        self, recipes: Sequence[Recipe], input_format: InputFormat, runner: Runner
    ) -> Iterator[Sample]:
        # A guessed spec may be too narrow, which matters only if it is to split tests.
        if input_format.is_inferred and not input_format.has_tests:
            input_format = input_format._replace(validator=input_format.other_validator)
        for batch in self.batches(recipes, runner):
            errors = input_format.validation_errors([sample.text for sample in batch], runner)
            for sample, error in zip(batch, errors, strict=True):
                if error:
                    self.refusals.last = str(error)
                else:
                    yield sample

    def _call(self, seed: int) -> GeneratorCall:
        call = self._calls[seed % len(self._calls)]
        return call._replace(arguments=fill(call.arguments, {"seed": seed}))


def _command(call: GeneratorCall) -> str:
    return shlex.join([call.program.stem, *call.arguments])

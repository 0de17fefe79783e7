"""Where the fuzzer's inputs come from: a function in inputs.py, or a program."""

import marshal
import os
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from judge.inputs.host import HOSTS, Inputs, unmarshal_all
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.storage.files import display_path, write_chunks
from judge.storage.text import read_clean


class Recipe(NamedTuple):
    """A seed, and perhaps a way to steer the generator's choices (see hosts/_judge_choices.py)."""

    seed: int
    pattern: list[int] | None = None
    replay: list[int] | None = None

    @property
    def is_steered(self) -> bool:
        return bool(self.pattern) or self.replay is not None


class Sample(NamedTuple):
    """A legal input, and how it came about."""

    text: bytes
    recipe: Recipe
    tape: bytes = b""  # its choices, left packed since few are ever needed

    @property
    def choices(self) -> list[int]:
        return marshal.loads(self.tape) if self.tape else []


class FunctionGenerator(NamedTuple):
    inputs: Inputs
    can_be_steered: bool = True

    @property
    def name(self) -> str:
        return display_path(self.inputs.path)

    def samples(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[Sample]:
        """One for each recipe, except steered ones that fail, and the last ones if it is slow."""
        calls = [(recipe.seed, recipe.pattern, recipe.replay) for recipe in recipes]
        results = self.inputs.call("sample", calls, runner, lambda at: f"seed {recipes[at].seed}")
        for recipe, result in zip(recipes, results, strict=False):
            if result:
                text, tape, refusal = result
                yield from if_legal(Sample(text, recipe, tape), refusal, self.name)


class ProgramGenerator(NamedTuple):
    """`PROGRAM SEED`. A Python script runs on a tape; any other program runs as it is."""

    source: Path
    program: Program
    limits: Limits
    input_format: InputFormat
    can_be_steered: bool = False

    @property
    def name(self) -> str:
        return display_path(self.source)

    def on_tape(self) -> "ProgramGenerator":
        python, *rest = self.program.command
        at = rest.index(str(self.source))
        command = python, *rest[:at], str(HOSTS / "generator_host.py"), *rest[at:]
        preload = "_judge_choices", *self.program.preload
        if re.search(rb"^(import|from) [^#\n]*\bnumpy\b", self.source.read_bytes(), re.MULTILINE):
            preload += ("numpy.random",)  # importing it takes far longer than an input does
        program = self.program._replace(command=command, preload=preload)
        return self._replace(program=program, can_be_steered=True)

    def samples(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[Sample]:
        while recipes:
            count = len(recipes) if self.can_be_steered and self.program.is_pure else 1
            made = self._run(recipes[:count], runner)
            recipes = recipes[len(made) :]
            for sample in filter(None, made):
                refusal = self.input_format.refusal(sample.text, runner)
                yield from if_legal(sample, refusal, self.name)

    def _run(self, recipes: Sequence[Recipe], runner: Runner) -> list[Sample | None]:
        """What one process makes of the first few recipes: at least of one."""
        tapes = runner.folder / "tapes"
        tapes.unlink(missing_ok=True)
        separator = os.urandom(16).hex().encode()
        if self.can_be_steered:
            steering = [(recipe.seed, recipe.pattern, recipe.replay) for recipe in recipes]
            arguments = [str(write_chunks(tapes, [marshal.dumps((separator, steering), 2)]))]
        else:
            arguments = [str(recipes[0].seed)]
        run = runner.run(self.program, self.limits, arguments=arguments)
        texts = read_all(run.stdout).split(separator)
        choices = list(unmarshal_all(tapes))[1:] if self.can_be_steered else []
        made: list[Sample | None] = [
            Sample(read_clean(text, self.name), recipe, tape or b"")
            for recipe, (text, tape) in zip(recipes, zip_longest(texts, choices), strict=False)
        ]
        if run.succeeded and run.stdout_bytes <= self.limits.output_bytes:
            return made
        if (last := recipes[len(made) - 1]).is_steered:
            return [*made[:-1], None]
        raise BrokenProblem(
            f"the generator {self.name} failed on seed {last.seed}: {run.failure_message(self.limits)}"
        )


def if_legal(sample: Sample, refusal: str | None, generator: str) -> Iterator[Sample]:
    if refusal is None:
        yield sample
    elif not sample.recipe.is_steered:
        raise BrokenProblem(
            f"{generator} made an illegal input from seed {sample.recipe.seed}: {refusal}\n"
            + sample.text[:400].decode(errors="replace")
        )

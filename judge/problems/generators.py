"""Where the fuzzer's inputs come from: a function in inputs.py, or a program."""

import marshal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.execution.program import Program
from judge.execution.runner import Runner
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.problems.input_format import InputFormat
from judge.problems.inputs import HOSTS, Inputs
from judge.storage.blobs import chunks
from judge.storage.files import shown
from judge.storage.text import clean


@dataclass(frozen=True, slots=True)
class Recipe:
    """A seed, and perhaps a way to steer the generator's choices (see hosts/_judge_choices.py)."""

    seed: int
    pattern: list[int] | None = None
    replay: list[int] | None = None

    @property
    def is_steered(self) -> bool:
        return bool(self.pattern) or self.replay is not None


@dataclass(frozen=True, slots=True)
class Sample:
    """A legal input, and how it came about."""

    text: bytes
    recipe: Recipe
    tape: bytes = b""  # its choices, left packed since few are ever needed

    @property
    def choices(self) -> list[int]:
        return marshal.loads(self.tape) if self.tape else []


@dataclass(frozen=True, slots=True)
class FunctionGenerator:
    inputs: Inputs
    can_be_steered = True

    @property
    def name(self) -> str:
        return shown(self.inputs.path)

    def samples(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[Sample]:
        """One for each recipe, except steered ones that fail, and the last ones if it is slow."""
        calls = [(recipe.seed, recipe.pattern, recipe.replay) for recipe in recipes]
        results = self.inputs.call("sample", calls, runner, lambda at: f"seed {recipes[at].seed}")
        for recipe, result in zip(recipes, results, strict=False):
            if result:
                text, tape, refusal = result
                yield from if_legal(Sample(text, recipe, tape), refusal, self.name)


@dataclass(frozen=True, slots=True)
class ProgramGenerator:
    """`PROGRAM SEED`. A Python script runs on a tape; any other program runs as it is."""

    source: Path
    program: Program
    limits: Limits
    input_format: InputFormat
    can_be_steered: bool = False

    @property
    def name(self) -> str:
        return shown(self.source)

    def on_tape(self) -> "ProgramGenerator":
        python, *rest = self.program.command
        at = rest.index(str(self.source))
        command = python, *rest[:at], str(HOSTS / "generator_host.py"), *rest[at:]
        preload = "_judge_choices", *self.program.preload
        program = replace(self.program, command=command, preload=preload)
        return replace(self, program=program, can_be_steered=True)

    def samples(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[Sample]:
        for recipe in recipes:
            if sample := self._sample(recipe, runner):
                refusal = self.input_format.refusal(sample.text, runner)
                yield from if_legal(sample, refusal, self.name)

    def _sample(self, recipe: Recipe, runner: Runner) -> Sample | None:
        arguments = [str(recipe.seed)]
        steering = marshal.dumps((recipe.pattern, recipe.replay), 2)
        with open(runner.folder / "tape", "w+b", buffering=0) as file:
            if self.can_be_steered:
                file.write(steering)
                arguments.append(str(file.name))
            run = runner.run(self.program, self.limits, arguments=arguments)
            file.seek(0)
            tape = file.readall()
        (runner.folder / "tape").unlink()
        if run.succeeded and run.stdout_bytes <= self.limits.output_bytes:
            text = b"".join(clean(chunks(run.stdout), self.source))
            return Sample(text, recipe, b"" if tape == steering else tape)
        if recipe.is_steered:
            return None
        raise BrokenProblem(
            f"the generator {self.name} failed on seed {recipe.seed}: {run.complaint(self.limits)}"
        )


def if_legal(sample: Sample, refusal: str | None, generator: str) -> Iterator[Sample]:
    if refusal is None:
        yield sample
    elif not sample.recipe.is_steered:
        raise BrokenProblem(
            f"{generator} made an illegal input from seed {sample.recipe.seed}: {refusal}\n"
            + sample.text[:400].decode(errors="replace")
        )

"""Make inputs for the fuzzer: by a function, a Hypothesis strategy or a program."""

import marshal
import os
import re
import shlex
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.inputs.host import HOSTS, Host, RemoteShrinker
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Blob, is_flag
from judge.runtime.persistent import PersistentRun, PersistentRuns
from judge.runtime.program import Program, Run, fill
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, read_at, size_of
from judge.storage.files import display_path
from judge.storage.text import first_lines, read_clean, whole_characters

if TYPE_CHECKING:
    from judge.spec.model import Spec

MAX_SEED = 2**31  # a generator may read its seed into an int
_EXAMPLES = 100  # of a strategy, for each seed
_SURVEYED, _SURVEY_SECONDS, _SURVEY_BYTES = 300, 2, 2**21
_WANTS_ARGUMENTS = re.compile(rb"usage|argv|argument|\bopts?\b", re.IGNORECASE)


class Recipe(NamedTuple):
    """A seed, and perhaps a way to steer the generator's choices (see hosts/_judge_choices.py)."""

    seed: int
    size: int = 0  # for a program that takes {size}
    bits: int | None = None  # of the values that a spec gives, if not all
    pattern: list[int] | None = None
    replay: list[int] | None = None
    extreme: int | None = None  # which of a spec's extreme inputs, in place of a random one

    @property
    def is_steered(self) -> bool:
        return bool(self.pattern) or self.replay is not None

    def __str__(self) -> str:
        return f"seed {self.seed}" + f" at size {self.size}" * bool(self.size)


class Sample(NamedTuple):
    """A generated input, and how to make it again."""

    text: bytes
    recipe: Recipe
    packed_choices: bytes = b""  # few samples' choices are ever needed

    @property
    def choices(self) -> list[int]:
        return marshal.loads(self.packed_choices) if self.packed_choices else []


Test = Callable[[bytes], bool]  # whether a candidate fails
Check = Callable[[], None]  # raises when it is time to stop


class Refusals:
    """Why a generator gave no input for some seeds."""

    def __init__(self) -> None:
        self.last = ""
        self._calls, self._failures = Counter[str](), Counter[str]()  # by command
        self._causes: dict[str, str] = {}

    def record_call(self, command: str, failure: str) -> None:
        self._calls[command] += 1
        if failure:
            self._failures[command] += 1
            self.last = self._causes[command] = failure

    def add(self, other: "Refusals") -> None:
        self.last = other.last or self.last
        self._calls += other._calls
        self._failures += other._failures
        self._causes |= other._causes

    def warnings(self) -> Iterator[str]:
        """For each command that fails on most calls."""
        for command, failures in self._failures.items():
            if failures > 1 and 2 * failures > (calls := self._calls[command]):
                cause = " ".join(self._causes[command].split())[:300]
                yield f"`{command}` failed on {failures:,} of {calls:,} calls; last, {cause}"


class Generator(ABC):
    name: str
    spec: "Spec | None" = None  # if its inputs come from one
    is_users_own = True  # so the user can mend it if it repeats itself
    can_be_steered = False
    is_heavy = False  # most of its inputs are large, so it must not take others' time
    variety = 1  # how many commands it has; consecutive seeds take them in turn
    shrink: Callable[[Sample, Test, Check, Runner], None] | None = None  # if it has its own way

    @cached_property
    def refusals(self) -> Refusals:
        return Refusals()

    @abstractmethod
    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        """Samples, not yet validated, a few at a time. Steered recipes that fail are left out."""

    def describe(self, seed: int) -> str:
        return f"seed {seed} of {self.name}"

    def survey(self, runner: Runner) -> list[bytes]:
        """Up to a few hundred of its inputs, to infer a spec from."""
        texts: list[bytes] = []
        deadline = time.monotonic() + _SURVEY_SECONDS
        for batch in self.batches([Recipe(at, 1 + at // 8) for at in range(1, _SURVEYED)], runner):
            texts += [sample.text for sample in batch]
            if time.monotonic() > deadline or sum(map(len, texts)) > _SURVEY_BYTES:
                break
        return texts

    def samples(
        self, recipes: Sequence[Recipe], input_format: InputFormat, runner: Runner
    ) -> Iterator[Sample]:
        """Legal samples. An illegal one is the generator's fault, unless it was steered."""
        for batch in self.batches(recipes, runner):
            errors = input_format.validation_errors([sample.text for sample in batch], runner)
            for sample, error in zip(batch, errors, strict=True):
                if error is None:
                    yield sample
                elif not sample.recipe.is_steered:
                    raise BrokenProblem(
                        f"{self.name} made an illegal input from {sample.recipe}: {error}\n"
                        f"The input begins:\n{first_lines(sample.text)}"
                    )


class FunctionGenerator(Generator):
    """`generate(rng)` in inputs.py."""

    can_be_steered = True

    def __init__(self, host: Host) -> None:
        self.name, self._host = host.name, host

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        calls = [(recipe.seed, recipe.pattern, recipe.replay) for recipe in recipes]
        while calls:  # the host returns early if it is slow
            results = self._host.call_each(
                "sample", calls, runner, lambda at: f"seed {calls[at][0]}"
            )
            pairs = zip(recipes, results, strict=False)
            yield [Sample(made[0], recipe, made[1]) for recipe, made in pairs if made]
            recipes = recipes[len(results) :]
            del calls[: len(results)]


class StrategyGenerator(Generator):
    """`strategy` in inputs.py. One seed gives many examples."""

    def __init__(self, host: Host) -> None:
        self.name, self._host, self.shrink = host.name, host, partial(_shrink_example, host)

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        recipe = Recipe(recipes[0].seed)
        texts = self._host.call("examples", runner, recipe.seed, _EXAMPLES)
        yield [Sample(text, recipe) for text in texts]


def _shrink_example(
    host: Host, sample: Sample, fails: Test, check_time: Check, runner: Runner
) -> None:
    with closing(RemoteShrinker(host, check_time, runner.folder)) as shrinker:
        shrinker.shrink("shrink_example", (sample.recipe.seed, _EXAMPLES, sample.text), fails)


class ProgramGenerator(Generator):
    """A program whose arguments hold {seed}, and perhaps {size}."""

    def __init__(
        self, source: Path, program: Program, arguments: Sequence[str], limits: Limits
    ) -> None:
        self._template = arguments
        self.name, self._file_name = display_path(source), source.name
        self._program = program
        self._limits = limits

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        for recipe in recipes:
            run = runner.run(self._program, self._limits, arguments=self._arguments(recipe))
            self._require_success(run, recipe, run.stdout)
            yield [Sample(read_clean(read_all(run.stdout), self.name), recipe)]

    def _arguments(self, recipe: Recipe) -> list[str]:
        return list(fill(self._template, {"seed": recipe.seed, "size": recipe.size}))

    def _require_success(self, run: Run, recipe: Recipe, printed: Blob) -> bool:
        """Returns whether it succeeded. Only a steered run may fail."""
        succeeded = run.succeeded and run.stdout_bytes <= self._limits.output_bytes
        if succeeded and run.written_file and not read_at(printed, 0, 4096).strip():
            raise BrokenProblem(
                f"the generator {self.name} printed nothing, but wrote {run.written_file}; "
                "it must print its input to standard output"
            )
        if succeeded or recipe.is_steered:
            return succeeded
        lines = [
            f"the generator {self.name} failed on {recipe}: {run.failure_message(self._limits)}"
        ]
        # A complaint is short, or is the last thing that it printed.
        end = whole_characters(read_at(printed, max(0, size_of(printed) - 400), 400))
        if end.strip() and not run.stopped and (not run.stderr or size_of(printed) <= 400):
            last = b"\n".join(end.strip().splitlines()[-6:])
            lines += ["It printed:", last.decode(errors="replace")]
        lines.append(f"It was called as: {shlex.join([self.name, *self._arguments(recipe)])}")
        if self._template == ("{seed}",) and _WANTS_ARGUMENTS.search(run.stderr + end):
            lines.append(f"To give it other arguments: --gen '{self.name} 5 {{seed}}'")
        elif self._template[-1] == "{seed}" and is_flag(flag := "".join(self._template[-2:-1])):
            lines.append(
                f"The seed may have become the value of {flag}; write {{seed}} before that."
            )
        raise BrokenProblem("\n".join(lines))


class ScriptGenerator(ProgramGenerator):
    """A Python program, run unchanged by hosts/generator_host.py, which records its choices."""

    can_be_steered = True

    def batches(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[list[Sample]]:
        hosted, marker = _hosted(self._program, self._file_name), os.urandom(16).hex().encode()
        calls = ((self._arguments(each), each.seed, each.pattern, each.replay) for each in recipes)
        requests = [marshal.dumps((marker, *call), 2) for call in calls]
        runs = PersistentRuns(hosted, self._limits, requests, runner)
        samples: list[Sample] = []
        for at, recipe in enumerate(recipes):
            if samples and not (runs.has_made(at) and _has_succeeded(runs[at])):
                yield samples
                samples = []
            quick = runs[at] if recipes[1:] else None
            if quick and not quick.exit_code:
                text, choices = _without_choices(quick.stdout, marker)
            elif quick and recipe.is_steered:
                continue
            else:
                run = runner.run(hosted, self._limits, requests[at])
                text, choices = _without_choices(read_all(run.stdout), marker)
                if not self._require_success(run, recipe, text):
                    continue
            samples.append(Sample(read_clean(text, self.name), recipe, choices))
        yield samples


def _has_succeeded(run: PersistentRun | None) -> bool:
    return run is not None and run.exit_code == 0


def _without_choices(printed: bytes, marker: bytes) -> tuple[bytes, bytes]:
    before, _, rest = printed.partition(marker)
    choices, _, after = rest.partition(marker)
    return before + after, choices


@lru_cache(maxsize=16)
def _hosted(program: Program, file_name: str) -> Program:
    """This is worked out where it runs, since a cluster's worker has paths of its own."""
    script = next(path for path in map(Path, program.command[1:]) if path.name == file_name)
    # Importing numpy takes far longer than an input does.
    uses_numpy = re.search(rb"(?m)^(import|from) [^#\n]*\bnumpy\b", script.read_bytes())
    host, module = HOSTS / "generator_host.py", HOSTS / "_judge_generator.py"
    return program.through_host(host, module, file_name, *["numpy.random"] * bool(uses_numpy))

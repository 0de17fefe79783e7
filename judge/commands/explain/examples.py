"""Gather inputs that a solver fails, and inputs like them that it passes."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, zip_longest
from random import Random

from judge.commands.explain.runs import Runs
from judge.grading.oracle import Oracle
from judge.grading.screening import Screening
from judge.inputs.generators import Sample
from judge.inputs.input_format import InputFormat
from judge.inputs.mutators import Mutator, Parent
from judge.model.errors import BrokenProblem
from judge.model.limits import MB
from judge.model.problem import Case
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, size_of
from judge.workflows.searching.cluster import Step
from judge.workflows.searching.slow_sizes import SlowSizes

_ENOUGH_FAILING, _ENOUGH, _MAX_EXAMPLES, _MAX_BYTES = 40, 700, 20_000, 32 * MB
_FIRST_BATCH, _MAX_BATCH, _MAX_BARREN_BATCHES = 8, 128, 4
_MAX_PARENT_BYTES, _TESTS_TOGETHER = 4096, 4
_CHOSEN_FAILING, _CHOSEN_PASSING = 40, 120
_QUICK_SECONDS = 0.001


@dataclass(eq=False)
class Example:
    """A case, and what the solver does on it."""

    case: Case
    passes: bool
    output: bytes | None  # None after a crash or a broken limit
    seconds: float
    sample: Sample | None = None  # if it can be mutated
    lines: frozenset[int] | None = None  # that it runs, once it is traced
    mutants_run: int = 0
    mutants_broken: int = 0

    @property
    def size(self) -> int:
        return size_of(self.case.input)

    def runs(self, line: int) -> bool:
        return self.lines is None or line in self.lines


class Examples:
    """Safe to share between threads. The first failing one is the input that is shown."""

    def __init__(self, program: Program, runs: Runs, first: Example, *, is_slow: bool) -> None:
        """Unless the solver `is_slow`, an input that it is slow on shows nothing."""
        self.failing, self.passing = [first], list[Example]()
        self._program, self._runs, self._is_slow = program, runs, is_slow
        self._seconds = 0.02 if is_slow else max(0.02, first.seconds)
        self._seen = {hash(read_all(first.case.input))}
        self._slow_sizes, self._bytes, self._barren_batches = SlowSizes(), 0, 0

    def add_cases(self, cases: Sequence[Case], seconds: float, runner: Runner) -> None:
        """The solver has taken up to so long on them."""
        new = [
            case for case in cases if not isinstance(case.input, bytes) or self._is_new(case.input)
        ]
        self.add(new, runner, seconds=0 if self._is_slow else seconds)

    def add(
        self,
        cases: Sequence[Case],
        runner: Runner,
        samples: Sequence[Sample | None] = (),
        seconds: float = 0,
    ) -> list[Example]:
        jobs, added = [(case, ()) for case in cases], []
        endings = self._runs.endings(self._program, jobs, max(seconds, self._seconds), runner)
        for case, sample, ending in zip(
            cases, samples or [None] * len(cases), endings, strict=True
        ):
            if self._is_slow or not ending.is_timeout:
                added.append(example := Example(case, *ending[:3], sample))
                (self.passing if ending.passes else self.failing).append(example)
                self._bytes += example.size
        return added

    def growing_steps(
        self, mutator: Mutator, oracle: Oracle, input_format: InputFormat, seed: int
    ) -> Iterator[Step]:
        """Until there are enough, or no new ones come."""
        for number in count():
            total = len(self.failing) + len(self.passing)
            has_enough = total > _ENOUGH and len(self.failing) > _ENOUGH_FAILING
            is_full = total > _MAX_EXAMPLES or self._bytes > _MAX_BYTES
            if has_enough or is_full or self._barren_batches > _MAX_BARREN_BATCHES:
                return
            size, rng = min(_FIRST_BATCH << min(number, 8), _MAX_BATCH), Random(f"{seed} {number}")
            yield partial(self._grow, mutator, oracle, input_format, size, rng)

    def adopt(self, mutator: Mutator, runner: Runner) -> None:
        """Let the inputs so far be parents."""
        for example in (*self.failing, *self.passing)[:_MAX_BATCH]:
            if example.size <= _MAX_PARENT_BYTES:
                example.sample = next(
                    iter(mutator.adopted([read_all(example.case.input)], runner)), None
                )

    def chosen(self) -> tuple[list[Example], list[Example]]:
        """A few quick ones that fail and some more that pass, with answers of all kinds."""
        first, *others = self.failing
        typical = statistics.median(each.seconds for each in (first, *self.passing))
        most = max(3 * typical, _QUICK_SECONDS, first.seconds * (not self._is_slow))
        failing = [each for each in others if each.seconds <= most or self._is_slow]
        passing = [each for each in self.passing if each.seconds <= most]
        return [first, *_varied(failing, _CHOSEN_FAILING - 1)], _varied(passing, _CHOSEN_PASSING)

    def _grow(
        self,
        mutator: Mutator,
        oracle: Oracle,
        input_format: InputFormat,
        size: int,
        rng: Random,
        runner: Runner,
    ) -> None:
        parents: list[Parent] = []
        for examples, share in ((self.failing, 2), (self.passing, 8)):
            samples = [each.sample for each in examples[:_ENOUGH] if each.sample]
            parents += map(Parent, rng.choices(samples, k=size // share) if samples else ())
        texts: dict[bytes, Sample | None] = {}
        with suppress(BrokenProblem):  # the search has reported what is wrong with a generator
            made = mutator.mutants(parents, rng, runner) + mutator.fresh(size // 2, rng, runner)
            for sample in made:
                is_parent = len(sample.text) <= _MAX_PARENT_BYTES
                for text in self._parts(sample.text, input_format, runner):
                    texts[text] = sample if is_parent and text == sample.text else None
        new = [text for text in texts if self._is_new(text)]
        self._barren_batches = 0 if new else self._barren_batches + 1
        for start in range(0, len(new), _MAX_BATCH):
            cases = list(self._answered(new[start : start + _MAX_BATCH], oracle, runner))
            self.add(cases, runner, [texts[read_all(case.input)] for case in cases])

    def _parts(self, text: bytes, input_format: InputFormat, runner: Runner) -> Iterator[bytes]:
        """Each test of a file alone and, where the failure takes several, a few together."""
        if not input_format.has_tests:
            yield text
            return
        tests, shown = input_format.split([text, read_all(self.failing[0].case.input)], runner)
        for size in (1, _TESTS_TOGETHER)[: 1 + (len(shown) > 1)]:
            groups = (tests[start : start + size] for start in range(0, len(tests[:_ENOUGH]), size))
            yield from (input_format.join(group, runner) for group in groups)

    def _answered(self, texts: list[bytes], oracle: Oracle, runner: Runner) -> Iterator[Case]:
        texts = [text for text in texts if text not in self._slow_sizes]
        screening = Screening(oracle, texts, runner)
        for at, text in enumerate(texts):
            try:
                yield screening.case(at)
                self._slow_sizes.add(text, is_timeout=False)
            except BrokenProblem as error:
                if error.is_limit:
                    self._slow_sizes.add(text, is_timeout=True)
                    return

    def _is_new(self, text: bytes) -> bool:
        is_new = hash(text) not in self._seen
        self._seen.add(hash(text))
        return is_new


def _varied(examples: Sequence[Example], most: int) -> list[Example]:
    """The kinds of answer and of size take turns."""
    kinds: dict[tuple[bytes, int], list[Example]] = defaultdict(list)
    for each in examples:
        answer = each.case.answer if isinstance(each.case.answer, bytes) else b""
        kinds[answer if len(answer) < 5 else b"", each.size.bit_length()].append(each)
    by_answer: dict[object, list[list[Example]]] = defaultdict(list)
    for (answer, _), alike in kinds.items():
        by_answer[answer].append(alike)
    return _in_turns([_in_turns(lists) for lists in by_answer.values()])[:most]


def _in_turns(lists: Sequence[Sequence[Example]]) -> list[Example]:
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each]

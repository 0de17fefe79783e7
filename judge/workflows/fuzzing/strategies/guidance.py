"""The coverage-guided part of a search: mutate the corpus, and keep what reaches something new.

It only proposes inputs. They are judged as any others are, by the programs' plain builds.
"""

import time
from collections import Counter, deque
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from judge.inputs.generators import Sample
from judge.inputs.mutators import Mutator
from judge.model.limits import Limits
from judge.runtime.persistent import PersistentRun, PersistentRuns
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all
from judge.workflows.fuzzing.records import digest_of
from judge.workflows.fuzzing.seen import SeenInputs
from judge.workflows.fuzzing.strategies.corpus import MAX_INPUT_BYTES, Corpus
from judge.workflows.searching.slow_sizes import SlowSizes

_MUTANTS, _FRESH_INPUTS, _FIRST_FRESH_INPUTS = 112, 16, 32  # of a generation
_STEP_SECONDS = 0.1
_RUN_SECONDS, _FRESH_RUN_SECONDS = 0.06, 1.0  # a slower input would make a costly parent
_MAX_FIRST_TIMEOUTS, _MAX_BARREN_GENERATIONS = 3, 8
_PATIENCE, _LEAST_PATIENCE = 3, 400  # inputs with nothing new, as a multiple of those before
_SEEN_BITS = 25
REFERENCE = 0  # its number; the solvers count from 1


class Observed(NamedTuple):
    """A program whose runs give the feedback."""

    number: int  # the same throughout a search
    program: Program  # with coverage, if it can have that
    limits: Limits


class Guidance:
    """One thread at a time takes its steps. Their inputs depend only on the seed, apart from
    those that are about as slow as `_RUN_SECONDS`."""

    def __init__(
        self, mutator: Mutator, samples: Sequence[bytes], corpus: Corpus, seed: int
    ) -> None:
        self.mutator, self.corpus = mutator, corpus
        self._samples: Sequence[bytes] | None = samples
        self._rng, self._seen = Random(f"guidance {seed}"), SeenInputs(_SEEN_BITS)
        self._waiting: deque[Sample] = deque()
        self._barren_generations, self._slow_sizes = 0, SlowSizes()
        self._timeouts, self._answered = Counter[int](), set[int]()  # by programs' numbers

    @property
    def is_exhausted(self) -> bool:
        return self._barren_generations >= _MAX_BARREN_GENERATIONS

    @property
    def is_stalled(self) -> bool:
        last = self.corpus.offered_at_last_feature
        return self.corpus.offered > _PATIENCE * last + _LEAST_PATIENCE

    def propose(
        self, observed: Sequence[Observed], runner: Runner, *, is_complete: bool
    ) -> tuple[list[Sample], list[Sample]]:
        """The next inputs, and those of them that joined the corpus. The first program gives the
        answers. An input on which the reference is slow is left out, so that a brute force gets
        those that it can answer. So is one on which all goes well, if the programs are a list that
        `is_complete`."""
        self._waiting = deque(s for s in self._waiting if s.text not in self._slow_sizes)
        if not self._waiting:
            self._waiting += self._next_generation(runner)
        is_complete &= not any(map(self._is_too_slow, observed))
        observed = [each for each in observed if not self._is_too_slow(each)]
        texts = [sample.text for sample in self._waiting][: None if observed else _FRESH_INPUTS]
        runs = [
            PersistentRuns(each.program, each.limits, texts, runner, run_seconds=_RUN_SECONDS)
            for each in observed
        ]
        proposed, kept, until = [], [], time.monotonic() + _STEP_SECONDS
        for at in range(len(texts)):
            is_over = time.monotonic() > until or any(each.timeouts for each in runs)
            if at and is_over and not all(each.has_made(at) for each in runs):
                break
            sample, pairs = self._waiting.popleft(), zip(observed, runs, strict=True)
            results = [self._run(*pair, at, sample, runner) for pair in pairs]
            if self._answered.issuperset(each.number for each in observed):
                self._slow_sizes.add(sample.text, is_timeout=None in results)
            is_unanswered = observed and observed[0].number == REFERENCE and results[0] is None
            endings = {(run.exit_code, run.stdout) if run else (-1, b"") for run in results}
            has_passed = is_complete and len(endings) == 1 and not endings.pop()[0]
            if is_kept := self._offer(sample, observed, results):
                kept.append(sample)
            if is_kept or not (is_unanswered or has_passed):
                proposed.append(sample)
        return proposed, kept

    def _next_generation(self, runner: Runner) -> list[Sample]:
        mutator, rng = self.mutator, self._rng
        if self._samples is not None:
            made, self._samples = mutator.adopted(self._samples, runner), None
            made += mutator.fresh(_FIRST_FRESH_INPUTS, rng, runner)
        else:
            made = mutator.mutants(self.corpus.parents(_MUTANTS, rng), rng, runner)
            made += mutator.fresh(_FRESH_INPUTS, rng, runner)
        small = (sample for sample in made if len(sample.text) <= MAX_INPUT_BYTES)
        small = (sample for sample in small if sample.text not in self._slow_sizes)
        new = [sample for sample in small if self._seen.add(digest_of(sample.text))]
        self._barren_generations = 0 if new else self._barren_generations + 1
        return new

    def _is_too_slow(self, observed: Observed) -> bool:
        """As one that fills a large table before it reads its input."""
        number = observed.number
        return number not in self._answered and self._timeouts[number] >= _MAX_FIRST_TIMEOUTS

    def _run(
        self, observed: Observed, runs: PersistentRuns, at: int, sample: Sample, runner: Runner
    ) -> PersistentRun | None:
        run = runs[at]
        if run is None and not observed.program.is_persistent:
            limits = observed.limits._replace(seconds=_FRESH_RUN_SECONDS)
            fresh = runner.run(observed.program, limits, sample.text)
            output = read_all(fresh.stdout)
            run = None if fresh.stopped else PersistentRun(fresh.exit_code, 0, output, b"")
        self._timeouts[observed.number] += run is None
        self._answered |= {observed.number} if run else set()
        return run

    def _offer(
        self, sample: Sample, observed: Sequence[Observed], results: Sequence[PersistentRun | None]
    ) -> bool:
        runs = [run for run in results if run]
        if len(runs) < len(results) or (runs and runs[0].exit_code):
            return False
        features = {
            (each.number, feature): gap
            for each, run in zip(observed, runs, strict=True)
            for feature, gap in run.features
        }
        answer = runs[0].stdout if runs else b""
        return self.corpus.offer(sample, features, answer, sum(run.steps for run in runs))

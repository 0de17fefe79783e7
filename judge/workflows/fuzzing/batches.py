"""Make the inputs of a batch of seeds and run solvers on them, here or on a cluster's worker."""

import math
import time
from collections import abc
from collections.abc import Iterator

from judge.inputs.generators import Sample
from judge.inputs.input_format import MAX_PACK_BYTES
from judge.model.errors import BrokenProblem
from judge.model.search import MIN_INPUTS
from judge.runtime.runner import Runner
from judge.workflows.fuzzing.judging import File, run_files
from judge.workflows.fuzzing.records import (
    FuzzBatch,
    Generated,
    HelperFailed,
    Offered,
    Report,
    State,
    digest_of,
)

_GATHER_SECONDS = 0.05  # files that are made within this go to each program in one request


def run_batch(batch: FuzzBatch, state: State, runner: Runner) -> abc.Generator[Report, None, None]:
    """Lazily: what its caller makes of one report decides what is run next."""
    recipes = batch.recipes
    if batch.steering:
        patterns = batch.steering.call("patterns", runner, recipes[0].seed, len(recipes))
        pairs = zip(recipes, patterns, strict=False)
        recipes = [recipe._replace(pattern=pattern) for recipe, pattern in pairs]
    files: list[File] = []
    due = math.inf
    for item in _made(batch._replace(recipes=recipes), state, runner):
        if isinstance(item, Generated | Offered):
            yield item
            continue
        files += [item] if isinstance(item, File) else []
        due = min(due, time.monotonic() + _GATHER_SECONDS)
        if isinstance(item, HelperFailed) or time.monotonic() > due:
            yield from run_files(files, batch, state, runner)
            files, due = [], math.inf
        if isinstance(item, HelperFailed):
            yield item
    yield from run_files(files, batch, state, runner)


def _made(
    batch: FuzzBatch, state: State, runner: Runner
) -> Iterator[Generated | Offered | File | HelperFailed]:
    rules, gathered, size, is_first = batch.input_format, list[Sample](), 0, True
    has_tests, packs_tests = rules.has_tests, rules.max_tests > 1
    made: set[int] = set()

    def files() -> Iterator[Offered | File]:
        """With the tests that are new. A sample stays whole: a repeated test may leak state."""
        parts = rules.split([sample.text for sample in gathered], runner) if gathered else []
        digests = [list(map(digest_of, part)) for part in parts]
        if state.distinct < MIN_INPUTS:
            yield Offered([digest for part in digests for digest in part])
        pairs = zip(parts, digests, strict=True)
        fresh = [test for part, own in pairs if not all(map(is_known, own)) for test in part]
        made.update(*digests)
        if fresh and not packs_tests:
            yield File(gathered[0].text, fresh, gathered)
        elif fresh:
            yield from (File(text, tests, gathered) for text, tests in rules.pack(fresh, runner))

    def is_known(digest: int) -> bool:
        return digest in made or digest in state.seen

    try:
        for sample in batch.samples or batch.generator.samples(batch.recipes, rules, runner):
            digest = digest_of(sample.text)
            yield Generated(sample.recipe, digest, sample.text if is_first else None)
            is_first = False
            if not has_tests and state.distinct >= MIN_INPUTS:  # a shortcut, for most problems
                yield from [] if is_known(digest) else [File(sample.text, [sample.text], [sample])]
                made.add(digest)
                continue
            gathered.append(sample)
            size += len(sample.text)
            if not state.is_searching():
                break
            if not packs_tests or size > MAX_PACK_BYTES:
                yield from files()
                gathered, size = [], 0
        yield from files()
    except BrokenProblem as error:
        yield HelperFailed(error, ends_the_batch=True)

"""Run solvers on one chunk of an input space, and count the tests that each one fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.checking.compare import compare
from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.tally import MAX_TIMEOUTS
from judge.inputs.input_format import InputFormat
from judge.inputs.space import Chunk
from judge.model.problem import Case, Comparison
from judge.model.search import SearchCounts
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.blobs import digest
from judge.storage.cache import Cache


@dataclass
class Count:
    """One solver's results over part of the space."""

    inputs: int = 0
    failures: int = 0
    timeouts: int = 0
    hosts: frozenset[str] = frozenset()
    # For each verdict, the simplest failure: by its length, then by its place in the space.
    simplest: dict[Verdict, tuple[tuple[int, int], Trial]] = field(default_factory=dict)

    @property
    def tried(self) -> SearchCounts:
        return SearchCounts(self.inputs, self.failures, tuple(sorted(self.hosts)))

    def note(self, trial: Trial, place: int) -> None:
        rank, verdict = (len(trial.input), place), trial.result.verdict
        if verdict not in self.simplest or rank < self.simplest[verdict][0]:
            self.simplest[verdict] = rank, trial

    def add(self, other: "Count") -> None:
        self.inputs += other.inputs
        self.failures += other.failures
        self.timeouts += other.timeouts
        self.hosts |= other.hosts
        for (_, place), trial in other.simplest.values():
            self.note(trial, place)


class ChunkRunner(NamedTuple):
    oracle: Oracle
    input_format: InputFormat
    cache: Cache

    def earlier(self, entrant: BuiltSolver, chunk: Chunk) -> Count | None:
        count: Count | None = self.cache.get(self._key(entrant, chunk))
        return count

    def remember(self, entrant: BuiltSolver, chunk: Chunk, count: Count) -> None:
        if not count.timeouts:  # a timeout may be the machine's doing
            self.cache.put(self._key(entrant, chunk), count)

    def take(self, unit: tuple[Chunk, Sequence[BuiltSolver]], runner: Runner) -> list[Count]:
        chunk, entrants = unit
        files = list(self.input_format.pack(chunk.tests(), runner))
        counts = [Count(hosts=frozenset(filter(None, [runner.host]))) for _ in entrants]
        place = chunk.first
        for (_, tests), case in zip(
            files, self._cases([text for text, _ in files], runner), strict=True
        ):
            active = [at for at, count in enumerate(counts) if count.timeouts < MAX_TIMEOUTS]
            trials = self.oracle.trials([entrants[at] for at in active], case, runner)
            for at, trial in zip(active, trials, strict=True):
                counts[at].inputs += len(tests)
                if trial.is_fault:
                    self._count_faults(entrants[at], trial, tests, place, counts[at], runner)
            place += len(tests)
        return counts

    def _key(self, entrant: BuiltSolver, chunk: Chunk) -> object:
        program, multitest = entrant.program, self.input_format.multitest
        how = program.warm, entrant.setup.limits, self.oracle.fingerprint, multitest
        inputs = self.input_format.inputs
        return "census", program.fingerprint, how, inputs and inputs.fingerprint, chunk.first

    def _cases(self, texts: list[bytes], runner: Runner) -> list[Case]:
        reference = self.oracle.reference
        key = "answers", reference and reference.program.fingerprint, list(map(digest, texts))
        if (answers := self.cache.get(key)) is None:
            answers = [self.oracle.case(text, runner).answer for text in texts]
            self.cache.put(key, answers)
        return [Case("an input", *pair) for pair in zip(texts, answers, strict=True)]

    def _count_faults(
        self,
        entrant: BuiltSolver,
        trial: Trial,
        tests: Sequence[bytes],
        place: int,
        count: Count,
        runner: Runner,
    ) -> None:
        def run(part: Sequence[bytes]) -> Trial:
            return self.oracle.trial(entrant, self.input_format.join(part, runner), runner)

        if len(tests) == 1 or trial.result.verdict is Verdict.TLE:  # halving that would take long
            count.failures += 1
            count.timeouts += trial.result.verdict is Verdict.TLE
            count.note(trial, place)
        elif wrong := self._wrong_lines(trial, len(tests)):
            count.failures += len(wrong)
            at = min(wrong, key=lambda at: len(tests[at]))
            alone = run(tests[at : at + 1])
            count.note(alone if alone.is_fault else trial, place + at)
        else:
            before, middle = count.failures, len(tests) // 2
            for part, offset in ((tests[:middle], 0), (tests[middle:], middle)):
                if (half := run(part)).is_fault:
                    self._count_faults(entrant, half, part, place + offset, count, runner)
            if count.failures == before:  # it takes tests from both halves
                count.failures += 1
                count.note(trial, place)

    def _wrong_lines(self, trial: Trial, tests: int) -> list[int]:
        """Which tests are wrong, where both outputs have exactly one line for each test."""
        check = self.oracle.check
        if trial.result.verdict is not Verdict.WA or not isinstance(check, Comparison):
            return []
        expected, actual = (trial.answer or b"").splitlines(), trial.output.splitlines()
        if not len(expected) == len(actual) == tests:
            return []
        pairs = enumerate(zip(expected, actual, strict=True))
        return [at for at, (one, other) in pairs if one != other and compare(one, other, check)]

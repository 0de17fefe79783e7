"""Run solvers on one chunk of an input space, and count the tests that each fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile
from typing import NamedTuple

from judge.checking.compare import compare
from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.result_cache import grading_key
from judge.grading.tally import MAX_TIMEOUTS
from judge.inputs.input_format import InputFormat
from judge.inputs.space import Chunk
from judge.model.checking import Comparison
from judge.model.errors import BrokenProblem
from judge.model.problem import Blob, Case
from judge.model.search import SearchCounts
from judge.model.verdict import Verdict
from judge.reduce.bisection import Tests, bisect_tests
from judge.runtime.runner import Runner
from judge.storage.blobs import digest
from judge.storage.cache import Cache, Key

_MAX_ERRORS = 3  # of the reference in one chunk; each may be a timeout

Unit = tuple[Chunk, Sequence[BuiltSolver]]


@dataclass
class ChunkResult:
    """One solver's results on a chunk, or on several."""

    inputs: int = 0
    failures: int = 0
    timeouts: int = 0
    dropped: int = 0  # guessed inputs that the reference failed on
    hosts: frozenset[str] = frozenset()
    error: BrokenProblem | None = None  # the reference's, on an input that was then left out
    # For each verdict, the simplest failure: by its length, then by its index in the space.
    simplest: dict[Verdict, tuple[tuple[int, int], Trial]] = field(default_factory=dict)

    @property
    def counts(self) -> SearchCounts:
        return SearchCounts(self.inputs, self.failures, tuple(sorted(self.hosts)))

    @property
    def has_given_up(self) -> bool:
        return self.timeouts >= MAX_TIMEOUTS or self.error is not None

    def offer(self, trial: Trial, index: int) -> None:
        rank, verdict = (len(trial.input), index), trial.result.verdict
        if verdict not in self.simplest or rank < self.simplest[verdict][0]:
            self.simplest[verdict] = rank, trial

    def add(self, other: "ChunkResult") -> None:
        self.inputs += other.inputs
        self.failures += other.failures
        self.timeouts += other.timeouts
        self.dropped += other.dropped
        self.hosts |= other.hosts
        self.error = self.error or other.error
        for (_, index), trial in other.simplest.values():
            self.offer(trial, index)


class ChunkRunner(NamedTuple):
    oracle: Oracle
    input_format: InputFormat
    cache: Cache

    def key(self, built: BuiltSolver, chunk: Chunk) -> Key:
        host, multitest = self.input_format.host, self.input_format.multitest
        programs = [built.program, *self.oracle.programs, *(host.programs if host else ())]
        values = built.program.warm, built.setup.limits, multitest, chunk.first, digest(chunk.path)
        key = grading_key("exhausted chunk", programs, self.oracle.check, values)
        return key._replace(is_resumable=True)

    def run(self, unit: Unit, runner: Runner) -> list[ChunkResult]:
        files = list(self.input_format.pack(unit[0].tests(), runner))
        with runner.expecting(text for text, _ in files):
            return self._run_files(unit, files, runner)

    def _run_files(
        self, unit: Unit, files: list[tuple[bytes, Tests]], runner: Runner
    ) -> list[ChunkResult]:
        chunk, solvers = unit
        answers, error = self._answers([text for text, _ in files], runner)
        results = {built: ChunkResult(hosts=frozenset({runner.host} - {""})) for built in solvers}
        starts = accumulate((len(tests) for _, tests in files), initial=chunk.first)
        for (text, tests), first in zip(files, starts, strict=False):
            if text not in answers:
                continue
            active = [built for built, result in results.items() if not result.has_given_up]
            trials = self.oracle.trials(active, Case("an input", text, answers[text]), runner)
            for built, trial in zip(active, trials, strict=True):
                results[built].inputs += len(tests)
                if trial.is_failure:
                    results[built].add(self._count_failures(built, trial, tests, first, runner))
        if self.input_format.may_be_illegal:
            dropped = sum(len(tests) for text, tests in files if text not in answers)
            return [replace(result, dropped=dropped) for result in results.values()]
        return [replace(result, error=error) for result in results.values()]

    def _answers(
        self, texts: list[bytes], runner: Runner
    ) -> tuple[dict[bytes, Blob | None], BrokenProblem | None]:
        """Those that the reference gives, and its first error."""
        key = Key("answers of a chunk", list(map(digest, texts)), self.oracle.programs)
        if (stored := self.cache.get(key)) is not None:
            return dict(zip(texts, stored, strict=True)), None
        answers: dict[bytes, Blob | None] = {}
        errors: list[BrokenProblem] = []
        is_expected = self.input_format.may_be_illegal

        def goes_on(_: bytes) -> bool:
            return sum(error.is_limit or not is_expected for error in errors) < _MAX_ERRORS

        for text in takewhile(goes_on, texts):
            try:
                answers[text] = self.oracle.case(text, runner).answer
            except BrokenProblem as error:
                errors.append(error)
        if not errors:
            self.cache.put(key, [answers[text] for text in texts])
        return answers, errors[0] if errors else None

    def _count_failures(
        self, built: BuiltSolver, trial: Trial, tests: Tests, first: int, runner: Runner
    ) -> ChunkResult:
        def run(part: Tests) -> Trial | None:
            again = self.oracle.trial(built, self.input_format.join(part, runner), runner)
            return again if again.is_failure else None

        def is_final(part: Tests, failure: Trial) -> bool:
            """Bisecting a timeout would take long, and wrong lines need no bisection."""
            return failure.result.verdict is Verdict.TLE or bool(self._wrong_lines(failure, part))

        result = ChunkResult()
        for index, part, failure in bisect_tests(tests, trial, run, is_final, first):
            wrong = self._wrong_lines(failure, part) if part[1:] else []
            result.failures += len(wrong) or 1
            result.timeouts += failure.result.verdict is Verdict.TLE
            if wrong:
                _, shortest = min((len(part[at]), at) for at in wrong)
                index, failure = index + shortest, run([part[shortest]]) or failure
            result.offer(failure, index)
        return result

    def _wrong_lines(self, trial: Trial, tests: Tests) -> list[int]:
        """Which tests are wrong, where both outputs have exactly one line for each test."""
        check = self.oracle.check
        if trial.result.verdict is not Verdict.WA or not isinstance(check, Comparison):
            return []
        expected, actual = (trial.answer or b"").splitlines(), trial.output.splitlines()
        if not len(expected) == len(actual) == len(tests):
            return []
        pairs = enumerate(zip(expected, actual, strict=True))
        return [at for at, (wanted, got) in pairs if compare(wanted, got, check)]

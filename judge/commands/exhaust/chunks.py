"""Run solvers on one chunk of an input space, and count the tests that each fails."""

import marshal
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from judge.checking.compare import compare
from judge.grading.oracle import BuiltSolver, Oracle, Trial, as_dropped
from judge.grading.result_cache import grading_key
from judge.grading.screening import Screening, has_output
from judge.grading.tally import MAX_TIMEOUTS
from judge.inputs.input_format import InputFormat
from judge.inputs.space import Chunk
from judge.model.checking import Comparison
from judge.model.errors import BrokenProblem, OutOfTime
from judge.model.problem import Blob, Case
from judge.model.search import Dropped, SearchCounts
from judge.model.verdict import Verdict
from judge.reduce.bisection import Tests, bisect_tests
from judge.runtime.runner import Runner
from judge.storage.blobs import digest
from judge.storage.cache import Cache, Key
from judge.storage.text import first_lines

_MAX_ERRORS = 3  # of the reference in one chunk; each may be a timeout


class Unit(NamedTuple):
    chunk: Chunk
    solvers: Sequence[BuiltSolver]
    seconds: float = math.inf  # after which the rest of it is left


@dataclass
class ChunkResult:
    """One solver's results on a chunk, or on several."""

    inputs: int = 0
    failures: int = 0
    timeouts: int = 0
    dropped: Dropped | None = None  # inputs of an inferred spec
    has_output: bool = False  # some answer is not empty
    is_cut_short: bool = False  # by the end of the time
    hosts: frozenset[str] = frozenset()
    error: BrokenProblem | None = None  # the reference's, on an input that was then left out
    # For each verdict, the simplest failure: by its length, then by its index in the space.
    simplest: dict[Verdict, tuple[tuple[int, int], Trial]] = field(default_factory=dict)

    @property
    def counts(self) -> SearchCounts:
        return SearchCounts(self.inputs, self.failures, tuple(sorted(self.hosts)))

    def offer(self, trial: Trial, index: int) -> None:
        rank, verdict = (len(trial.input), index), trial.result.verdict
        if verdict not in self.simplest or rank < self.simplest[verdict][0]:
            self.simplest[verdict] = rank, trial

    def add(self, other: "ChunkResult") -> None:
        self.inputs += other.inputs
        self.failures += other.failures
        self.timeouts += other.timeouts
        self.dropped = other.dropped.merged(self.dropped) if other.dropped else self.dropped
        self.has_output |= other.has_output
        self.hosts |= other.hosts
        self.error = self.error or other.error
        for (_, index), trial in other.simplest.values():
            self.offer(trial, index)


class ChunkRunner(NamedTuple):
    oracle: Oracle
    input_format: InputFormat
    cache: Cache
    timeout_seconds: float = math.inf  # that a solver's timeouts may take, if that is under three

    def gives_up(self, built: BuiltSolver, result: ChunkResult) -> bool:
        is_slow = result.timeouts * built.setup.limits.seconds >= self.timeout_seconds
        return is_slow or result.timeouts >= MAX_TIMEOUTS

    def key(self, built: BuiltSolver, chunk: Chunk) -> Key:
        host, multitest = self.input_format.host, self.input_format.multitest
        programs = [built.program, *self.oracle.programs, *(host.programs if host else ())]
        values = built.program.warm, built.setup.limits, multitest, chunk.first, digest(chunk.path)
        return grading_key("exhausted chunk", programs, self.oracle.check, values)

    def run(self, unit: Unit, runner: Runner) -> list[ChunkResult]:
        deadline = None if unit.seconds == math.inf else time.monotonic() + unit.seconds
        hosts = frozenset({runner.host} - {""})
        results = {built: ChunkResult(hosts=hosts, is_cut_short=True) for built in unit.solvers}
        files = list(self.input_format.pack(unit.chunk.tests(), runner))
        texts = [text for text, _ in files]
        if not unit.chunk.is_validated:
            self._require_legal(files, unit.chunk, runner)
        screening = Screening(self.oracle, texts, runner, is_exact=True)
        with (
            suppress(OutOfTime),
            runner.until(deadline),
            runner.expecting(texts, without=screening),
        ):
            self._run_files(files, unit.chunk.first, results, screening, runner)
            for result in results.values():
                result.is_cut_short = False
        return list(results.values())

    def _require_legal(
        self, files: list[tuple[bytes, Tests]], chunk: Chunk, runner: Runner
    ) -> None:
        """Here, and not while the space is listed, it keeps every job busy."""
        validator, host = self.input_format.validator, self.input_format.host
        key = Key("legal chunk", digest(chunk.path), validator.programs if validator else ())
        if not (validator and host) or self.cache.get(key):
            return
        errors = self.input_format.validation_errors([text for text, _ in files], runner)
        numbers = accumulate((len(tests) for _, tests in files), initial=chunk.first + 1)
        for error, number, (text, _) in zip(errors, numbers, files, strict=False):
            if error:
                cause = f"validate refuses input {number} of every_input(): {error.reason}"
                raise BrokenProblem(f"{host.name}: {cause}\nThe input begins:\n{first_lines(text)}")
        self.cache.put(key, True)

    def _run_files(
        self,
        files: list[tuple[bytes, Tests]],
        start: int,
        results: dict[BuiltSolver, ChunkResult],
        screening: Screening,
        runner: Runner,
    ) -> None:
        key = Key("answers of a chunk", digest(marshal.dumps(files, 2)), self.oracle.programs)
        known = self.cache.get(key) if self.oracle.reference else None
        answers: list[Blob | None] = []
        errors: list[BrokenProblem] = []
        firsts = accumulate((len(tests) for _, tests in files), initial=start)
        for at, ((text, tests), first) in enumerate(zip(files, firsts, strict=False)):
            try:
                answers.append(known[at] if known else screening.case(at).answer)
            except BrokenProblem as error:
                errors.append(error)
                is_last = (
                    sum(own.is_limit or not self._excuses(own) for own in errors) >= _MAX_ERRORS
                )
                left_out = sum(len(own) for _, own in files[at : None if is_last else at + 1])
                for result in results.values():
                    result.add(self._without_answer(error, left_out))
                if is_last:
                    return
                continue
            case, suspects = Case("an input", text, answers[-1]), []
            for built, result in results.items():
                if self.gives_up(built, result):
                    continue
                if run := screening.passing_run(built, at, case):
                    result.inputs += len(tests)
                    result.has_output = result.has_output or has_output(case, [run], [])
                else:
                    suspects.append(built)
            for built, trial in zip(suspects, screening.trials(suspects, at, case), strict=True):
                results[built].inputs += len(tests)
                results[built].has_output |= has_output(case, [], [trial])
                if trial.is_failure:
                    results[built].add(self._count_failures(built, trial, tests, first, runner))
        if self.oracle.reference and not (known or errors):
            self.cache.put(key, answers)

    def _without_answer(self, error: BrokenProblem, tests: int) -> ChunkResult:
        if self._excuses(error):
            return ChunkResult(dropped=as_dropped(error)._replace(total=tests))
        return ChunkResult(error=error)

    def _excuses(self, error: BrokenProblem) -> bool:
        """An inferred spec's inputs may be illegal, or too large for the reference."""
        rules = self.input_format
        return rules.may_be_illegal or (rules.is_inferred and error.is_limit)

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
        with suppress(OutOfTime):
            for index, part, failure in bisect_tests(tests, trial, run, is_final, first):
                wrong = self._wrong_lines(failure, part) if part[1:] else []
                result.failures += len(wrong) or 1
                result.timeouts += failure.result.verdict is Verdict.TLE
                if wrong:
                    _, shortest = min((len(part[at]), at) for at in wrong)
                    index, failure = index + shortest, run([part[shortest]]) or failure
                result.offer(failure, index)
        if not result.simplest:  # the time ended first
            result.failures = max(1, result.failures)
            result.offer(trial, first)
        return result

    def _wrong_lines(self, trial: Trial, tests: Tests) -> list[int]:
        """Which tests are wrong, where both outputs have exactly one line for each test."""
        check = self.oracle.check
        if trial.result.verdict is not Verdict.WA or not isinstance(check, Comparison):
            return []
        if check.fixed_part or check.mode.is_unordered:  # a line need not be one test's answer
            return []
        expected, actual = (trial.answer or b"").splitlines(), trial.output.splitlines()
        if not len(expected) == len(actual) == len(tests):
            return []
        pairs = enumerate(zip(expected, actual, strict=True))
        return [at for at, (wanted, got) in pairs if compare(wanted, got, check)]

"""The answer to a test must not depend on the tests before it in the file."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from judge.grading.oracle import BuiltSolver, Oracle, Trial
from judge.grading.self_checks.base import Outputs, SelfCheck, outputs_of
from judge.inputs.input_format import InputFormat
from judge.model.checking import Mode
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.model.search import SelfCheckKind
from judge.model.verdict import Verdict
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all

_MAX_TESTS, _MAX_FILE_BYTES = 8, 16_384  # in a file, since each is also run alone
_MAX_FILES, _REMEMBERED_TESTS = 32, 64
_NUMBER = re.compile(rb"\d+")
_CAUSE = "a test's answer changes with the tests before it"


class OrderCheck(SelfCheck):
    kind, _other_output = SelfCheckKind.TEST_ORDER, "each test alone"

    def __init__(self, oracle: Oracle, input_format: InputFormat, samples: Sequence[Case]) -> None:
        """The solver passes the `samples`, so their tests are mixed with the others."""
        super().__init__(oracle)
        if self._how.mode in (Mode.LINES, Mode.EXACT):  # a blank line may part the answers
            self._how = self._how._replace(mode=Mode.TOKENS)
        self._format, self._rng = input_format, Random(0)
        self._samples = [read_all(sample.input) for sample in samples]
        self._sample_tests: list[bytes] | None = None
        self._tests: deque[bytes] = deque(maxlen=_REMEMBERED_TESTS)
        self._may_be_meant = self._is_known_to_join = False

    def takes(self, texts: Sequence[bytes]) -> bool:
        return min(map(len, texts), default=0) <= _MAX_FILE_BYTES

    def suspects(
        self, solver: BuiltSolver, texts: Sequence[bytes], outputs: Outputs, runner: Runner
    ) -> Iterator[bytes]:
        if self._sample_tests is None:
            self._sample_tests = self._read_samples(solver, runner)
        files = dict(self._files(texts, runner))
        tests = list(dict.fromkeys(test for held in files.values() for test in held))
        inputs = [*files, *(self._format.join([test], runner) for test in tests)]
        printed = list(outputs_of(solver.program, solver.setup.limits, inputs, runner))
        alone = dict(zip(tests, printed[len(files) :], strict=False))
        for (text, held), output in zip(files.items(), printed, strict=False):
            parts = [part for test in held if (part := alone.get(test)) is not None]
            if output is None or (
                len(parts) == len(held) and self._differ(text, joined(parts, output), output)
            ):
                yield text

    def _check(self, solver: BuiltSolver, trial: Trial, runner: Runner) -> Trial | None:
        (tests,) = self._format.split([trial.input], runner)
        singles = [self._format.join([test], runner) for test in tests]
        if not 1 < len(tests) <= _MAX_TESTS or any(self._format.validation_errors(singles, runner)):
            return None
        parts = []
        for single in singles:
            if not (run := runner.run(solver.program, solver.setup.limits, single)).succeeded:
                return None
            parts.append(read_all(run.stdout))
        expected, verdict, cause = joined(parts, trial.output), Verdict.WA, _CAUSE
        if self._may_be_meant:
            verdict, cause = Verdict.DIFF, f"as in the samples, where it is right, {cause}"
        elif len(_lines(expected)) != len(_lines(trial.output)) and not self._is_known_to_join:
            verdict, cause = Verdict.DIFF, f"unless lines are meant to part the answers, {cause}"
        return self._contradiction(trial, expected, verdict, cause)

    def _read_samples(self, solver: BuiltSolver, runner: Runner) -> list[bytes]:
        """If the tests of a sample depend on each other, the problem may want that."""
        tests = []
        for text in self._samples:
            with suppress(BrokenProblem):
                if len(text) <= _MAX_FILE_BYTES and self._format.is_legal(text, runner):
                    tests += (held := self._format.split([text], runner)[0])
                    self._is_known_to_join |= 1 < len(held) <= _MAX_TESTS
                    self._may_be_meant |= self.trial(solver, text, runner).is_failure
        return tests

    def _files(
        self, texts: Sequence[bytes], runner: Runner
    ) -> Iterator[tuple[bytes, Sequence[bytes]]]:
        """Those that were generated, and new ones with tests of different sizes."""
        small = [text for text in texts if len(text) <= _MAX_FILE_BYTES][:_MAX_FILES]
        for text, tests in zip(small, self._format.split(small, runner), strict=True):
            self._tests += tests[:_MAX_TESTS]
            if self._format.max_tests > 1 and tests:
                others = [self._rng.choice(self._tests), *(self._sample_tests or ())[:_MAX_FILES]]
                mixed = [tests[0], others[0], self._rng.choice(others)]
                self._rng.shuffle(mixed)
                yield from (file for file in self._format.pack(mixed, runner) if file[1][1:])
            elif 1 < len(tests) <= _MAX_TESTS:
                yield text, tests


def joined(parts: Sequence[bytes], output: bytes) -> bytes:
    """What a file's `output` should be, if its tests print these `parts` alone. The output shows
    whether they are numbered, as in "Case #2:", and whether a title or a last line is shared."""
    lines, actual = list(map(_lines, parts)), _lines(output)
    if b"".join(b"".join(parts).split()) == b"".join(output.split()):  # as with no line breaks
        return output
    for end, repeating in ((0, lines[1:]), (-1, lines[:-1])):
        is_shared = all(each[1:] and each[end] == lines[0][end] for each in lines)
        if is_shared and actual.count(lines[0][end]) == 1 and len(actual) < sum(map(len, lines)):
            for each in repeating:
                del each[end]
    expected: list[bytes] = []
    for number, each in enumerate(lines, start=1):
        seen = b"".join(actual[len(expected) : len(expected) + 1])
        expected += [_renumbered(line, number, seen) for line in each[:1]] + each[1:]
    return b"".join(line + b"\n" for line in expected)


def _lines(output: bytes) -> list[bytes]:
    return [line for line in output.splitlines() if line.strip()]


def _renumbered(line: bytes, number: int, seen: bytes) -> bytes:
    """With the test's number in place of one 1, if the solver prints it there."""
    for alone, printed in zip(_NUMBER.finditer(line), _NUMBER.findall(seen), strict=False):
        is_its_number = (alone[0].lstrip(b"0"), printed.lstrip(b"0")) == (b"1", b"%d" % number)
        if is_its_number and line.strip() != alone[0]:
            return b"".join([line[: alone.start()], printed, line[alone.end() :]])
    return line

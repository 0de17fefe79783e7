"""What is known of a problem's inputs: which are legal, and how a file divides into tests."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from judge.inputs.host import Inputs
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Multitest
from judge.runtime.program import Program
from judge.runtime.runner import Runner

_MAX_PACK_BYTES = 65536

Validator = Callable[[bytes, Runner], str | None]  # returns why an input is illegal


class InputFormat(NamedTuple):
    validator: Validator | None = None
    multitest: Multitest | None = None
    inputs: Inputs | None = None
    names: frozenset[str] = frozenset()  # what inputs.py defines
    scope: str = ""  # what its every_input() says that it yields

    def inputs_with(self, *names: str) -> Inputs | None:
        return self.inputs if self.names.issuperset(names) else None

    @property
    def splitter(self) -> Inputs | None:
        return self.inputs_with("split", "join")

    @property
    def max_tests(self) -> int:
        """How many tests may safely share a file."""
        return (self.multitest and self.multitest.max_tests) or 1

    @property
    def has_tests(self) -> bool:
        return bool(self.splitter or self.multitest)

    def refusal(self, text: bytes, runner: Runner) -> str | None:
        return self.validator(text, runner) if self.validator else None

    def split(self, texts: Sequence[bytes], runner: Runner) -> list[list[bytes]]:
        """The tests of each file. Without a count T, a file is one test."""
        if self.splitter:
            return self.splitter.call("split", [(text,) for text in texts], runner)
        if self.multitest:
            return [_split_lines(text, self.multitest.lines_per_test) for text in texts]
        return [[text] for text in texts]

    def join(self, tests: Sequence[bytes], runner: Runner) -> bytes:
        if self.splitter:
            text: bytes = self.splitter.call("join", [(list(tests),)], runner)[0]
            return text
        return b"%d\n%b" % (len(tests), b"".join(tests)) if self.multitest else tests[0]

    def pack(
        self, tests: Sequence[bytes], runner: Runner
    ) -> Iterator[tuple[bytes, Sequence[bytes]]]:
        """Legal files that hold these legal tests, in order, each with the tests in it."""
        if self.max_tests == 1:
            yield from ((self.join([test], runner), [test]) for test in tests)
        elif len(tests) <= 1:
            yield from [(self.join(tests, runner), tests)] if tests else []
        elif (
            len(tests) <= self.max_tests
            and sum(map(len, tests)) <= _MAX_PACK_BYTES
            # A statement may also bound a sum over all the tests.
            and self.refusal(text := self.join(tests, runner), runner) is None
        ):
            yield text, tests
        else:
            yield from self.pack(tests[: len(tests) // 2], runner)
            yield from self.pack(tests[len(tests) // 2 :], runner)


def program_validator(name: str, program: Program, limits: Limits) -> Validator:
    """One that reads the input, and exits with 0 (testlib) or 42 (Kattis) if it is legal."""

    def refusal(text: bytes, runner: Runner) -> str | None:
        run = runner.run(program, limits, text)
        if run.stopped or run.exit_code < 0:
            raise BrokenProblem(f"the validator {name} failed: {run.failure_message(limits)}")
        return None if run.exit_code in (0, 42) else run.failure_message(limits)

    return refusal


def _split_lines(text: bytes, lines_per_test: int) -> list[bytes]:
    first, *lines = text.removesuffix(b"\n").split(b"\n")
    count = int(first) if first.strip().isdigit() and len(first) < 20 else -1
    wanted = count * lines_per_test
    if not 0 <= wanted <= len(lines) or any(line.strip() for line in lines[wanted:]):
        raise BrokenProblem(
            f"[multitest] in problem.toml says that a count T is followed by T times "
            f"{lines_per_test} lines, but an input has {first[:20]!r} and then {len(lines)} lines"
        )
    starts = range(0, wanted, lines_per_test)
    return [b"\n".join(lines[start : start + lines_per_test]) + b"\n" for start in starts]

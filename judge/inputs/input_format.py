"""What is known of a problem's inputs: which are legal, and how a file divides into tests."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from judge.inputs.host import Host
from judge.inputs.validators import SpecValidator, ValidationError, Validator
from judge.model.errors import BrokenProblem
from judge.model.problem import Case, CaseSettings, Multitest
from judge.model.search import Doubts, Dropped, SpecUsed
from judge.runtime.runner import Runner

if TYPE_CHECKING:
    from judge.spec.model import Spec

MAX_PACK_BYTES = 65536


class InputFormat(NamedTuple):
    validator: Validator | None = None
    multitest: Multitest | None = None
    host: Host | None = None  # of inputs.py
    names: frozenset[str] = frozenset()  # what inputs.py defines
    scope: str = ""  # the docstring of its every_input()
    settings: CaseSettings = CaseSettings()
    doubts: Doubts | None = None  # if its spec was inferred

    @property
    def spec(self) -> "Spec | None":
        return self.validator.spec if isinstance(self.validator, SpecValidator) else None

    @property
    def other_validator(self) -> Validator | None:
        """That beside the spec."""
        return self.validator.then if isinstance(self.validator, SpecValidator) else self.validator

    @property
    def is_inferred(self) -> bool:
        return self.doubts is not None

    @property
    def open_doubts(self) -> Doubts | None:
        """Why its inputs may be illegal, unless a validator vouches for them."""
        is_open = self.doubts is not None and self.doubts.exist and self.other_validator is None
        return self.doubts if is_open else None

    @property
    def may_be_illegal(self) -> bool:
        return self.open_doubts is not None

    def with_inferred(self, spec: "Spec") -> "InputFormat":
        from judge.statements.draft import doubts_of

        validator = SpecValidator(spec, "the inferred spec", self.validator)
        return self._replace(validator=validator, doubts=doubts_of(spec))

    def spec_used(self, dropped: Dropped | None = None) -> SpecUsed | None:
        if not isinstance(self.validator, SpecValidator):
            return None
        return SpecUsed(
            self.validator.spec.text, self.validator.name * (not self.is_inferred), dropped
        )

    def host_with(self, *names: str) -> Host | None:
        return self.host if self.names.issuperset(names) else None

    @property
    def max_tests(self) -> int:
        """How many tests may safely share a file."""
        if not self.multitest and self.spec and self.spec.tests:
            return int(self.spec.fields[0].high)
        return (self.multitest and self.multitest.max_tests) or 1

    @property
    def has_tests(self) -> bool:
        return bool(
            self.host_with("split", "join") or self.multitest or (self.spec and self.spec.tests)
        )

    def validation_errors(
        self, texts: Sequence[bytes], runner: Runner
    ) -> Iterator[ValidationError | None]:
        if self.validator is None or not texts:
            return repeat(None, len(texts))
        cases = [Case("a generated input", text, settings=self.settings) for text in texts]
        return self.validator.errors(cases, runner)

    def is_legal(self, text: bytes, runner: Runner) -> bool:
        return not any(self.validation_errors([text], runner))

    def split(self, texts: Sequence[bytes], runner: Runner) -> list[list[bytes]]:
        """The tests of each file. Without a count T, a file is one test."""
        if host := self.host_with("split", "join"):
            return host.call_each("split", [(text,) for text in texts], runner)
        if self.multitest:
            return [_split_lines(text, self.multitest.lines_per_test) for text in texts]
        if self.spec and self.spec.tests:
            from judge.spec.reading import split_tests

            return [split_tests(self.spec, text) for text in texts]
        return [[text] for text in texts]

    def join(self, tests: Sequence[bytes], runner: Runner) -> bytes:
        if host := self.host_with("split", "join"):
            text: bytes = host.call("join", runner, list(tests))
            return text
        if not self.multitest and self.spec and self.spec.tests:
            return self.spec.join_tests(tests)
        return b"%d\n%b" % (len(tests), b"".join(tests)) if self.has_tests else tests[0]

    def pack(
        self, tests: Sequence[bytes], runner: Runner
    ) -> Iterator[tuple[bytes, Sequence[bytes]]]:
        """Legal files that hold these legal tests, in order, each with the tests in it."""
        if self.max_tests == 1 or len(tests) <= 1:
            yield from ((self.join([test], runner), [test]) for test in tests)
        elif (
            len(tests) <= self.max_tests
            and sum(map(len, tests)) <= MAX_PACK_BYTES
            # A statement may also bound a sum over all the tests.
            and self.is_legal(text := self.join(tests, runner), runner)
        ):
            yield text, tests
        else:
            yield from self.pack(tests[: len(tests) // 2], runner)
            yield from self.pack(tests[len(tests) // 2 :], runner)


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

"""The inputs of a spec, in chunks and in order of size."""

import marshal
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from judge.inputs.input_format import InputFormat
from judge.inputs.space import Chunk, chunk_size
from judge.model.errors import Interrupted, OutOfTime
from judge.runtime.runner import Runner
from judge.spec.enumeration import every_input, largest_size, sizes_of
from judge.storage.files import write_chunks
from judge.workflows.context import Context

_LEAST_FILES_PER_CHUNK = 25


class SpaceBySize:
    """It is listed as it is needed, since it may have no end in sight."""

    def __init__(
        self, input_format: InputFormat, deadline: float, context: Context, runner: Runner
    ) -> None:
        assert input_format.spec
        self._spec, self._input_format = input_format.spec, input_format
        self._deadline, self._runner = deadline, runner
        self._local = context.local
        self.listed = 0
        self._listed_by_size: dict[int, int] = {}  # for each that was listed to its end
        self._done: list[Chunk] = []

    def chunks(self) -> Iterator[Chunk]:
        folder = self._runner.folder
        least = _LEAST_FILES_PER_CHUNK * self._input_format.max_tests
        with suppress(OutOfTime):
            for above, size in sizes_of(self._spec):
                texts = every_input(self._spec, above, size, self._tick)
                while batch := list(islice(texts, chunk_size(least, self.listed))):
                    if tests := self._legal_tests(batch):
                        path = write_chunks(folder / str(self.listed), [marshal.dumps(tests, 2)])
                        self.listed += len(tests)
                        yield Chunk(path, self.listed - len(tests), len(tests), is_validated=True)
                self._listed_by_size[size] = self.listed

    def record(self, chunk: Chunk) -> None:
        self._done.append(chunk)

    @property
    def complete_size(self) -> int:
        """The largest size up to which every input has been run."""
        reached = 0
        for chunk in sorted(self._done, key=lambda chunk: chunk.first):
            reached += chunk.size * (chunk.first == reached)
        return max(
            (size for size, count in self._listed_by_size.items() if count <= reached), default=0
        )

    @property
    def is_complete(self) -> bool:
        return self.complete_size == largest_size(self._spec)

    def scope(self, *, has_gaps: bool) -> str:
        """`has_gaps` says that some inputs were dropped."""
        unit = "test" if self._spec.tests else "input"
        doubts = self._input_format.doubts
        if doubts and doubts.has_guess:
            what = f"{unit} of the guessed spec"
        else:
            what = f"{unit} of the spec" if self._input_format.may_be_illegal else f"legal {unit}"
        what += " that the reference could answer" * has_gaps
        if self.is_complete:
            return f"Every {what}." + " The problem may allow others." * bool(
                doubts and doubts.has_guess
            )
        if not (size := self.complete_size):
            return "No size was completed."
        return (
            f"Complete up to size {size:,}: every {what} with each number and length within "
            f"{size - 1:,} of its simplest, and each letter among the first {size:,}."
        )

    def _legal_tests(self, texts: list[bytes]) -> list[bytes]:
        input_format = self._input_format._replace(validator=self._input_format.other_validator)
        errors = input_format.validation_errors(texts, self._runner)
        legal = [text for text, error in zip(texts, errors, strict=True) if not error]
        return [tests[0] for tests in input_format.split(legal, self._runner) if tests]

    def _tick(self) -> None:
        if self._local.is_interrupted:
            raise Interrupted
        if time.monotonic() > self._deadline:
            raise OutOfTime

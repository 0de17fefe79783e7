"""A problem's whole input space, listed once and kept in chunks of distinct tests."""

import marshal
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.inputs.host import Host, unmarshal_all
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem
from judge.runtime.runner import Runner
from judge.storage.cache import Cache, Key
from judge.storage.files import new_folder, write_chunks

MAX_INPUTS = 2_000_000
_LEAST_FILES_PER_CHUNK, _CHUNKS_SO_FAR = 200, 20
_MAX_TESTS_PER_CHUNK = 1500


class Chunk(NamedTuple):
    """The unit that is run, cached and resumed."""

    path: Path
    first: int  # the index of its first test in the whole space
    size: int

    def tests(self) -> list[bytes]:
        tests: list[bytes] = marshal.loads(self.path.read_bytes())
        return tests


def chunk_size(least: int, listed: int) -> int:
    """Later chunks are larger, since each costs a start of every program."""
    return min(max(least, listed // _CHUNKS_SO_FAR), _MAX_TESTS_PER_CHUNK)


class Part(NamedTuple):
    """Some of the inputs that every_input() yields."""

    first: int  # counted from 1
    texts: list[bytes]


class SpaceListing:
    """Unless it `is_cached`: `list_inputs`, and `add` the `tests_of` each of the `parts`, in any
    order. Then `finish`."""

    def __init__(self, host: Host, input_format: InputFormat, cache: Cache, scratch: Path) -> None:
        self._host, self._format, self._cache = host, input_format, cache
        self._key = Key("every input", input_format.multitest, host.programs)
        self._restored = cache.restore(self._key)
        self._folder = self._restored or new_folder(scratch)
        self._listing = new_folder(scratch) / "every_input"
        self._early: dict[int, tuple[Part, list[bytes] | BrokenProblem]] = {}
        self._next, self._chunk, self._seen = 1, list[bytes](), set[int]()

    @property
    def is_cached(self) -> bool:
        return self._restored is not None

    def list_inputs(self, runner: Runner) -> None:
        if error := self._host.call("list_every_input", runner, str(self._listing), MAX_INPUTS):
            raise BrokenProblem(f"{self._host.name}: {error}")

    def parts(self) -> Iterator[Part]:
        first = 1
        for texts in filter(None, unmarshal_all(self._listing)):
            yield Part(first, texts)
            first += len(texts)

    def tests_of(self, part: Part, runner: Runner) -> list[bytes] | BrokenProblem:
        errors = self._format.validation_errors(part.texts, runner)
        for number, error in enumerate(errors, start=part.first):
            if error:
                cause = f"validate refuses input {number} of every_input(): {error.reason}"
                return BrokenProblem(f"{self._host.name}: {cause}")
        return [test for tests in self._format.split(part.texts, runner) for test in tests]

    def add(self, part: Part, tests: list[bytes] | BrokenProblem) -> None:
        """Raises the first error in the order of the inputs."""
        self._early[part.first] = part, tests
        while self._next in self._early:
            part, tests = self._early.pop(self._next)
            if isinstance(tests, BrokenProblem):
                raise tests
            self._next += len(part.texts)
            for test in tests:
                self._add_test(test)

    def finish(self) -> list[Chunk]:
        if not self.is_cached:
            self._write_chunk()
            self._listing.unlink()
            self._cache.store(self._key, self._folder)
        paths = self._folder.iterdir()
        chunks = (Chunk(path, *map(int, path.name.split("-"))) for path in paths)
        return sorted(chunks, key=lambda chunk: chunk.first)

    def _add_test(self, test: bytes) -> None:
        if hash(test) not in self._seen:
            self._seen.add(hash(test))
            self._chunk.append(test)
            least = _LEAST_FILES_PER_CHUNK * self._format.max_tests
            if len(self._chunk) >= chunk_size(least, len(self._seen) - len(self._chunk)):
                self._write_chunk()

    def _write_chunk(self) -> None:
        if tests := self._chunk:
            name = f"{len(self._seen) - len(tests)}-{len(tests)}"
            write_chunks(self._folder / name, [marshal.dumps(tests, 2)])
            self._chunk = []

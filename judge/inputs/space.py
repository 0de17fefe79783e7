"""A problem's whole input space, listed once and kept in chunks of distinct tests."""

import marshal
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.inputs.host import Host, unmarshal_all
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted
from judge.runtime.runner import Runner
from judge.storage.cache import Cache, Key
from judge.storage.files import new_folder, write_chunks

MAX_INPUTS = 2_000_000
_LEAST_FILES_PER_CHUNK, _CHUNKS_SO_FAR = 200, 20
_MAX_TESTS_PER_CHUNK = 1500


class Chunk(NamedTuple):
    """The unit that is validated, run, cached and resumed."""

    path: Path
    first: int  # the index of its first test in the whole space
    size: int
    is_validated: bool = False

    def tests(self) -> list[bytes]:
        tests: list[bytes] = marshal.loads(self.path.read_bytes())
        return tests


def chunk_size(least: int, listed: int) -> int:
    """Later chunks are larger, since each costs a start of every program."""
    return min(max(least, listed // _CHUNKS_SO_FAR), _MAX_TESTS_PER_CHUNK)


def list_space(host: Host, input_format: InputFormat, cache: Cache, runner: Runner) -> list[Chunk]:
    key = Key("every input", input_format.multitest, host.programs)
    if (folder := cache.restore(key)) is None:
        folder = new_folder(runner.folder)
        first = 0
        for tests in _chunks(host, input_format, runner):
            write_chunks(folder / f"{first}-{len(tests)}", [marshal.dumps(tests, 2)])
            first += len(tests)
        cache.store(key, folder)
    spans = ((path, path.name.partition("-")) for path in folder.iterdir())
    chunks = (Chunk(path, int(first), int(size)) for path, (first, _, size) in spans)
    return sorted(chunks, key=lambda chunk: chunk.first)


def _chunks(host: Host, input_format: InputFormat, runner: Runner) -> Iterator[list[bytes]]:
    listing = runner.folder / "every_input"
    if error := host.call("list_every_input", runner, str(listing), MAX_INPUTS):
        raise BrokenProblem(f"{host.name}: {error}")
    least = _LEAST_FILES_PER_CHUNK * input_format.max_tests
    size = chunk_size(least, 0)
    seen: set[int] = set()
    chunk: list[bytes] = []
    for texts in unmarshal_all(listing):
        if runner.is_interrupted:
            raise Interrupted
        for test in (test for tests in input_format.split(texts, runner) for test in tests):
            if hash(test) not in seen:
                seen.add(hash(test))
                chunk.append(test)
            if len(chunk) == size:
                yield chunk
                chunk, size = [], chunk_size(least, len(seen))
    listing.unlink()
    yield from [chunk] if chunk else []

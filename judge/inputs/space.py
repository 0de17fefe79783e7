"""A problem's whole input space, listed once and kept in chunks of distinct tests."""

import marshal
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.inputs.host import Inputs, unmarshal_all
from judge.inputs.input_format import InputFormat
from judge.model.errors import BrokenProblem, Interrupted
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.storage.files import display_path, new_folder, write_chunks

MAX_INPUTS = 2_000_000
_FILES_PER_CHUNK = 200
_MAX_TESTS_PER_CHUNK = 1500


class Chunk(NamedTuple):
    """The unit that is run, cached and resumed."""

    path: Path
    first: int  # the place of its first test in the whole space
    size: int

    def tests(self) -> list[bytes]:
        tests: list[bytes] = marshal.loads(self.path.read_bytes())
        return tests


def list_space(
    inputs: Inputs, input_format: InputFormat, cache: Cache, runner: Runner
) -> list[Chunk]:
    key = "space", inputs.fingerprint, input_format.multitest
    if (folder := cache.restore(key)) is None:
        folder = new_folder(runner.folder)
        first = 0
        for tests in _chunks(inputs, input_format, runner):
            write_chunks(folder / f"{first}-{len(tests)}", [marshal.dumps(tests, 2)])
            first += len(tests)
        cache.store(key, folder)
    chunks = (Chunk(path, *map(int, path.name.split("-"))) for path in folder.iterdir())
    return sorted(chunks, key=lambda chunk: chunk.first)


def _chunks(inputs: Inputs, input_format: InputFormat, runner: Runner) -> Iterator[list[bytes]]:
    listing = runner.folder / "every_input"
    if fault := inputs.call("list_every_input", [(str(listing), MAX_INPUTS)], runner)[0]:
        raise BrokenProblem(f"{display_path(inputs.path)}: {fault}")
    size = min(_FILES_PER_CHUNK * input_format.max_tests, _MAX_TESTS_PER_CHUNK)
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
                chunk = []
    listing.unlink()
    yield from [chunk] if chunk else []

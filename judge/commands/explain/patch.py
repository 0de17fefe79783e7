"""The report of `--patch`: the first fix of each solver, as a unified diff."""

import difflib
import io
import os
from collections.abc import Iterator
from pathlib import Path

from judge.commands.explain.result import Explanations
from judge.model.events import Finished
from judge.mutation.mutants import Mutant
from judge.storage.files import display_path


def chunks(finished: Finished) -> Iterator[bytes]:
    for outcome in (result.outcome for result in finished.results):
        explanations = outcome.by_solver.values() if isinstance(outcome, Explanations) else ()
        yield from (each.fixes[0].patch for each in explanations if each.fixes)


def patch_for(path: Path, saved: bytes, mutant: Mutant) -> bytes:
    """For the file as it is saved, with its own line ends. It is empty for UTF-16."""
    lines, (before, after), at = io.BytesIO(saved).readlines(), mutant.whole_lines, mutant.line - 1
    if b"\0" in saved or before not in b"".join(lines[at : at + 1]):
        return b""
    edited = [*lines[:at], lines[at].replace(before, after, 1), *lines[at + 1 :]]
    name = os.fsencode(display_path(path))
    name += b"\t" * (b" " in name)  # which tells `patch` where the name ends
    rows = difflib.diff_bytes(difflib.unified_diff, lines, edited, name, name)
    return b"".join(
        row if row.endswith(b"\n") else row + b"\n\\ No newline at end of file\n" for row in rows
    )

"""Read the .prob file in which cph, an extension of VS Code, keeps the cases of one source."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.companion import CompanionPayload
from judge.model.limits import MB, Limits, Overrides
from judge.model.plan import Diagnostics
from judge.model.problem import Case, Problem, grouped
from judge.storage.files import FileError, display_path
from judge.storage.text import read_clean

SUFFIX = ".prob"
_MAX_MB = 64
_NAME = re.compile(r"\.?(.*?)(?:_[0-9a-f]{32})?\.prob", re.DOTALL)  # the source's, and a hash


def prob_files(folder: Path) -> list[Path]:
    """Those in a folder and in its .cph/, the newest first."""
    folders = filter(os.path.isdir, (folder, folder / ".cph"))
    files = (each / name for each in folders for name in os.listdir(each) if name.endswith(SUFFIX))
    own = (file for file in files if file.is_file() and not file.name.startswith("._"))
    return sorted(own, key=lambda file: -file.stat().st_mtime)


def source_name(file: Path) -> str:
    return found[1] if (found := _NAME.fullmatch(file.name)) else ""


def read_problem(
    path: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    file = _chosen(path, solver_stems, diagnostics) if path.is_dir() else path
    if file.stat().st_size > _MAX_MB * MB:
        raise FileError(file, f"larger than {_MAX_MB} MB, the limit for a {SUFFIX} file")
    try:
        payload = CompanionPayload.parse(read_clean(file))
    except ValueError as error:
        raise FileError(file, f"not a problem of cph: {error}") from None
    # cph keeps an empty answer for a case whose answer was never typed.
    pairs = enumerate(payload.samples, start=1)
    cases = (
        Case(str(at), given, wanted if wanted.strip() else None) for at, (given, wanted) in pairs
    )
    return Problem(
        name=payload.title or source_name(file),
        groups=grouped(cases),
        limits=Overrides(payload.seconds, payload.memory_mb).apply(Limits()),
        own_limits=Overrides(payload.seconds, payload.memory_mb),
        named_files=payload.named_files,
        unsupported_reason="it is interactive, so its samples are not cases"
        * payload.is_interactive,
    )


def _chosen(folder: Path, solver_stems: Collection[str], diagnostics: Diagnostics) -> Path:
    files = prob_files(folder)
    own = [file for file in files if Path(source_name(file)).stem in solver_stems] or files
    if len({Path(source_name(file)).stem for file in own}) > 1:
        cause = f"holds the cases of several programs ({', '.join(sorted(map(source_name, own)))})"
        raise FileError(folder, f"{cause}; judge one of those at a time, or name its {SUFFIX} file")
    diagnostics.warn(*(f"{display_path(file)} is ignored; a newer one is used" for file in own[1:]))
    return own[0]

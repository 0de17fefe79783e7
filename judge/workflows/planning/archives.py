"""Let a request name a .zip or .kpp, or a path within one, as if it were a folder."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from judge.formats.layouts import role_of
from judge.formats.registry import SIGNS_OF_A_PACKAGE, is_package
from judge.model.options import Options
from judge.storage.archives import is_archive, names_in, unpack
from judge.storage.files import UNPACKED, FileError, list_folder, scratch_folder

_BESIDE_CASES = (".md", ".toml", ".yaml", ".desc", ".hint", ".png")


@contextmanager
def with_archives_unpacked(options: Options) -> Iterator[Options]:
    """The same request, with paths into copies that last until the end."""
    with ExitStack() as stack:
        folders: dict[Path, Path] = {}

        def unpacked(word: str) -> str:
            path = Path(os.path.abspath(word))
            if (archive := _archive_of(path)) is None:
                return word
            if archive not in folders:
                scratch = stack.enter_context(
                    scratch_folder(suffix="")
                )  # these are the user's files
                folders[archive] = scratch / UNPACKED / archive.relative_to("/")
                unpack(archive, folders[archive])
            inner = folders[archive] / path.relative_to(archive)
            return str(_without_wrapper(inner) if path == archive else inner)

        cases, targets = options.cases, []
        for word in options.targets:
            kind = _kind(word, options)
            if kind == "cases" and cases is None:
                cases = word
            else:
                targets.append(unpacked(word) if kind == "package" else word)
        yield options._replace(targets=tuple(targets), cases=cases and unpacked(cases))


def _archive_of(path: Path) -> Path | None:
    return next(filter(is_archive, (path, *path.parents)), None)


def _kind(word: str, options: Options) -> str:
    """An archive that holds neither a package nor just cases is something that was handed in."""
    path = Path(os.path.abspath(word))
    if (archive := _archive_of(path)) is None or archive != path:
        return "package" if archive else ""
    has_problem = options.gives_cases or options.problem is not None
    try:
        names = names_in(archive)
    except FileError:
        if has_problem or options.targets[2:]:
            return ""
        raise
    tops = {part for name in names for part in name.parts[:3]}
    if not tops.isdisjoint(SIGNS_OF_A_PACKAGE) or tops >= {"data", "submissions"}:
        return "package"
    roles = [role_of(name.name) for name in names if name.suffix not in _BESIDE_CASES]
    return "cases" if roles and all(roles) and not has_problem else ""


def _without_wrapper(folder: Path) -> Path:
    """An archive often holds one folder, with everything in that."""
    entries = list_folder(folder)
    is_wrapped = len(entries) == 1 and entries[0].is_dir() and not is_package(folder)
    return entries[0] if is_wrapped else folder

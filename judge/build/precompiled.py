"""Keep precompiled headers in the cache, and lend them to builds."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.build.drivers import BINARY, COMPILER_LIMITS, Driver
from judge.build.prelude import Prelude, prelude_of
from judge.build.toolchain import Toolchain
from judge.model.limits import MB
from judge.runtime.environment import search_paths
from judge.runtime.program import DEPFILE, Program
from judge.runtime.runner import Runner
from judge.storage.cache import Cache, Key
from judge.storage.files import new_folder, remove_tree, write_tree
from judge.storage.memo import Memo
from judge.storage.snapshot import stamp_of

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

_ROOM_BYTES = 512 * MB  # one takes about 120 MB, and is copied once
# Each costs two builds' time, so a class with many different pragmas must not get one for each.
_MAX_NEW_WITH_DIRECTIVES = 2


class Precompiled(NamedTuple):
    """What a build needs in order to use one. By default, there is none."""

    flags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # in the cache
    dependencies: tuple[str, ...] = ()  # which the compiler then leaves out of its depfile


class PrecompiledHeaders:
    """For one request. Safe to share between threads."""

    def __init__(self, cache: Cache, *, creates: bool = True) -> None:
        self._cache, self._creates = cache, creates
        self._memo = Memo()
        self._with_directives = count(1)

    @contextmanager
    def lent(
        self, driver: Driver, folder: Path, sandbox: "Sandbox | None", runner: Runner
    ) -> Iterator[Precompiled]:
        """Link the one that suits a source into its build's folder, for as long as it is needed."""
        toolchain = driver.toolchain
        prelude = None if driver.others else prelude_of(driver.source, toolchain)
        found = prelude and self._memo.get(
            (prelude, toolchain, bool(sandbox)),
            lambda: self._stored(prelude, toolchain, sandbox, runner),
        )
        if not (prelude and found):
            yield Precompiled()
            return
        links = folder / ".header"
        (link := links / f"{prelude.name}.gch").parent.mkdir(parents=True)
        link.symlink_to(found.files[0])
        if prelude.directives:  # in case another judge trims the cache meanwhile
            write_tree(links, {prelude.name: prelude.text})
        try:
            # Linking is a fifth of what is left, and gold halves it.
            has_gold = not sandbox and shutil.which("ld.gold")
            yield found._replace(
                flags=(*prelude.flags(str(links)), *["-fuse-ld=gold"] * bool(has_gold))
            )
        finally:
            remove_tree(links)

    def _stored(
        self, prelude: Prelude, toolchain: Toolchain, sandbox: "Sandbox | None", runner: Runner
    ) -> Precompiled | None:
        recipe = prelude, toolchain, search_paths(), bool(sandbox)
        listing = Key("files of a precompiled header", recipe)

        def key(files: tuple[str, ...]) -> Key:
            return Key("precompiled header", (recipe, list(map(stamp_of, files))))

        files = self._cache.get(listing)
        if files is None or not self._cache.get_file(key(files)):
            number = next(self._with_directives) if prelude.directives else 0
            if number > _MAX_NEW_WITH_DIRECTIVES or not (self._creates and self._has_room(runner)):
                return None
            folder = new_folder(runner.folder)
            if (files := _precompile(prelude, toolchain, folder, sandbox, runner)) is not None:
                self._cache.put_file(key(files), folder / BINARY)
                self._cache.put(listing, files)
            remove_tree(folder)
        file = files is not None and self._cache.get_file(key(files))
        return Precompiled((), (str(file),), files) if file else None

    def _has_room(self, runner: Runner) -> bool:
        disk = os.statvfs(runner.folder)
        return disk.f_bavail * disk.f_frsize > _ROOM_BYTES and self._cache.has_room_for(_ROOM_BYTES)


def _precompile(
    prelude: Prelude, toolchain: Toolchain, folder: Path, sandbox: "Sandbox | None", runner: Runner
) -> tuple[str, ...] | None:
    """Returns the files that it depends on, if it works."""
    driver = Driver(toolchain, write_tree(folder, {"prelude.h": prelude.text}) / "prelude.h")
    words = list(driver.command(driver.compile_command(), folder, links=False))
    words.insert(words.index(str(driver.source)), "-xc++-header")
    policy = sandbox.policy(toolchain, folder, compiles=True) if sandbox else None
    limits = COMPILER_LIMITS._replace(output_mb=_ROOM_BYTES / MB)  # which bounds its files too
    if not runner.run(Program((), sandbox=policy), limits, arguments=[*words, "-c"]).succeeded:
        return None
    return tuple(file for file in driver.dependencies(folder / DEPFILE) if str(folder) not in file)

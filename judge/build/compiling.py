"""Compile sources into a folder, or take that folder from the cache if it is still current."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.build.drivers import SUPPORT, Driver, driver_for
from judge.build.includes import PRECOMPILED_SUFFIXES, is_system_file
from judge.build.sources import Sources
from judge.build.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import MB, Limits
from judge.runtime.program import Program, SandboxPolicy, fill
from judge.runtime.runner import Runner
from judge.storage.blobs import digest, digest_of_values, read_at
from judge.storage.cache import Cache, Key
from judge.storage.files import display_path, new_folder, write_chunks
from judge.storage.snapshot import Snapshot, stamp_of
from judge.storage.text import clean

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

COMPILER_LIMITS = Limits(seconds=60, memory_mb=4096, output_mb=16)
SEARCH_PATHS = ("PYTHONPATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH")
_CACHE_TROUBLE = re.compile(rb"build cache|no space left|quota exceeded|read-only file", re.I)
_MANIFEST, _DEPFILE, _BINARY = ".manifest", ".depfile", "program"


class CompileError(Exception):
    """Its message is the compiler's."""


class Compilation(NamedTuple):
    sources: Sources
    toolchain: Toolchain
    flags: tuple[str, ...]
    sandbox: "Sandbox | None"

    def program(self, cache: Cache, runner: Runner, *, cold: bool) -> tuple[Program, list[str]]:
        """The program, and the files beyond its sources that went into it, or would have."""
        sources, language = self.sources, self.toolchain.language
        search_paths = [os.environ.get(name) for name in SEARCH_PATHS]
        snapshot = Snapshot(sources.originals())
        try:
            content = str(sources.path), sources.digests()
        except OSError as error:
            raise CompileError(f"{display_path(Path(error.filename))}: {error.strerror}") from None
        recipe = self.toolchain, self.flags, search_paths, bool(self.sandbox), content
        key = Key(f"build of {sources.path.name}", recipe)  # its manifest is checked on use
        folder, is_exact = self._folder(key, snapshot, cache, runner)
        driver = self._driver(folder)
        program = Program(
            command=_command(language.run, self.flags, driver, folder),
            environment=language.environment,
            fingerprint=digest_of_values(key, _manifest(folder)),
            out_of_memory=language.out_of_memory,
            crash=language.crash,
            files=sources.working_files(folder),
            snapshot=snapshot,
            submitted=Path(sources.alias(folder)[0]) if sources.bundle else sources.path,
            sandbox=self._policy(folder, compiles=False),
        )
        program = driver.finish(program, folder / _DEPFILE, cold=cold)
        is_tracked = program.is_tracked
        if sources.bundle:
            is_tracked |= sources.bundle.is_complete or bool(self.sandbox)
            program = program._replace(alias=sources.alias(folder))
        own = [file for file in _manifest(folder) if not is_system_file(file, self.toolchain)]
        return program._replace(is_tracked=is_tracked and is_exact), own

    def _policy(self, folder: Path, *, compiles: bool) -> SandboxPolicy | None:
        sandbox = self.sandbox
        return sandbox.policy(self.toolchain, folder, compiles=compiles) if sandbox else None

    def _driver(self, folder: Path) -> Driver:
        return driver_for(self.toolchain, *self.sources.to_compile(folder))

    def _folder(
        self, key: Key, snapshot: Snapshot, cache: Cache, runner: Runner
    ) -> tuple[Path, bool]:
        """The build, and whether it is certain to be of the files that were hashed."""
        is_compiled = bool(driver_for(self.toolchain, self.sources.path).compile_command())
        if is_compiled and (folder := cache.restore(key)):
            snapshot.add(manifest := _manifest(folder))
            if all(_content(file) == content for file, content in manifest.items()):
                return folder, True
        folder = new_folder(runner.folder)
        started = folder.stat().st_ctime_ns  # by the clock that files go by
        self.sources.lay_out(folder)
        is_reusable = is_compiled and self._compile(folder, cache, runner)
        snapshot.add(manifest := _manifest(folder))
        stamps = filter(None, map(stamp_of, manifest))
        is_exact = all(changed <= started for *_, changed in stamps) and not snapshot.has_changed()
        if is_reusable and is_exact:
            cache.store(key, folder)
        return folder, is_exact

    def _compile(self, folder: Path, cache: Cache, runner: Runner) -> bool:
        """Returns whether the result is safe to use in later runs."""
        sources, driver = self.sources, self._driver(folder)
        try:
            compiled = _compiled_source(driver, folder)
            command = _command(driver.compile_command(), self.flags, driver, folder)
            if driver.copy_name():
                write_chunks(compiled, clean(driver.source))
        except JudgeError as error:  # it is in no encoding
            raise CompileError(str(error)) from None
        compiler = Program((), sandbox=self._policy(folder, compiles=True))
        run = runner.run(compiler, COMPILER_LIMITS, arguments=command)
        if not run.succeeded and not self.sandbox and _may_lack_a_cache(run.stderr, cache):
            # Some compilers refuse to work without a cache of their own.
            own = tuple((name, f"{runner.folder}/{name}") for name in ("XDG_CACHE_HOME", "GOCACHE"))
            run = runner.run(compiler._replace(environment=own), COMPILER_LIMITS, arguments=command)
        if not run.succeeded:
            message = (read_at(run.stdout, 0, 8192) + run.stderr).decode(errors="replace").strip()
            # A source can make a compiler say anything, so the disk is asked too.
            is_full = shutil.disk_usage(folder).free < 256 * MB
            if is_full and "no space left on device" in message.lower():
                name = display_path(sources.path)
                raise JudgeError(f"cannot compile {name}: no space left on device")
            if run.stopped or not message:
                message = f"the compiler failed: {run.ending(COMPILER_LIMITS)}\n{message}".strip()
            raise CompileError(sources.with_original_paths(message, folder, str(compiled)))
        is_listed = sources.bundle or driver.copy_name() or (folder / _DEPFILE).exists()
        if not is_listed and any(folder.iterdir()):
            return False  # it may have read headers that we know nothing of
        files = [file for file in driver.dependencies(folder / _DEPFILE) if str(folder) not in file]
        (folder / _MANIFEST).write_text(json.dumps({file: _content(file) for file in files}))
        return self.toolchain.language.driver != "scripts" or not _contains_own_path(folder)


def _may_lack_a_cache(stderr: bytes, cache: Cache) -> bool:
    """With a full disk, Go may only say that it cannot find its own library."""
    folders = os.environ.get("GOCACHE", ""), *map(str, cache.folder.parents)
    free = shutil.disk_usage(next(filter(os.path.isdir, folders))).free
    return free < 64 * MB or bool(_CACHE_TROUBLE.search(stderr))


def _compiled_source(driver: Driver, folder: Path) -> Path:
    return folder / name if (name := driver.copy_name()) else driver.source


def _command(
    template: tuple[str, ...], flags: tuple[str, ...], driver: Driver, folder: Path
) -> tuple[str, ...]:
    places = {
        "source": _compiled_source(driver, folder),
        "build": folder,
        "binary": folder / _BINARY,
        "depfile": folder / _DEPFILE,
        "main": driver.main_class(),
        "support": SUPPORT,
    }
    sources = tuple(map(str, (places["source"], *driver.others)))
    lists = {"{flags}": fill(flags, places), "{sources}": sources}
    return tuple(word for part in template for word in lists.get(part, fill([part], places)))


def _contains_own_path(folder: Path) -> bool:
    """Whether a script in it has the folder's own path, which a later run's copy will not."""
    starts = (read_at(path, 0, 65536) for path in folder.rglob("*") if path.is_file())
    return any(os.fsencode(folder) in start and b"\0" not in start for start in starts)


def _manifest(folder: Path) -> dict[str, str]:
    """The digest that each dependency had when the folder was built."""
    path = folder / _MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def _content(file: str) -> str:
    if file.endswith(PRECOMPILED_SUFFIXES):  # too large to hash for each command
        return str(stamp_of(file))
    with suppress(OSError):
        if os.path.isfile(file):
            return digest(Path(file))
    return "absent"

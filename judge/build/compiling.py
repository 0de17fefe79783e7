"""Compile sources into a folder, or take that folder from the cache if it is still current."""

import json
import os
import shutil
import time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.build.drivers import SUPPORT, Driver, driver_for
from judge.build.sources import Sources
from judge.build.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import MB, Limits
from judge.runtime.program import Program, SandboxPolicy, fill
from judge.runtime.runner import Runner
from judge.storage.blobs import digest, digest_of_values, read_at
from judge.storage.cache import Cache, Key
from judge.storage.files import display_path, new_folder, write_chunks
from judge.storage.text import clean

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

COMPILER_LIMITS = Limits(seconds=60, memory_mb=4096, output_mb=16)
SEARCH_PATHS = ("PYTHONPATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH")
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
        try:
            content = str(sources.path), sources.digests()
        except OSError as error:
            raise CompileError(f"{display_path(Path(error.filename))}: {error.strerror}") from None
        recipe = self.toolchain, self.flags, search_paths, bool(self.sandbox), content
        key = Key(f"build of {sources.path.name}", recipe)  # its manifest is checked on use
        folder = self._folder(key, cache, runner)
        driver = self._driver(folder)
        program = Program(
            command=_command(language.run, self.flags, driver, folder),
            environment=language.environment,
            fingerprint=digest_of_values(key, _manifest(folder)),
            out_of_memory=language.out_of_memory,
            crash=language.crash,
            files=sources.working_files(folder),
            sandbox=self._policy(folder, compiles=False),
        )
        program = driver.finish(program, folder / _DEPFILE, cold=cold)
        if sources.bundle:
            program = program._replace(is_tracked=True, alias=sources.alias(folder))
        return program, list(_manifest(folder))

    def _policy(self, folder: Path, *, compiles: bool) -> SandboxPolicy | None:
        sandbox = self.sandbox
        return sandbox.policy(self.toolchain, folder, compiles=compiles) if sandbox else None

    def _driver(self, folder: Path) -> Driver:
        return driver_for(self.toolchain, *self.sources.to_compile(folder))

    def _folder(self, key: Key, cache: Cache, runner: Runner) -> Path:
        is_compiled = bool(driver_for(self.toolchain, self.sources.path).compile_command())
        folder = cache.restore(key) if is_compiled else None
        if folder is None or not _is_current(folder):
            folder, started = new_folder(runner.folder), time.time()
            self.sources.lay_out(folder)
            if is_compiled and self._compile(folder, cache, runner):
                read = (*map(str, self.sources.originals()), *_manifest(folder))
                if all(os.path.getctime(file) < started for file in filter(os.path.exists, read)):
                    cache.store(key, folder)
        return folder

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
        if not self.sandbox and not cache.is_writable():
            # Some compilers refuse to work without a cache of their own.
            compiler = compiler._replace(environment=(("XDG_CACHE_HOME", str(runner.folder)),))
        run = runner.run(compiler, COMPILER_LIMITS, arguments=command)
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


def _is_current(folder: Path) -> bool:
    return all(_content(file) == content for file, content in _manifest(folder).items())


def _content(file: str) -> str:
    try:
        return digest(Path(file))
    except OSError:
        return "absent"

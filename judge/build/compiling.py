"""Compile sources into a folder, or take that folder from the cache if it is still current."""

import json
import os
import re
import shutil
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.build.diagnostics import errors_first
from judge.build.drivers import BINARY, COMPILER_LIMITS, Driver, PythonDriver, driver_for
from judge.build.flags import named_paths
from judge.build.includes import PRECOMPILED_SUFFIXES, is_system_file
from judge.build.precompiled import Precompiled, PrecompiledHeaders
from judge.build.sources import Sources
from judge.build.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.limits import MB
from judge.runtime.environment import program_environment
from judge.runtime.program import DEPFILE, MANIFEST, Program, Run, SandboxPolicy
from judge.runtime.runner import Runner
from judge.runtime.worker import tracer
from judge.runtime.worker.linux import is_portable
from judge.storage.blobs import digest, digest_of_values, read_all, read_at
from judge.storage.cache import Cache, Key
from judge.storage.files import display_path, new_folder, original_path, walk_files, write_chunks
from judge.storage.reads import Reads
from judge.storage.snapshot import Snapshot, stamp_of
from judge.storage.text import clean, read_clean

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

_CACHE_TROUBLE = re.compile(rb"build cache|no space left|quota exceeded|read-only file", re.I)
_HEADER_TROUBLE = re.compile(rb"\bPCH\b|precompiled header|internal compiler error|\bld\.gold")


class CompileError(Exception):
    """Its message is the compiler's."""

    log = b""  # all of that, where the message is cut


class Compilation(NamedTuple):
    sources: Sources
    toolchain: Toolchain  # with all the flags of this build
    sandbox: "Sandbox | None"
    headers: PrecompiledHeaders
    libraries: tuple[tuple[str, Path], ...] = ()  # the judge's own, to be copied into the folder

    def program(self, cache: Cache, runner: Runner, *, cold: bool) -> tuple[Program, list[str]]:
        """The program, and the files beyond its sources that went into it, or would have."""
        sources, language = self.sources, self.toolchain.language
        named_files = sources.options.named_files
        snapshot = Snapshot(sources.originals())
        try:
            content = (
                original_path(sources.path) if sources.bundle else str(sources.path),
                sources.digests(),
            )
        except OSError as error:
            raise CompileError(f"{display_path(Path(error.filename))}: {error.strerror}") from None
        environment = program_environment(is_sandboxed=bool(self.sandbox))
        recipe = self.toolchain, sorted(environment.items()), bool(self.sandbox), content
        key = Key(f"build of {sources.path.name}", recipe)  # its manifest is checked on use
        folder, is_exact = self._folder(key, snapshot, cache, runner)
        driver = self._driver(folder)
        program = Program(
            command=driver.command(language.run, folder),
            environment=language.environment,
            named_files=named_files,
            fingerprint=digest_of_values(key, _origin(folder), named_files),
            out_of_memory=language.out_of_memory,
            crash=language.crash,
            encoding_fault=sources.encoding_fault(),
            files=sources.working_files(folder),
            snapshot=snapshot,
            submitted=Path(sources.alias(folder)[0]) if sources.bundle else sources.path,
            binary=folder / BINARY if language.run == ("{binary}",) else None,
            sandbox=self._policy(folder, compiles=False),
        )
        program = driver.finish(program, folder / DEPFILE, cold=cold)
        if bundle := sources.bundle:
            is_whole = program.is_self_contained or bundle.is_complete or bool(self.sandbox)
            program = program._replace(alias=sources.alias(folder), is_self_contained=is_whole)
        own = [file for file in _manifest(folder) if not is_system_file(file, self.toolchain)]
        return program._replace(reads=Reads() if is_exact and _can_trace() else None), own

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
            if all(_content(file, self.toolchain) == content for file, content in manifest.items()):
                return folder, True
        folder = new_folder(runner.folder)
        started = folder.stat().st_ctime_ns  # by the clock that files go by
        self.sources.lay_out(folder)
        for name, library in self.libraries:
            shutil.copy(library, folder / name)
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
            if driver.copy_name():
                write_chunks(driver.compiled_source(folder), clean(driver.source))
                for copy in driver.others:
                    copy.write_bytes(read_clean(copy))
        except JudgeError as error:  # it is in no encoding
            message = sources.with_original_paths(str(error), folder, str(driver.source))
            raise CompileError(message) from None
        with self.headers.lent(driver, folder, self.sandbox, runner) as header:
            run = self._run_compiler(driver, folder, header, cache, runner)
        if self.sandbox:
            _remove_links_out_of(folder)
        if not run.succeeded:
            raise self._error(run, folder, driver.compiled_source(folder))
        is_listed = sources.bundle or driver.copy_name() or (folder / DEPFILE).exists()
        named = named_paths(self.toolchain.language.flags)
        searches_a_folder = any(map(os.path.isdir, named)) and not (folder / DEPFILE).exists()
        if (searches_a_folder or not is_listed) and any(folder.iterdir()):
            return False  # it may have read headers that we know nothing of
        files = [file for file in driver.dependencies(folder / DEPFILE) if str(folder) not in file]
        files += [*header.dependencies, *filterfalse(os.path.isdir, named)]
        contents = {file: _content(file, self.toolchain) for file in files}
        (folder / MANIFEST).write_text(json.dumps(contents))
        return self.toolchain.language.driver != "scripts" or not _contains_own_path(folder)

    def _run_compiler(
        self, driver: Driver, folder: Path, header: Precompiled, cache: Cache, runner: Runner
    ) -> Run:
        if isinstance(driver, PythonDriver):
            scanner = driver.scanner()._replace(sandbox=self._policy(folder, compiles=False))
            run = runner.run(scanner, COMPILER_LIMITS, arguments=[str(driver.source)])
            if run.succeeded:
                write_chunks(folder / DEPFILE, [read_all(run.stdout)])
            return run
        command = driver.command(driver.compile_command(), folder, header.flags)
        policy = self._policy(folder, compiles=True)
        policy = policy and policy._replace(readable=policy.readable + header.files)
        compiler = Program((), sandbox=policy)
        run = runner.run(compiler, COMPILER_LIMITS, arguments=command)
        if run.succeeded:
            return run
        if header.flags and _HEADER_TROUBLE.search(run.stderr):
            return self._run_compiler(driver, folder, Precompiled(), cache, runner)
        if not self.sandbox and _may_lack_a_cache(run.stderr, cache):
            # Some compilers refuse to work without a cache of their own.
            own = tuple((name, f"{runner.folder}/{name}") for name in ("XDG_CACHE_HOME", "GOCACHE"))
            run = runner.run(compiler._replace(environment=own), COMPILER_LIMITS, arguments=command)
        return run

    def _error(self, run: Run, folder: Path, compiled: Path) -> Exception:
        log = read_all(run.stdout) + read_all(run.stderr_file or run.stderr)
        message = errors_first(log).decode(errors="replace").strip()
        # A source can make a compiler say anything, so the disk is asked too.
        is_full = shutil.disk_usage(folder).free < 256 * MB
        if is_full and "no space left on device" in message.lower():
            name = display_path(self.sources.path)
            return JudgeError(f"cannot compile {name}: no space left on device")
        if run.stopped or not message:
            message = f"the compiler failed: {run.ending(COMPILER_LIMITS)}\n{message}".strip()
        message = self.sources.with_original_paths(message, folder, str(compiled))
        error = CompileError("\n".join(filter(None, (self.sources.encoding_fault(), message))))
        error.log = log
        return error


def _can_trace() -> bool:
    return tracer.is_supported() and not is_portable()


def _may_lack_a_cache(stderr: bytes, cache: Cache) -> bool:
    """With a full disk, Go may only say that it cannot find its own library."""
    folders = os.environ.get("GOCACHE", ""), *map(str, cache.folder.parents)
    free = shutil.disk_usage(next(filter(os.path.isdir, folders))).free
    return free < 64 * MB or bool(_CACHE_TROUBLE.search(stderr))


def _remove_links_out_of(folder: Path) -> None:
    """Or a sandboxed build could have the judge read or write a file that it cannot reach."""
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            if os.path.islink(path) and not os.path.realpath(path).startswith(f"{folder}/"):
                os.unlink(path)


def _contains_own_path(folder: Path) -> bool:
    """Whether a script in it has the folder's own path, which a later run's copy will not."""
    starts = (read_at(path, 0, 65536) for path in folder.rglob("*") if path.is_file())
    return any(os.fsencode(folder) in start and b"\0" not in start for start in starts)


def _manifest(folder: Path) -> dict[str, str]:
    """The digest that each dependency had when the folder was built."""
    path = folder / MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def _origin(folder: Path) -> object:
    """What a build came from or, if that is not known, what it holds."""
    if (folder / MANIFEST).exists():
        return _manifest(folder)
    return [digest(file) for file in walk_files(folder)]


def _content(file: str, toolchain: Toolchain) -> str:
    # These are too large, or too many, to hash for each command.
    if file.endswith(PRECOMPILED_SUFFIXES) or is_system_file(file, toolchain):
        return str(stamp_of(file))
    with suppress(OSError):
        if os.path.isfile(file):
            return digest(Path(file))
    return "absent"

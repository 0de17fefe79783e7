"""Turn a source file into a Program, compiling it only if the cache has no current build."""

import json
import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

from judge.execution.drivers import SUPPORT, Driver, driver_for
from judge.execution.languages import Language, Languages
from judge.execution.program import Program, fill
from judge.execution.runner import Runner
from judge.execution.sources import Sources
from judge.execution.toolchain import MissingToolchain, Toolchain, find_toolchain, own_python
from judge.model.errors import JudgeError
from judge.model.limits import Allowance, Limits
from judge.model.problem import Bundle
from judge.storage.blobs import digest, digest_of_values, read_at
from judge.storage.cache import Cache
from judge.storage.files import new_folder, shown, write_chunks
from judge.storage.text import clean_chunks

COMPILER_LIMITS = Limits(seconds=60, memory_mb=4096, output_mb=16)
SANITIZER_ALLOWANCE = Allowance(time_multiplier=5, extra_memory_mb=512)
_SANITIZER_ENVIRONMENT = (
    # A leak is no fault in a contest, and the default quarantine alone takes 256 MB.
    ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
)
_SEARCH_PATHS = ("PYTHONPATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH")
_MANIFEST, _DEPFILE, _BINARY = ".manifest", ".depfile", "program"


class CompileError(Exception):
    """Its message is the compiler's."""


class Build(NamedTuple):
    program: Program
    toolchain: Toolchain
    allowance: Allowance  # for what its instrumentation costs


class Builder:
    """Safe to share between threads."""

    def __init__(
        self, languages: Languages, cache: Cache, *, cold: bool = False, sanitize: bool = False
    ) -> None:
        self.sources: set[str] = set()  # all that went into the builds so far, or would have
        self._languages = languages
        self._cache = cache
        self._cold = cold
        self._sanitize = sanitize
        self._toolchains: dict[str, Toolchain] = {}
        self._locks = {language_id: threading.Lock() for language_id in languages.ids}

    def solver(self, source: Path, runner: Runner, bundle: Bundle | None = None) -> Build:
        """Raises CompileError or MissingToolchain, as do the other ways to build."""
        toolchain = self._toolchain(source, bundle)
        sanitize = self._sanitize and bool(toolchain.language.sanitize)
        return self._build(Sources(source.absolute(), bundle), toolchain, runner, sanitize=sanitize)

    def helper(self, source: Path, runner: Runner, bundle: Bundle | None = None) -> Build:
        """One of a problem's own programs, which is never sanitized."""
        toolchain = self._toolchain(source, bundle)
        return self._build(Sources(source.absolute(), bundle), toolchain, runner)

    def own_script(self, source: Path, runner: Runner) -> Build:
        """Python that runs on the judge's own interpreter, with the judge's libraries."""
        return self._build(
            Sources(source.absolute()), own_python(self._languages["python"]), runner
        )

    def empty_program(self, language_id: str, runner: Runner) -> Program | None:
        """One that does nothing, if the language's row has its source."""
        language = self._languages[language_id]
        if not language.empty:
            return None
        name, text = f"empty{language.extensions[0]}", f"{language.empty}\n".encode()
        # In the cache it has a lasting path, and so a lasting build.
        source = self._cache.keep_for_user(text, name) or write_chunks(runner.folder / name, [text])
        return self._build(Sources(source), self._toolchain_of(language), runner).program

    def _toolchain(self, source: Path, bundle: Bundle | None) -> Toolchain:
        if bundle and bundle.language not in self._languages.ids:
            raise MissingToolchain(f"{bundle.language} is not a known language; see judge.toml")
        if bundle and not bundle.sources:
            raise CompileError("it is not clear which file starts it: call that one main")
        if bundle:
            return self._toolchain_of(self._languages[bundle.language])
        if (language := self._languages.of(source)) is None:
            raise MissingToolchain("it is in no known language and is not executable")
        return self._toolchain_of(language)

    def _toolchain_of(self, language: Language) -> Toolchain:
        with self._locks[language.id]:
            if language.id not in self._toolchains:
                self._toolchains[language.id] = find_toolchain(language)
            return self._toolchains[language.id]

    def _build(
        self, sources: Sources, toolchain: Toolchain, runner: Runner, *, sanitize: bool = False
    ) -> Build:
        language = toolchain.language
        flags = language.flags + (language.sanitize if sanitize else ())
        search_paths = [os.environ.get(name) for name in _SEARCH_PATHS]
        try:
            key = "build", toolchain, flags, search_paths, str(sources.path), sources.digests()
        except OSError as error:
            raise CompileError(f"{shown(Path(error.filename))}: {error.strerror}") from None
        is_compiled = bool(driver_for(toolchain, sources.path).compile_command())
        folder = self._cache.restore(key) if is_compiled else None
        if folder is None or not _is_current(folder):
            folder = new_folder(runner.folder)
            started = time.time()
            sources.lay_out(folder)
            if is_compiled and self._compile(sources, toolchain, flags, folder, runner):
                read = (*map(str, sources.originals()), *_manifest(folder))
                if all(_changed_at(file) < started for file in read):
                    self._cache.store(key, folder)
        self.sources.update(_manifest(folder), map(str, sources.originals()))
        driver = driver_for(toolchain, *sources.to_compile(folder))
        program = Program(
            command=_command(language.run, flags, driver, folder),
            environment=language.environment + (_SANITIZER_ENVIRONMENT if sanitize else ()),
            fingerprint=digest_of_values(key, _manifest(folder)),
            out_of_memory=language.out_of_memory,
            crash=language.crash,
            files=sources.working_files(folder),
        )
        program = driver.finish(program, folder / _DEPFILE, cold=self._cold)
        if sources.bundle:
            program = program._replace(is_self_contained=True, alias=sources.alias(folder))
        return Build(program, toolchain, SANITIZER_ALLOWANCE if sanitize else Allowance())

    def _compile(
        self,
        sources: Sources,
        toolchain: Toolchain,
        flags: tuple[str, ...],
        folder: Path,
        runner: Runner,
    ) -> bool:
        """Compile into the folder. Returns whether the result is safe to use in later runs."""
        driver = driver_for(toolchain, *sources.to_compile(folder))
        compiled = _compiled_source(driver, folder)
        if driver.copy_name():
            write_chunks(compiled, clean_chunks(driver.source))
        # Some compilers refuse to work without a cache of their own.
        environment = () if self._cache.is_writable() else (("XDG_CACHE_HOME", str(runner.folder)),)
        command = _command(driver.compile_command(), flags, driver, folder)
        run = runner.run(Program((), environment), COMPILER_LIMITS, arguments=command)
        if not run.succeeded:
            message = (read_at(run.stdout, 0, 8192) + run.stderr).decode(errors="replace").strip()
            if "no space left on device" in message.lower():
                raise JudgeError(f"cannot compile {shown(sources.path)}: no space left on device")
            if run.stopped or not message:
                message = f"the compiler failed: {run.ending(COMPILER_LIMITS)}\n{message}".strip()
            raise CompileError(sources.in_users_terms(message, folder, str(compiled)))
        is_listed = sources.bundle or driver.copy_name() or (folder / _DEPFILE).exists()
        if not is_listed and any(folder.iterdir()):
            return False  # it may have read headers that we know nothing of
        files = [one for one in driver.dependencies(folder / _DEPFILE) if str(folder) not in one]
        (folder / _MANIFEST).write_text(json.dumps({file: _content(file) for file in files}))
        return toolchain.language.driver != "scripts" or not _names_itself(folder)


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
    lists = {
        "{flags}": fill(flags, places),
        "{sources}": tuple(map(str, (places["source"], *driver.others))),
    }
    return tuple(word for part in template for word in lists.get(part, fill([part], places)))


def _names_itself(folder: Path) -> bool:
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


def _changed_at(file: str) -> float:
    try:
        return os.stat(file).st_ctime
    except OSError:
        return 0.0

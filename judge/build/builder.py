"""Turn a source into a Program: with which toolchain and flags, and in the sandbox or not."""

import threading
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.build.compiling import Compilation, CompileError
from judge.build.languages import Language, Languages
from judge.build.sources import Sources, alone
from judge.build.toolchain import MissingToolchain, Toolchain, find_toolchain, own_python
from judge.model.limits import Allowance, Limits
from judge.model.problem import Bundle
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.cache import Cache
from judge.storage.files import display_path, write_chunks

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

SANITIZER_ALLOWANCE = Allowance(time_multiplier=5, extra_memory_mb=512)
_SANITIZER_ENVIRONMENT = (
    # A leak is no fault in a contest, and the default quarantine alone takes 256 MB.
    ("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
)


class Kind(Enum):
    SOLVER = auto()  # only these are sanitized or sandboxed
    HELPER = auto()  # one of a problem's own programs
    OWN_SCRIPT = auto()  # Python for the judge's own interpreter, with the judge's libraries


class Build(NamedTuple):
    program: Program
    toolchain: Toolchain
    allowance: Allowance  # for what its instrumentation costs
    kind: Kind
    sources: Sources
    dependencies: list[str]  # other files that went into it, or would have


class Builder:
    """Safe to share between threads. Building raises CompileError or MissingToolchain."""

    def __init__(
        self,
        languages: Languages,
        cache: Cache,
        *,
        cold: bool = False,
        sanitize: bool = False,
        sandbox: "Sandbox | None" = None,
    ) -> None:
        self.builds: dict[str, Build] = {}  # so far, by their programs' fingerprints
        self.languages = languages
        self.cold = cold
        self.sanitize = sanitize
        self.sandbox = sandbox
        self._cache = cache
        self._toolchains: dict[tuple[str, bool], Toolchain] = {}
        self._locks = {language_id: threading.Lock() for language_id in languages.ids}

    def solver(self, source: Path, runner: Runner, bundle: Bundle | None = None) -> Build:
        return self.build(Kind.SOLVER, Sources(source.absolute(), bundle), runner)

    def helper(self, source: Path, runner: Runner, bundle: Bundle | None = None) -> Build:
        return self.build(Kind.HELPER, Sources(source.absolute(), bundle), runner)

    def own_script(self, source: Path, runner: Runner) -> Build:
        return self.build(Kind.OWN_SCRIPT, Sources(source.absolute()), runner)

    def empty_program(self, language_id: str, runner: Runner) -> Program | None:
        """A solver that does nothing, if the language's row has its source."""
        sources = self._empty(self.languages[language_id], runner)
        return sources and self.build(Kind.SOLVER, sources, runner).program

    def build(self, kind: Kind, sources: Sources, runner: Runner) -> Build:
        sandbox = self.sandbox if kind is Kind.SOLVER else None
        if kind is Kind.OWN_SCRIPT:
            toolchain = own_python(self.languages["python"])
        else:
            toolchain = self._toolchain(self._language(sources), sandbox, runner)
        language = toolchain.language
        if sandbox and not sources.bundle:
            try:
                sources = sources._replace(bundle=alone(sources.path, language.id))
            except OSError as error:
                raise CompileError(f"{display_path(sources.path)}: {error.strerror}") from None
        checks = language.sanitize if self.sanitize and kind is Kind.SOLVER else ()
        compilation = Compilation(sources, toolchain, language.flags + checks, sandbox)
        program, dependencies = compilation.program(self._cache, runner, cold=self.cold)
        if checks:
            program = program._replace(environment=program.environment + _SANITIZER_ENVIRONMENT)
        allowance = SANITIZER_ALLOWANCE if checks else Allowance()
        build = Build(program, toolchain, allowance, kind, sources, dependencies)
        self.builds[program.fingerprint] = build
        return build

    def _language(self, sources: Sources) -> Language:
        for file in sources.originals():
            if file.exists() and not file.is_file():
                raise CompileError(f"{display_path(file)}: not a regular file")
        if (bundle := sources.bundle) is None:
            if (language := self.languages.of(sources.path)) is None:
                raise MissingToolchain("it is in no known language and is not executable")
            return language
        if bundle.language not in self.languages.ids:
            raise MissingToolchain(f"{bundle.language} is not a known language; see judge.toml")
        if not bundle.sources:
            raise CompileError("it is not clear which file starts it: call that one main")
        return self.languages[bundle.language]

    def _toolchain(
        self, language: Language, sandbox: "Sandbox | None", runner: Runner
    ) -> Toolchain:
        with self._locks[language.id]:
            if (key := (language.id, bool(sandbox))) not in self._toolchains:
                found = find_toolchain(language)
                self._toolchains[key] = self._tried(found, sandbox, runner) if sandbox else found
            return self._toolchains[key]

    def _tried(self, toolchain: Toolchain, sandbox: "Sandbox", runner: Runner) -> Toolchain:
        """A toolchain that misses its files in the sandbox would fail right solvers."""
        toolchain, limits = sandbox.adapted(toolchain), Limits(seconds=30, memory_mb=2048)
        language = toolchain.language
        if self._cache.get(key := ("works in the sandbox", toolchain)):
            return toolchain
        try:
            if sources := self._empty(language, runner):
                compilation = Compilation(sources, toolchain, language.flags, sandbox)
                program, _ = compilation.program(self._cache, runner, cold=True)
            elif language.version:
                policy = sandbox.policy(toolchain, None, compiles=False)
                command = (language.compile or language.run)[0], *language.version
                program = Program(command, sandbox=policy)
            else:
                return toolchain
            if not (run := runner.run(program, limits)).succeeded:
                raise CompileError(run.failure_message(limits))
        except CompileError as error:
            raise MissingToolchain(
                f"{language.name} does not work in the sandbox: {error}"
            ) from None
        self._cache.put(key, True)
        return toolchain

    def _empty(self, language: Language, runner: Runner) -> Sources | None:
        if not language.empty:
            return None
        name, text = f"empty{language.extensions[0]}", f"{language.empty}\n".encode()
        file = write_chunks(runner.folder / name, [text])
        return Sources(Path(name), Bundle(((name, file),), language.id, (name,)))

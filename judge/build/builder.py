"""Turn a source into a Program: with which toolchain and flags, and in the sandbox or not."""

import logging
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from judge.build.compiling import Compilation, CompileError
from judge.build.drivers import SUPPORT
from judge.build.functions.adapter import adapted, misfit_status, with_entry
from judge.build.languages import Language, Languages
from judge.build.persistence import FORK_SERVER, fork_server_mode
from judge.build.precompiled import PrecompiledHeaders
from judge.build.sources import Sources, alone, neighbouring_classes
from judge.build.toolchain import MissingToolchain, Toolchain, ask, find_toolchain, own_python
from judge.model.limits import Allowance, Limits
from judge.model.problem import Bundle
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.runtime.worker.linux import is_portable
from judge.storage.cache import Cache, Key
from judge.storage.files import display_path
from judge.storage.memo import Memo

if TYPE_CHECKING:
    from judge.build.sandbox import Sandbox

_log = logging.getLogger(__name__)

_CPP20, _CPP23 = "-std=gnu++20", "-std=gnu++2b"  # more compilers know this name than gnu++23
SANITIZER_ALLOWANCE = Allowance(time_multiplier=5, extra_memory_mb=512)
# A source in support/, and its flags.
_LAUNCHER = "launcher.c", "-O1"
_FORK_SERVER = "fork_server.c", "-O1", "-shared", "-fPIC", f"-Wl,-soname,{FORK_SERVER}"
_SANITIZER_ENVIRONMENT = (
    # A leak is no fault in a contest, and the default quarantine alone takes 256 MB.
    # The fork server is loaded before ASan's library, and replaces none of its functions.
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:quarantine_size_mb=16:print_legend=0:verify_asan_link_order=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
)


class Kind(Enum):
    SOLVER = auto()  # only these and their mutants are sanitized or sandboxed
    MUTANT = auto()  # the judge made it up, so it is confined
    HELPER = auto()  # one of a problem's own programs
    OWN_SCRIPT = auto()  # Python for the judge's own interpreter, with the judge's libraries


class Build(NamedTuple):
    program: Program
    toolchain: Toolchain
    allowance: Allowance  # for what its instrumentation costs
    kind: Kind
    sources: Sources
    dependencies: list[str]  # other files that went into it, or would have

    @property
    def is_sanitized(self) -> bool:
        return self.allowance == SANITIZER_ALLOWANCE


class Builder:
    """Safe to share between threads. Building raises CompileError or MissingToolchain."""

    def __init__(
        self,
        languages: Languages,
        cache: Cache,
        memo: Memo,
        *,
        cold: bool = False,
        sanitize: bool = False,
        fork_servers: bool = False,
        sandbox: "Sandbox | None" = None,
    ) -> None:
        self.builds: dict[str, Build] = {}  # so far, by their programs' fingerprints
        self.languages = languages
        self.cold = cold
        self.sanitize = sanitize
        self.fork_servers = fork_servers
        self.sandbox = sandbox
        self.cache = cache
        self._memo, self._own_memo = memo, Memo()
        self._headers = PrecompiledHeaders(cache)

    def solver(self, source: Path, runner: Runner) -> Build:
        return self.build(Kind.SOLVER, Sources(source), runner)

    def empty_program(self, language_id: str, runner: Runner) -> Program | None:
        """A solver that does nothing, if the language's row has its source."""
        sources = _empty_program(self.languages[language_id])
        return sources and self.build(Kind.SOLVER, sources, runner).program

    def variant(
        self,
        build: Build,
        runner: Runner,
        flags: tuple[str, ...] = (),
        libraries: Mapping[str, Path] = MappingProxyType({}),
        *,
        sanitize: bool = False,
    ) -> Program:
        """The same sources with more flags, or with the sanitizers. `libraries` are put into the
        build's folder first. No header is precompiled for it, which would outlast a search."""
        language = build.toolchain.language
        checks = language.sanitize if sanitize and not build.is_sanitized else ()
        language = language._replace(flags=language.flags + checks + flags)
        sandbox = self.sandbox if build.program.sandbox else None
        compilation = Compilation(
            adapted(build.sources, language),
            build.toolchain._replace(language=language),
            sandbox,
            PrecompiledHeaders(self.cache, creates=False),
            tuple(libraries.items()),
        )
        program, _ = compilation.program(self.cache, runner, cold=self.cold)
        program = program._replace(
            environment=program.environment
            + _SANITIZER_ENVIRONMENT * (sanitize or build.is_sanitized),
            launcher=build.program.launcher,
            misfit_status=build.program.misfit_status,
            reads=None,
        )
        program = confined(program) if build.kind is Kind.MUTANT else program
        return self._with_fork_server(program, runner) if build.program.persistent else program

    def build(self, kind: Kind, sources: Sources, runner: Runner) -> Build:
        if (bundle := sources.bundle) and bundle.flag_choices:
            errors = []
            for flags in bundle.flag_choices:
                chosen = bundle._replace(flags=bundle.flags + flags, flag_choices=())
                try:
                    return self.build(kind, sources._replace(bundle=chosen), runner)
                except CompileError as error:
                    errors.append(error)
            raise errors[0]
        is_solver = kind in (Kind.SOLVER, Kind.MUTANT)
        sandbox = self.sandbox if is_solver else None
        if kind is Kind.OWN_SCRIPT:
            toolchain = own_python(self.languages["python"])
        else:
            toolchain = self._toolchain(self._language(sources), sandbox, runner)
        language = toolchain.language
        if not sources.bundle and (sandbox or neighbouring_classes(sources.path)):
            try:
                bundle = alone(
                    sources.path, language.id, without=sandbox.solvers if sandbox else ()
                )
                sources = sources._replace(bundle=bundle)
            except OSError as error:
                raise CompileError(f"{display_path(sources.path)}: {error.strerror}") from None
        if sandbox and sources.bundle and not sources.bundle.is_complete:
            for link in sources.links_out():  # it might lead to the reference, or to an answer
                cause = "it is a link out of its folder, which --sandbox does not follow"
                raise CompileError(f"{display_path(link)}: {cause}")
        checks = language.sanitize if self.sanitize and is_solver else ()
        flags = self._with_cpp23(language) if sources.options.prefers_cpp23 else language.flags
        flags += sources.bundle.flags if sources.bundle and not sources.options.language else ()
        flags += checks + sources.options.flags_for(language.id)
        toolchain = toolchain._replace(language=language._replace(flags=flags))
        sources = with_entry(sources, language)
        compilation = Compilation(adapted(sources, language), toolchain, sandbox, self._headers)
        program, dependencies = compilation.program(self.cache, runner, cold=self.cold)
        program = program._replace(misfit_status=misfit_status(sources))
        if kind is Kind.MUTANT:
            program = confined(program)
        elif program.reads and (earlier := self.builds.get(program.fingerprint)):
            program = program._replace(reads=earlier.program.reads)
        if checks:
            program = program._replace(environment=program.environment + _SANITIZER_ENVIRONMENT)
        if language.run in (("{binary}",), ("{source}",)) and not sandbox:
            program = program._replace(launcher=str(self._support(_LAUNCHER, runner) or ""))
        if self.fork_servers and not self.cold and is_c_family(language):
            program = self._with_fork_server(program, runner)
        allowance = SANITIZER_ALLOWANCE if checks else Allowance()
        build = Build(program, toolchain, allowance, kind, sources, dependencies)
        self.builds[program.fingerprint] = build
        return build

    def stop_tracing(self) -> None:
        """Before a search or a benchmark, whose results are not cached."""
        for build in self.builds.values():
            build.program.stop_tracing()

    def fork_server(self, runner: Runner) -> Path | None:
        return self._support(_FORK_SERVER, runner)

    def _with_fork_server(self, program: Program, runner: Runner) -> Program:
        if (library := self.fork_server(runner)) and program.sandbox:
            library.chmod(0o755)  # a sandboxed program may run as another user
        return program._replace(persistent=fork_server_mode(program, library) if library else None)

    def _support(self, recipe: tuple[str, ...], runner: Runner) -> Path | None:
        """One of the judge's own programs in C, which only make runs quicker. With no C compiler,
        or on another system than Linux, the judge does without them."""

        def build() -> Path | None:
            with suppress(CompileError, MissingToolchain):
                if sys.platform == "linux":
                    row = Languages()["c"]._replace(flags=recipe[1:], version=())
                    sources = Sources(SUPPORT / recipe[0])
                    compilation = Compilation(sources, find_toolchain(row), None, self._headers)
                    return compilation.program(self.cache, runner, cold=True)[0].binary
            return None

        return self._own_memo.get(recipe, build)

    def _with_cpp23(self, language: Language) -> tuple[str, ...]:
        """Its flags, with C++23 in place of the default standard if the compiler has it."""

        def is_supported() -> bool:
            with suppress(MissingToolchain):
                return bool(ask([language.compile[0], _CPP23, "-E", "-x", "c++", "-"], language))
            return False

        if _CPP20 not in language.flags or not self._memo.get((language, _CPP23), is_supported):
            return language.flags
        return tuple(_CPP23 if flag == _CPP20 else flag for flag in language.flags)

    def _language(self, sources: Sources) -> Language:
        for file in sources.originals():
            if file.exists() and not file.is_file():
                raise CompileError(f"{display_path(file)}: not a regular file")
        if (bundle := sources.bundle) is None:
            if sources.options.language:
                return self.languages[sources.options.language]
            if (language := self.languages.of(sources.path)) is None:
                raise MissingToolchain("it is in no known language and is not executable")
            return language
        if (language_id := sources.options.language or bundle.language) not in self.languages.ids:
            raise MissingToolchain(f"{language_id} is not a known language; see judge.toml")
        if not bundle.sources:
            raise CompileError("it is not clear which file starts it: call that one main")
        return self.languages[language_id]

    def _toolchain(
        self, language: Language, sandbox: "Sandbox | None", runner: Runner
    ) -> Toolchain:
        def find() -> Toolchain:
            found = find_toolchain(language)
            _log.debug("the toolchain for %s is %s", language.name, found.version or "not needed")
            return self._checked_in_sandbox(found, sandbox, runner) if sandbox else found

        return self._memo.get((language, bool(sandbox), os.environ.get("PATH")), find)

    def _checked_in_sandbox(
        self, toolchain: Toolchain, sandbox: "Sandbox", runner: Runner
    ) -> Toolchain:
        """A toolchain that misses its files in the sandbox would fail right solvers."""
        toolchain, limits = toolchain.without_launcher(), Limits(seconds=30, memory_mb=2048)
        language = toolchain.language
        if self.cache.get(key := Key("check of a toolchain in the sandbox", toolchain)):
            return toolchain
        try:
            if sources := _empty_program(language):
                compilation = Compilation(sources, toolchain, sandbox, self._headers)
                program, _ = compilation.program(self.cache, runner, cold=True)
            elif language.version:
                policy = sandbox.policy(toolchain, None, compiles=False)
                command = (language.compile or language.run)[0], *language.version
                program = Program(command, sandbox=policy)
            else:
                return toolchain
            if not (run := runner.run(program, limits)).succeeded:
                raise CompileError(run.failure_message(limits))
        except CompileError as error:
            cause = f"{language.name} does not work in the sandbox: {error}"
            raise MissingToolchain(cause) from None
        self.cache.put(key, True)
        return toolchain


def is_c_family(language: Language) -> bool:
    """By how it is built, since a user's row may have any id."""
    return language.run == ("{binary}",) and not {"-MD", "-MMD"}.isdisjoint(language.compile)


def confined(program: Program) -> Program:
    """As a mutant runs. Raises MissingToolchain."""
    from judge.runtime.worker.confined import is_supported

    program = program._replace(fingerprint=f"mutant {program.fingerprint}", reads=None)
    if program.sandbox:
        return program
    if not is_portable() and is_supported():
        return program._replace(is_confined=True)
    if program.is_harmless:
        return program
    raise MissingToolchain("this system cannot confine a mutant, which might then harm your files")


def _empty_program(language: Language) -> Sources | None:
    if not language.empty:
        return None
    name, text = f"empty{language.extensions[0]}", f"{language.empty}\n".encode()
    return Sources(Path(name), Bundle(((name, text),), language.id, (name,)))

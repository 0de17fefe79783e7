"""Other builds of a C or C++ program, which a search makes beside the one that is judged."""

import re
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from judge.build.builder import Build, Builder, is_c_family
from judge.build.compiling import CompileError
from judge.build.persistence import FORK_SERVER
from judge.build.toolchain import MissingToolchain
from judge.runtime.program import Program
from judge.runtime.runner import Runner

_UNOPTIMIZED = "-O0", "-w"
_COVERAGE = (
    "-fsanitize-coverage=trace-pc,trace-cmp",
    f"{{build}}/{FORK_SERVER}",
    "-Wl,-rpath,$ORIGIN",
)
# Memory that was never written then holds no zeros by luck, on the stack or on the heap.
_FILLED_STACK, _FILLED_HEAP = "-ftrivial-auto-var-init=pattern", ("MALLOC_PERTURB_", "85")


class Instrumentation(Enum):
    SANITIZERS = auto()
    COVERAGE = auto()  # at -O0, which keeps every branch
    COVERAGE_AND_FILLING = auto()  # it also shows whether the output depends on the build


def can_be_instrumented(build: Build, how: Instrumentation) -> bool:
    language = build.toolchain.language
    return bool(language.sanitize) if how is Instrumentation.SANITIZERS else is_c_family(language)


def instrumented(builder: Builder, build: Build, how: Instrumentation, runner: Runner) -> Program:
    """Raises CompileError or MissingToolchain."""
    if how is Instrumentation.SANITIZERS:
        program = builder.variant(build, runner, sanitize=True)
        return program._replace(
            persistent=program.persistent and replace(program.persistent, is_checked=False)
        )
    library, fills = builder.fork_server(runner), how is Instrumentation.COVERAGE_AND_FILLING
    for filling in [(_FILLED_STACK,)] * fills + [()]:  # GCC has it since version 12
        with suppress(CompileError):
            if library and build.program.persistent:
                flags = *_UNOPTIMIZED, *_COVERAGE, *filling
                program = builder.variant(build, runner, flags, {FORK_SERVER: library})
                mode = program.persistent and program.persistent.with_coverage()
                environment = program.environment + (_FILLED_HEAP,) * fills
                return program._replace(persistent=mode, environment=environment)
    if not fills:
        raise MissingToolchain("this compiler or system gives no coverage")
    return builder.variant(build, runner, _UNOPTIMIZED)


def first_error(error: Exception) -> str:
    lines = str(error).splitlines() or [""]
    return next((line for line in lines if re.search(r"cannot|error|not ", line)), lines[0])[:200]

"""The instrumented builds of a search. They are made while it runs, so that they delay nothing."""

from collections.abc import Container

from judge.build.builder import Builder
from judge.build.compiling import CompileError
from judge.build.instrumentation import (
    Instrumentation,
    can_be_instrumented,
    first_error,
    instrumented,
)
from judge.build.toolchain import MissingToolchain
from judge.model.plan import Diagnostics
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost

_Key = tuple[str, Instrumentation]


class Variants:
    def __init__(
        self,
        builder: Builder,
        diagnostics: Diagnostics,
        wanted: Container[Instrumentation] = tuple(Instrumentation),
    ) -> None:
        self._builder, self._diagnostics, self._wanted = builder, diagnostics, wanted
        self._made: dict[_Key, Program | None] = {}

    def is_pending(self, program: Program, how: Instrumentation) -> bool:
        build = self._builder.builds[program.fingerprint]
        is_due = how in self._wanted and (program.fingerprint, how) not in self._made
        return is_due and can_be_instrumented(build, how)

    def is_python(self, program: Program) -> bool:
        return self._builder.builds[program.fingerprint].toolchain.language.driver == "python"

    def get(self, program: Program, how: Instrumentation) -> Program | None:
        """A Python script gets its coverage with no build."""
        key, mode = (program.fingerprint, how), program.persistent
        is_coverage = how is not Instrumentation.SANITIZERS
        if key not in self._made and is_coverage and mode and self.is_python(program):
            self._made[key] = program._replace(persistent=mode.with_coverage())
        return self._made.get(key)

    def build(self, program: Program, how: Instrumentation, runner: Runner) -> None:
        build, made = self._builder.builds[program.fingerprint], None
        try:
            made = instrumented(self._builder, build, how, runner)
        except (CompileError, MissingToolchain, WorkerLost) as error:
            if how is Instrumentation.SANITIZERS:
                self.warn_of_sanitizers(first_error(error))
        self._made[program.fingerprint, how] = made

    def warn_of_sanitizers(self, cause: str) -> None:
        self._diagnostics.warn(
            "the sanitizers are missing or do not work here, so undefined behaviour was not looked "
            f"for (they come with GCC as libasan and libubsan): {cause}"
        )

"""Build a solver's other forms: one that traces its lines, and those that run its mutants."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from judge.build.builder import Kind
from judge.build.compiling import CompileError
from judge.build.diagnostics import refused_lines
from judge.build.drivers import SUPPORT
from judge.build.persistence import java_mode, with_java_host
from judge.grading.oracle import BuiltSolver
from judge.grading.self_checks.sanitizer import without_lines
from judge.model.errors import NotApplicable
from judge.model.problem import Solver
from judge.mutation.mutants import Mutant
from judge.mutation.rewriting import Rewriting
from judge.mutation.schemata import ORIGINAL, Schemata
from judge.mutation.syntax import DIALECTS, line_of
from judge.mutation.tracing import stand_ins, traced
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.workflows.building.mutants import bundle_of, edited_sources, mutable_source
from judge.workflows.context import Context

_HEADER = "judge_support.h"
_MAX_COMPILATIONS = 5  # of one rewritten source, each without what the last one refused
UNCHANGED = (str(ORIGINAL),)  # the arguments with which a program of many mutants runs none


class Traced(NamedTuple):
    program: Program
    takes_detail: bool = False  # as an argument, since values take it long
    stand_ins: Mapping[int, int | None] = {}  # see mutation/tracing.py


class Switched(NamedTuple):
    """Many mutants in one program."""

    program: Program
    arguments: dict[Mutant, tuple[str, ...]]  # of those that compile
    left_out: Sequence[Mutant] = ()  # each of these needs a build of its own


class Programs:
    """Safe to share between threads. Building raises MissingToolchain."""

    def __init__(self, solver: BuiltSolver, context: Context, *, sanitize: bool) -> None:
        """Raises NotApplicable."""
        self.source, self.language = mutable_source(solver, context), solver.setup.language
        self._solver, self._context, self._sanitize = solver, context, sanitize
        self._build = context.builder.builds[solver.program.fingerprint]
        self._file_name = bundle_of(solver, context).sources[0].rpartition("/")[2]
        self._python: Program | None = None
        self.is_python = DIALECTS[self.language].is_python
        if self.is_python and self._build.toolchain.language.driver != "python":
            raise NotApplicable("only Python 3, C, C++ and Java are")

    def original(self, runner: Runner) -> Program:
        if DIALECTS[self.language].is_java:
            return self._compiled(self.source, Kind.SOLVER, runner)
        if not self._sanitize:
            return self._solver.program
        return without_lines(self._context.builder.variant(self._build, runner, sanitize=True))

    def traced(self, runner: Runner) -> Traced | None:
        if self.is_python:
            return Traced(self._hosted("tracer", Kind.SOLVER, runner), takes_detail=True)
        rewriting = traced(self.source, self.language)
        program = self._rewritten(rewriting, Kind.SOLVER, runner)
        probed = {line_of(wrapper.node) for wrapper in rewriting.wrappers}
        return program and Traced(program, False, stand_ins(self.source, self.language, probed))

    def can_switch(self, mutant: Mutant) -> bool:
        return self.is_python or self._schemata.can_switch(mutant)

    def switched(self, mutants: Sequence[Mutant], runner: Runner) -> Switched | None:
        if self.is_python:
            self._python = self._python or self._hosted("mutant", Kind.MUTANT, runner)
            lines = {each: each.whole_lines[1].decode(errors="replace") for each in mutants}
            return Switched(self._python, {m: (f"{m.line}:{text}",) for m, text in lines.items()})
        rewriting = self._schemata.rewriting(mutants)
        wrappers = list(rewriting.wrappers)
        if (program := self._rewritten(rewriting, Kind.MUTANT, runner)) is None:
            return None
        kept, numbered = set(rewriting.wrappers), dict(enumerate(mutants, start=ORIGINAL + 1))
        arguments = {numbered[n]: (str(n),) for each in rewriting.wrappers for n in each.variants}
        left_out = [numbered[n] for each in wrappers if each not in kept for n in each.variants]
        return Switched(program, dict(arguments), left_out)

    def alone(self, mutant: Mutant, runner: Runner) -> Program:
        """Raises CompileError."""
        return self._compiled(mutant.source, Kind.MUTANT, runner)

    def as_solver(self, mutant: Mutant, runner: Runner) -> BuiltSolver:
        """Built as the user would build it, but confined. Raises CompileError."""
        program = self._compiled(mutant.source, Kind.MUTANT, runner, is_plain=True)
        original = self._solver.solver
        solver = Solver(f"{original.name}:{mutant.line} {mutant.lines[1]}", original.path)
        return BuiltSolver(solver, program, self._solver.setup)

    @cached_property
    def _schemata(self) -> Schemata:
        return Schemata(self.source, self.language)

    def _hosted(self, name: str, kind: Kind, runner: Runner) -> Program:
        program = self._compiled(self.source, kind, runner)._replace(imports=None)
        host, module = SUPPORT / f"{name}_host.py", SUPPORT / f"_judge_{name}.py"
        return program.through_host(host, module, self._file_name)

    def _rewritten(self, rewriting: Rewriting, kind: Kind, runner: Runner) -> Program | None:
        for _ in range(_MAX_COMPILATIONS):
            try:
                return self._compiled(rewriting.text(), kind, runner)
            except CompileError as error:
                name = ".java" if DIALECTS[self.language].is_java else self._file_name
                if not rewriting.drop(refused_lines(error.log, name)):
                    break
        return None

    def _compiled(
        self, text: bytes, kind: Kind, runner: Runner, *, is_plain: bool = False
    ) -> Program:
        builder, main = self._context.builder, bundle_of(self._solver, self._context).sources[0]
        header = main.removesuffix(self._file_name) + _HEADER, SUPPORT / _HEADER
        is_java = DIALECTS[self.language].is_java and not builder.cold
        text = with_java_host(text) if is_java else text
        needs_header = _HEADER.encode() in text
        sources = edited_sources(self._solver, text, self._context, *[header] * needs_header)
        if self._sanitize and kind is Kind.MUTANT and not is_plain:
            build = self._build._replace(sources=sources, kind=kind)
            return without_lines(builder.variant(build, runner, sanitize=True))
        program = builder.build(kind, sources, runner).program._replace(reads=None)
        return program._replace(persistent=java_mode(program, text)) if is_java else program

"""The programs that the cases ought to catch: mutants, and solvers that may be wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, zip_longest
from random import Random

from judge.build.builder import Kind, confined
from judge.build.compiling import CompileError
from judge.build.sources import Sources
from judge.build.toolchain import MissingToolchain
from judge.commands.audit.result import Gap
from judge.grading.oracle import BuiltSolver
from judge.grading.task import Task, grade
from judge.model.errors import NotApplicable
from judge.model.results import SolverResult
from judge.model.verdict import Verdict
from judge.mutation.mutants import MAX_SOURCE_BYTES, Mutant, mutants_of, normal_form
from judge.runtime.runner import Runner
from judge.storage.blobs import digest_of_values, read_at
from judge.workflows.building.mutants import bundle_of, edited_sources, mutable_source
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged

_CONTROL_SECONDS = 0.5


@dataclass(eq=False)
class Suspect:
    original: BuiltSolver
    case_seconds: Sequence[float]  # the original's
    mutant: Mutant | None = None
    control: BuiltSolver | None = None  # of a mutant: its original, confined in the same way
    built: BuiltSolver | None = None  # once a mutant is
    promised: BuiltSolver | None = None  # a mutant that only a cluster's workers have built
    outcomes: dict[int, bool] = field(default_factory=dict)  # whether a case catches it, by index
    hangs: int = 0
    position: int = 0  # in the corpus
    witnesses_tried: int = 0
    spent: float = 0.0  # seconds
    gap: Gap | None = None
    is_cleared: bool = False  # there is nothing more to try it on

    @property
    def name(self) -> str:
        name, mutant = self.original.solver.name, self.mutant
        return f"{name}:{mutant.line} ({mutant.mutation})" if mutant else name

    @property
    def catchers(self) -> list[int]:
        return [index for index, catches in self.outcomes.items() if catches]

    @property
    def has_run_every_case(self) -> bool:
        return len(self.outcomes) == len(self.case_seconds)

    def expected_seconds(self, case_seconds: float) -> float:
        return max(case_seconds, min(self.case_seconds))

    def promise(self, context: Context) -> BuiltSolver:
        """For a cluster, whose workers build it."""
        if self.mutant and not self.promised:
            original = context.builder.builds[self.original.program.fingerprint]
            fingerprint = digest_of_values(original.program.fingerprint, self.mutant.source)
            program = original.program._replace(fingerprint=fingerprint, command=("",), reads=None)
            build = original._replace(
                program=program, kind=Kind.MUTANT, sources=self._sources(context)
            )
            context.builder.builds[fingerprint] = build
            self.promised = self.original._replace(program=program)
        return self.promised or self.original

    def build(self, context: Context, runner: Runner) -> bool:
        """Returns whether the mutant compiles."""
        try:
            program = context.builder.build(Kind.MUTANT, self._sources(context), runner).program
        except (CompileError, MissingToolchain):
            return False
        self.built = self.original._replace(program=program)
        return True

    def _sources(self, context: Context) -> Sources:
        assert self.mutant
        return edited_sources(self.original, self.mutant.source, context)


def solvers_as_suspects(judged: Judged, trusted: BuiltSolver) -> Iterator[Suspect]:
    for built, result in judged.results.items():
        if built is not trusted:
            judged_cases = (pair for pair in enumerate(result.cases) if pair[1].was_run)
            outcomes = {index: case.verdict.is_failure for index, case in judged_cases}
            suspect = Suspect(built, _seconds(result), built=built, outcomes=outcomes)
            may_be_wrong = {Verdict.WA, Verdict.RE} & set(built.solver.expectation.permitted())
            suspect.is_cleared = built.solver.expectation.may_fail and not may_be_wrong
            yield suspect


def mutants_as_suspects(
    accepted: Sequence[BuiltSolver], judged: Judged, context: Context, rng: Random
) -> list[Suspect]:
    """The solvers take turns."""
    by_solver = []
    for built in accepted:
        try:
            source, control = mutable_source(built, context), _control(built, judged, context)
        except (NotApplicable, MissingToolchain) as cause:
            context.diagnostics.notes.append(f"{built.solver.name} was not mutated: {cause}.")
            continue
        mutants = mutants_of(source, built.setup.language, rng)
        seconds = _seconds(judged.results[built])
        by_solver.append([Suspect(built, seconds, mutant, control) for mutant in mutants])
    return [suspect for suspect in chain.from_iterable(zip_longest(*by_solver)) if suspect]


def count_independent(solvers: Sequence[BuiltSolver], context: Context) -> int:
    """Copies of one program make the same mistakes."""
    forms = set()
    for built in solvers:
        bundle = bundle_of(built, context)
        language = built.setup.language
        texts = (read_at(file, 0, MAX_SOURCE_BYTES) for _, file in bundle.files)
        forms.add(tuple(token for text in texts for token in normal_form(text, language)))
    return len(forms)


def _control(built: BuiltSolver, judged: Judged, context: Context) -> BuiltSolver:
    """The solver, confined as its mutants will be. If it fails so, they would all seem caught."""
    control, spent = built._replace(program=confined(built.program)), 0.0
    for seconds, case in sorted(
        zip(_seconds(judged.results[built]), judged.cases, strict=True), key=lambda pair: pair[0]
    ):
        task = Task(control.program, built.setup.limits, case, judged.check)
        result = context.local.call(partial(grade, task))
        if result.verdict.is_failure and not result.verdict.is_limit:
            rule = "a mutant may not write outside its folder, signal or connect"
            raise NotApplicable(f"{rule}, and so confined it gets {result.verdict} on {case.name}")
        if (spent := spent + seconds + 0.01) > _CONTROL_SECONDS:
            break
    return control


def _seconds(result: SolverResult) -> list[float]:
    return [case.cpu_ms / 1000 for case in result.cases]

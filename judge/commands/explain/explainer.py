"""Explain one solver's failure, stage by stage."""

import heapq
import operator
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, takewhile, zip_longest

from judge.build.compiling import CompileError
from judge.build.toolchain import MissingToolchain
from judge.commands.explain.coverage import Coverage
from judge.commands.explain.examples import Example, Examples
from judge.commands.explain.experiment import Edit, Experiment
from judge.commands.explain.failures import Failure, crash_line
from judge.commands.explain.patch import patch_for
from judge.commands.explain.programs import Programs
from judge.commands.explain.ranking import rank_lines
from judge.commands.explain.result import Explanation, Fix
from judge.commands.explain.runs import Runs
from judge.commands.explain.traits import common_trait, spec_for
from judge.commands.explain.verification import Candidate, Verification
from judge.grading.oracle import GENERATED, Oracle
from judge.inputs.mutators import ChoiceMutator, mutator_for
from judge.model.errors import BrokenProblem, Interrupted, NotApplicable, OutOfTime
from judge.model.events import Progress
from judge.model.plan import Plan
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.mutation.mutants import Mutant, repairs_of
from judge.runtime.program import Program
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import read_all, read_at
from judge.workflows.building.mutants import main_file
from judge.workflows.context import Context
from judge.workflows.fuzzing.fuzzer import FuzzSetup
from judge.workflows.fuzzing.strategies.setup import build_dictionary
from judge.workflows.searching.cluster import Step

# Shares of the time.
_GATHERING, _TRACING, _VETTING = 0.12, 0.06, 0.06
_VERIFYING, _LEAST_VERIFYING = 0.25, 0.12
_OVERRUN_SECONDS = 1  # for the runs that are under way when a stage's time ends
_MAX_FIXES, _MAX_COST_ABOVE_THE_SIMPLEST = 3, 0.7
_LEAST_CASES = 8  # with no reference, any number of wrong edits would pass fewer
_LIKELY_LINES, _COST_OF_AN_UNLIKELY_LINE = 40, 0.5
_STARTS_TO_VERIFY = 40  # a search takes at least so many processes
_QUICK_SECONDS = 0.05
_SECONDS_FOR_OTHER_FIXES = 3  # that may be less simple
_SECONDS_OF_A_START = 0.4  # of an interpreter, at most
_AT_ONCE, _WORKERS = 20, 16


class Explainer:
    def __init__(
        self,
        failure: Failure,
        plan: Plan,
        oracle: Oracle,
        setup: FuzzSetup | None,
        context: Context,
        seconds: float,
    ) -> None:
        """With no `setup`, there are no inputs but the cases."""
        self._started, self._seconds = time.monotonic(), seconds
        self._failure, self._plan, self._setup, self._context = failure, plan, setup, context
        self._oracle = oracle._replace(voters=())
        self._runs = Runs(self._oracle, failure.solver.setup.limits)
        self._is_slow = failure.example.failure is Verdict.TLE
        self._checks_new_inputs = setup is not None and self._oracle.checks_answers
        self._found = Explanation()
        self._fixes: list[Candidate] = []

    def run(self) -> Generator[Progress, None, Explanation]:
        """After an interruption, what is known by then."""
        solver, example = self._failure.solver, self._failure.example
        self._context.local.keep_workers_for(_WORKERS)
        programs, program, examples = None, solver.program, None
        with suppress(Interrupted):
            try:
                sanitize = example.is_undefined and example.fault is not None
                programs = Programs(solver, self._context, sanitize=sanitize)
                program = self._context.local.call(programs.original)
            except (NotApplicable, CompileError, MissingToolchain) as cause:
                programs, self._found = None, Explanation(obstacle=f"It was not edited: {cause}.")
            first = self._context.local.call(partial(self._first_example, program))
            examples = Examples(program, self._runs, first, is_slow=self._is_slow)
            yield from self._gather(examples)
            if programs:
                yield from self._localize(programs, examples)
        if examples is None:
            return self._found
        found = self._found._replace(failing=len(examples.failing), passing=len(examples.passing))
        if found.fixes or self._context.local.is_interrupted:
            return found
        spec = spec_for(self._setup, self._plan, examples, self._context)
        return found._replace(trait=common_trait(spec, examples))

    def _first_example(self, program: Program, runner: Runner) -> Example:
        example = self._failure.example
        answer = None if example.is_undefined else example.expected
        case = self._failure.case or Case(
            GENERATED, example.input, answer, settings=self._oracle.settings
        )
        if self._oracle.reference and self._failure.case is None:
            with suppress(BrokenProblem):  # it may be too large for a brute force
                case = self._oracle.case(example.input, runner)
        output = example.actual if example.failure is Verdict.WA else None
        seconds = example.result.cpu_ms / 1000
        if seconds < _SECONDS_OF_A_START and not self._is_slow:  # later runs will not need that
            endings = self._runs.endings(
                program, [(case, ())] * 3, _SECONDS_OF_A_START / 10, runner
            )
            seconds = min([seconds, *(each.seconds for each in endings if not each.is_timeout)])
        return Example(case, False, output, seconds)

    def _gather(self, examples: Examples) -> Iterator[Progress]:
        setup, oracle, until = self._setup, self._oracle, self._after(_GATHERING)
        has_generator = self._checks_new_inputs
        timed = [(case, result.cpu_ms / 1000) for case, result in self._failure.cases]
        # Their times include the start of a process, which varies, and which later runs are spared.
        start = self._failure.example.result.cpu_ms / 1000 - examples.failing[0].seconds
        most = _QUICK_SECONDS + 2 * start
        quick = [case for case, seconds in timed if seconds < most]
        groups = [
            (quick[at : at + _AT_ONCE], _QUICK_SECONDS) for at in range(0, len(quick), _AT_ONCE)
        ]
        if not has_generator:
            groups += [([case], seconds) for case, seconds in timed if seconds >= most]
        steps = (partial(examples.add_cases, *group) for group in groups)
        yield from self._stage(
            "gathering inputs", steps, self._after(_GATHERING / (1 + has_generator))
        )
        if not (setup and has_generator):
            return
        generators, rules, takes_size = (
            setup.generators,
            setup.input_format,
            setup.plan.generator_takes_size,
        )
        dictionary = build_dictionary(
            setup.plan, generators, [read_at(examples.failing[0].case.input, 0, 2048)]
        )
        mutator = mutator_for(generators, rules, dictionary, takes_size=takes_size)
        mutator = mutator or ChoiceMutator(generators[-1], rules, dictionary, takes_size=takes_size)
        self._context.local.call(partial(examples.adopt, mutator))
        if reference := oracle.reference:
            limits = reference.limits.for_a_run_of(examples.failing[0].case.reference_cost[0])
            oracle = oracle._replace(reference=reference._replace(limits=limits))
        growing = examples.growing_steps(mutator, oracle, rules, self._context.options.seed or 0)
        yield from self._stage("gathering inputs", growing, until)

    def _localize(self, programs: Programs, examples: Examples) -> Iterator[Progress]:
        failing, passing = chosen = examples.chosen()
        coverage, edits = Coverage(failing, passing), list[Edit]()
        source = tuple(programs.source.decode(errors="replace").split("\n")[:-1])
        try:
            yield from self._trace(programs, coverage, chosen)
            lines = coverage.suspiciousness() or dict.fromkeys(range(1, len(source) + 1), 0.0)
            mutants = _repairs(programs, lines, failing)
            experiment = Experiment(programs, self._runs, chosen, mutants, is_slow=self._is_slow)
            edits = experiment.edits
            try:
                yield from self._repair(programs, experiment, examples)
            finally:
                self._found = self._found._replace(
                    edits_tried=experiment.tried, has_edits_left=not experiment.is_complete
                )
        except MissingToolchain as cause:
            self._found = self._found._replace(obstacle=f"It was not edited: {cause}.")
        finally:
            suspects = rank_lines(
                source,
                coverage.suspiciousness(),
                edits,
                always_fails=not passing,
                fixed_lines={each.edit.mutant.line for each in self._fixes},
                crash_line=crash_line(self._failure),
                counts_if_slow=coverage.counts if self._is_slow else {},
            )
            self._found = self._found._replace(
                source=source,
                suspects=suspects,
                fixes=tuple(map(self._fix_of, self._fixes)),
                counts=coverage.counts,
                values={line: tuple(values) for line, values in coverage.values.items()},
            )

    def _trace(
        self, programs: Programs, coverage: Coverage, chosen: tuple[list[Example], list[Example]]
    ) -> Iterator[Progress]:
        yield self._progress("tracing")
        if (traced := self._context.local.call(programs.traced)) is None:
            return
        first, *mixed = filter(None, chain.from_iterable(zip_longest(*chosen)))
        size = _AT_ONCE if self._runs.is_quick(traced.program, first.seconds) else 1
        self._context.local.call(partial(coverage.trace, traced, [first], self._runs))
        groups = (mixed[at : at + size] for at in range(0, len(mixed), size))
        steps = (partial(coverage.trace, traced, group, self._runs) for group in groups)
        yield from self._stage("tracing", steps, self._after(_TRACING))

    def _repair(
        self, programs: Programs, experiment: Experiment, examples: Examples
    ) -> Iterator[Progress]:
        failure, end = self._failure, self._started + self._seconds
        verification = Verification(failure, programs, self._oracle, self._setup, self._context)
        starts = min(_STARTS_TO_VERIFY * failure.example.result.wall_ms / 1000, self._seconds / 2)
        least = max(_LEAST_VERIFYING * self._seconds, starts * (not self._is_slow))
        most = max(_VERIFYING * self._seconds, least)

        patient_until = time.monotonic() + _SECONDS_FOR_OTHER_FIXES

        def has_time(_: Step) -> bool:
            if time.monotonic() > patient_until and experiment.has_simplest_fix:
                return False
            reserved = most + _VETTING / 2 * self._seconds if experiment.fixes else least / 2
            return time.monotonic() < end - reserved

        while True:
            yield from self._stage("trying edits", takewhile(has_time, experiment.steps()), end)
            vet = partial(experiment.vet, [*examples.failing[:500], *examples.passing])
            yield from self._stage("trying edits", [vet], self._after(_VETTING), overrun=0)
            if not (edits := _simplest(experiment.fixes)):
                if experiment.is_complete or not has_time(vet):
                    return
                continue
            if not self._checks_new_inputs and len(failure.cases) < _LEAST_CASES:
                self._found = self._found._replace(has_unproven_fix=True)
                return
            candidates = list(map(Candidate, edits))
            for _ in verification.run(candidates, max(least, min(end - time.monotonic(), most))):
                yield self._progress("checking a fix")
            self._fixes = [each for each in candidates if self._has_passed(each)]
            broken = [each for each in candidates if each.is_broken]
            for candidate in broken:
                candidate.edit.failing += 1
            refute = partial(_refute, broken, experiment, examples)
            yield from self._stage("checking a fix", [refute], self._after(_VETTING), overrun=0)
            is_late = end - time.monotonic() < least / 2
            is_final = len(broken) < len(candidates) and not self._checks_new_inputs
            if self._fixes or is_late or is_final:
                is_unproven = not self._fixes and bool(experiment.fixes)
                self._found = self._found._replace(has_unproven_fix=is_unproven)
                return
            most *= 1 + (not broken)  # the search was too short

    def _has_passed(self, candidate: Candidate) -> bool:
        if self._checks_new_inputs:
            return not candidate.is_broken and candidate.searched is not None
        return not candidate.is_broken and candidate.cases >= _LEAST_CASES

    def _fix_of(self, candidate: Candidate) -> Fix:
        mutant, solver, searched = candidate.edit.mutant, self._failure.solver, candidate.searched
        before, after = (line.decode(errors="replace") for line in mutant.whole_lines)
        saved = read_all(main_file(solver, self._context))
        counts = searched if searched and self._oracle.checks_answers else None
        inputs, size = (counts.inputs, counts.max_bytes) if counts else (candidate.cases, 0)
        patch = patch_for(solver.solver.path, saved, mutant)
        return Fix(
            mutant.line,
            before,
            after,
            inputs,
            size,
            candidate.survived_bytes,
            candidate.cases,
            patch,
        )

    def _after(self, share: float) -> float:
        return time.monotonic() + share * self._seconds

    def _stage(
        self, doing: str, steps: Iterable[Step], until: float, overrun: float = _OVERRUN_SECONDS
    ) -> Iterator[Progress]:
        def take(step: Step, runner: Runner) -> None:
            with suppress(OutOfTime, WorkerLost), runner.until(until + overrun):
                step(runner)

        due = takewhile(lambda _: time.monotonic() < until, steps)
        return (self._progress(doing) for _ in self._context.local.map_unordered(take, due))

    def _progress(self, doing: str) -> Progress:
        done = min(time.monotonic() - self._started, self._seconds)
        stage = f"{self._failure.solver.solver.name}: {doing}"
        return Progress(stage, done, self._seconds, seconds_left=self._seconds - done)


def _repairs(
    programs: Programs, lines: Mapping[int, float], failing: Sequence[Example]
) -> Iterator[Mutant]:
    """From the simplest. In a long program, the lines that coverage speaks against come later."""
    answers = [read_at(each.case.answer, 0, 200) for each in failing if each.case.answer]
    least = min(heapq.nlargest(_LIKELY_LINES, lines.values()), default=0)

    def kinds(is_likely: bool) -> Iterator[tuple[float, Mutant]]:
        some = {line for line, score in lines.items() if (score >= least) == is_likely}
        for kind in repairs_of(programs.source, programs.language, some, answers) if some else ():
            kind.sort(key=lambda mutant: (-lines[mutant.line], -mutant.line))
            yield from (
                (each.cost + _COST_OF_AN_UNLIKELY_LINE * (not is_likely), each) for each in kind
            )

    return (
        mutant for _, mutant in heapq.merge(kinds(True), kinds(False), key=operator.itemgetter(0))
    )


def _simplest(fixes: Sequence[Edit]) -> list[Edit]:
    """One for each line."""
    most = fixes[0].mutant.cost + _MAX_COST_ABOVE_THE_SIMPLEST if fixes else 0
    by_line: dict[int, Edit] = {}
    for edit in (edit for edit in fixes if edit.mutant.cost <= most):
        by_line.setdefault(edit.mutant.line, edit)
    return list(by_line.values())[:_MAX_FIXES]


def _refute(
    broken: Sequence[Candidate], experiment: Experiment, examples: Examples, runner: Runner
) -> None:
    for case in {each.counterexample for each in broken if each.counterexample}:
        for example in examples.add([case], runner, seconds=1):
            experiment.add(example, runner)

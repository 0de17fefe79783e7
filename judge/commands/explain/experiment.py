"""Try edits of a solver on the examples, in rounds, of which most edits see only the first."""

import statistics
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from judge.build.compiling import CompileError
from judge.commands.explain.examples import Example
from judge.commands.explain.programs import UNCHANGED, Programs
from judge.commands.explain.runs import Runs
from judge.mutation.mutants import Mutant
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.workflows.searching.cluster import Step, idle

# How many failing and passing examples an edit has seen after each round.
_ROUNDS = (1, 0), (5, 3), (10, 12), (20, 36), (40, 120)
_ROUNDS_IN_PROCESSES = (1, 0), (2, 2), (5, 5)
_CHUNK, _CHUNK_IF_SLOW, _CHUNK_IN_PROCESSES = 400, 20, 1  # edits in one step
_FIRST_GROUP, _GROUPS = 200, {"c": 900, "cpp": 600, "java": 200}  # mutants in one build
_MAX_SECONDS_OF_THE_REFERENCE = 0.003
_HEAD_START_SECONDS = 0.5  # for those, as the first are among the likeliest
_SIMPLER_BY = 0.25  # in cost
_SEPARATE_BUILDS = 0.2  # their share of the time, while other mutants wait
_VETTED_EXAMPLES, _VETTED_AT_ONCE, _VETTED_PER_LINE, _MAX_VETTED = 1500, 150, 2, 8


@dataclass(eq=False)
class Edit:
    """A mutant, and how it has done. An example that does not run its line counts as run."""

    mutant: Mutant
    program: Program
    arguments: tuple[str, ...] = ()
    failing: int = 0  # examples
    mended: int = 0
    altered: int = 0  # into another wrong answer
    progress: float = 0.0  # of those towards the right answers, each from 0 to 1
    passing: int = 0
    broken: int = 0
    crashes: int = 0
    is_tested: bool = False  # in every round
    vetted: int = 0  # on how many of the other examples

    @property
    def is_fix(self) -> bool:
        return self.is_tested and not self.broken and self.mended == self.failing > 0

    @property
    def is_promising(self) -> bool:
        if not self.mended:
            is_harmful = self.broken or self.crashes >= self.failing
            return not is_harmful and self.failing < _ROUNDS[1 + bool(self.progress)][0]
        if self.broken or self.mended < self.failing:
            does_more_good = 2 * self.broken * self.failing < self.mended * self.passing
            return (self.broken < 2 or does_more_good) and self.failing < _ROUNDS[-2][0]
        return True


class Experiment:
    """Its steps may be taken side by side."""

    def __init__(
        self,
        programs: Programs,
        runs: Runs,
        examples: tuple[list[Example], list[Example]],
        mutants: Iterator[Mutant],
        *,
        is_slow: bool,
    ) -> None:
        """If the solver `is_slow`, so are most of its edits, and each of their runs is dear."""
        self._is_slow = is_slow
        self.edits: list[Edit] = []  # those that have changed a failure
        self.tried, self.is_complete = 0, False
        self._programs, self._runs, self._mutants = programs, runs, mutants
        self._failing, self._passing = examples
        ended = (each for each in (*self._failing, *self._passing) if each.output is not None)
        # A fix may well do more work than the solver, but hardly more than the reference.
        usual = statistics.median(each.case.reference_cost[0] for each in self._failing)
        self._seconds = max(
            [min(usual, _MAX_SECONDS_OF_THE_REFERENCE), *(each.seconds for each in ended)]
        )
        self._ready: deque[list[Edit]] = deque()
        self._separate: deque[Mutant] = deque()
        self._controls: dict[tuple[str, Example], bool] = {}
        self._builds = self._building = 0
        self._spent = self._spent_separately = self._cost_reached = 0.0

    @property
    def fixes(self) -> list[Edit]:
        """The simplest is first."""
        found = (edit for edit in self.edits if edit.is_fix)
        return sorted(found, key=lambda edit: (edit.mutant.cost, len(edit.mutant.replacement)))

    @property
    def has_simplest_fix(self) -> bool:
        """Whether the edits that are still to come are far less simple than one that works."""
        reached = self._ready[0][0].mutant.cost if self._ready else self._cost_reached
        return any(edit.mutant.cost + _SIMPLER_BY < reached for edit in self.fixes[:1])

    def steps(self) -> Iterator[Step]:
        while True:
            if (
                self._separate
                and self._spent_separately <= _SEPARATE_BUILDS * self._spent + _HEAD_START_SECONDS
            ):
                yield partial(self._test_alone, self._separate.popleft())
            elif self._ready:
                yield partial(self._test, self._ready.popleft())
            elif group := self._next_group():
                self._builds, self._building = self._builds + 1, self._building + 1
                yield partial(self._build, group)
            elif self._separate:
                yield partial(self._test_alone, self._separate.popleft())
            elif self._building:
                yield idle
            else:
                self.is_complete = True
                return

    def vet(self, examples: Sequence[Example], runner: Runner) -> None:
        """Run the simplest fixes on many more examples. One that a fix fails is run by all."""
        examples = [
            each for each in examples if each.seconds <= 2 * self._seconds or not each.passes
        ]
        examples = examples[:_VETTED_EXAMPLES]
        lines: list[int] = []
        for edit in self.fixes:
            if not edit.is_fix or lines.count(edit.mutant.line) >= _VETTED_PER_LINE:
                continue
            is_quick = self._runs.is_quick(edit.program, self._seconds)
            for start in range(0, len(examples) * is_quick * (not edit.vetted), _VETTED_AT_ONCE):
                some = examples[start : start + _VETTED_AT_ONCE]
                jobs = [(each.case, edit.arguments) for each in some]
                endings = self._runs.endings(
                    edit.program, jobs, 2 * self._seconds, runner, are_mutants=True
                )
                if failed := next(
                    (e for e, end in zip(some, endings, strict=True) if not end.passes), None
                ):
                    self.add(failed, runner)
                    if not edit.is_fix:
                        break
                edit.vetted += len(some) * (not failed)
            lines += [edit.mutant.line] * edit.is_fix
            if len(lines) >= _MAX_VETTED:
                return

    def add(self, example: Example, runner: Runner) -> None:
        """An example that has broken one fix is likely to break others."""
        (self._passing if example.passes else self._failing).insert(1, example)
        seconds = max(self._seconds, example.seconds * (example.output is not None))
        by_program: dict[str, list[tuple[Edit, Example]]] = {}
        for edit in self.fixes:
            by_program.setdefault(edit.program.fingerprint, []).append((edit, example))
        for pairs in by_program.values():
            self._run(pairs, runner, seconds)
        if seconds > self._seconds:  # too slow for every edit
            (self._passing if example.passes else self._failing).remove(example)

    def _next_group(self) -> list[Mutant]:
        size = _GROUPS.get(self._programs.language, _CHUNK) if self._builds else _FIRST_GROUP
        group: list[Mutant] = []
        while len(group) < size and (mutant := next(self._mutants, None)):
            self._cost_reached = mutant.cost
            (group if self._programs.can_switch(mutant) else self._separate).append(mutant)
        return group

    def _build(self, mutants: list[Mutant], runner: Runner) -> None:
        started = time.monotonic()
        try:
            switched = self._programs.switched(mutants, runner)
            if not (switched and self._fails_alike(switched.program, runner)):
                self._separate += mutants
                return
            self._separate += switched.left_out
            program, arguments = switched.program, switched.arguments
            edits = [Edit(each, program, arguments[each]) for each in mutants if each in arguments]
            size = _CHUNK_IF_SLOW if self._is_slow else _CHUNK
            size = size if self._runs.is_quick(program, self._seconds) else _CHUNK_IN_PROCESSES
            self._ready += (edits[at : at + size] for at in range(0, len(edits), size))
        finally:
            self._building -= 1
            self._spent += time.monotonic() - started

    def _fails_alike(self, program: Program, runner: Runner) -> bool:
        """Undefined behaviour may not survive the rewriting."""
        return any(self._controlled(program, [each], runner) for each in self._failing[:5])

    def _test_alone(self, mutant: Mutant, runner: Runner) -> None:
        started = time.monotonic()
        with suppress(CompileError):
            self._test([Edit(mutant, self._programs.alone(mutant, runner))], runner)
        self._spent_separately += time.monotonic() - started

    def _test(self, edits: list[Edit], runner: Runner) -> None:
        """They share their program."""
        started, first = time.monotonic(), edits[0]
        is_quick = self._runs.is_quick(first.program, self._seconds)
        failing = self._failing.copy()
        passing = sorted(self._passing, key=lambda e: -(e.mutants_broken + 1) / (e.mutants_run + 2))
        lines = {edit.mutant.line for edit in edits}
        passing_by_line = {line: [each for each in passing if each.runs(line)] for line in lines}
        alive, done = edits, 0
        try:
            for due, passing_due in _ROUNDS if is_quick else _ROUNDS_IN_PROCESSES:
                pairs = []
                for edit in alive:
                    examples = failing[done:due]
                    if edit.mended or edit.altered:
                        examples += passing_by_line[edit.mutant.line][edit.passing : passing_due]
                    pairs += [(edit, each) for each in examples]
                used = list({each: None for _, each in pairs})
                usable = set(
                    self._controlled(first.program, used, runner) if first.arguments else used
                )
                self._run([pair for pair in pairs if pair[1] in usable], runner, self._seconds)
                alive = [edit for edit in alive if edit.is_promising or not edit.failing]
                alive = [
                    edit for edit in alive if edit.mended or edit.altered or due < len(failing)
                ]
                done = due
            for edit in alive:
                edit.is_tested = edit.passing > 0 or not passing_by_line[edit.mutant.line]
        finally:
            self.tried += sum(edit.failing > 0 for edit in edits)
            self.edits += [edit for edit in edits if edit.mended or edit.altered]
            self._spent += time.monotonic() - started

    def _controlled(
        self, program: Program, examples: list[Example], runner: Runner
    ) -> list[Example]:
        """Those on which a program of many mutants, with none chosen, does as the solver does."""
        new = [each for each in examples if (program.fingerprint, each) not in self._controls]
        jobs = [(each.case, UNCHANGED) for each in new]
        for each, ending in zip(
            new, self._runs.endings(program, jobs, self._seconds, runner), strict=True
        ):
            self._controls[program.fingerprint, each] = ending.passes == each.passes
        return [each for each in examples if self._controls[program.fingerprint, each]]

    def _run(self, pairs: list[tuple[Edit, Example]], runner: Runner, seconds: float) -> None:
        for edit, example in pairs:
            edit.failing += not (example.passes or example.runs(edit.mutant.line))
        if not (pairs := [(edit, each) for edit, each in pairs if each.runs(edit.mutant.line)]):
            return
        jobs = [(example.case, edit.arguments) for edit, example in pairs]
        endings = self._runs.endings(pairs[0][0].program, jobs, seconds, runner, are_mutants=True)
        for (edit, example), ending in zip(pairs, endings, strict=True):
            if example.passes:
                edit.passing += 1
                edit.broken += not ending.passes
                example.mutants_run += edit.mended > 0
                example.mutants_broken += edit.mended > 0 and not ending.passes
            else:
                edit.failing += 1
                edit.mended += ending.passes
                if not ending.passes and ending.output not in (None, example.output):
                    edit.altered += 1
                    edit.progress += _progress(example, ending.output or b"")
                is_hopeless = example.output is not None or self._is_slow
                edit.crashes += ending.output is None and is_hopeless


def _progress(example: Example, output: bytes) -> float:
    """The share of the solver's wrong tokens that this output has right."""
    if example.output is None or not isinstance(answer := example.case.answer, bytes):
        return 0
    wanted = Counter(answer.split())
    before, after = (
        max((printed - wanted).total(), (wanted - printed).total())
        for printed in (Counter(example.output.split()), Counter(output.split()))
    )
    return max(0, 1 - after / before) if before and output.strip() else 0

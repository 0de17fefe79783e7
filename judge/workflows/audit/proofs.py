"""Run suspects on the cases, and look for inputs that prove the survivors wrong."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from judge.grading.oracle import Trial
from judge.grading.task import Capture, Task, grade
from judge.inputs.host import Host
from judge.model.audit import Edit, Gap, GapKind
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.reduce.passes import ShrinkSample, remove_tests, shrink_structure
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.audit.accepted import AcceptedSolvers
from judge.workflows.audit.corpus import Corpus, Entry, Step
from judge.workflows.audit.suspects import Suspect
from judge.workflows.context import Context

_TURN_SECONDS, _SHRINK_SECONDS = 0.08, 0.6
_MAX_HANGS = 2
_PROOFS = Verdict.WA, Verdict.RE  # a broken limit may be due to the short limits of mutants

Work = Callable[[Suspect, Runner], None]


class _Queue:
    def __init__(self, work: Work, share: float) -> None:
        self.waiting: deque[Suspect] = deque()
        self.work, self.share, self.spent = work, share, 0.0


class Proofs:
    """Three kinds of work share the time: new mutants, survivors, and those that were caught,
    which run on the other cases to show what each is worth."""

    def __init__(
        self,
        suspects: Sequence[Suspect],
        cases: Sequence[Case],
        corpus: Corpus,
        accepted: AcceptedSolvers,
        hypothesis: Host,
        context: Context,
    ) -> None:
        self.not_compiling = 0
        self._cases, self._corpus, self._accepted = cases, corpus, accepted
        self._hypothesis, self._context = hypothesis, context
        self._new = _Queue(self._begin, 5)
        self._survivors, self._caught = _Queue(self._fuzz, 4), _Queue(self._complete, 1)
        self._catches = Counter[int]()  # by case
        self._witnesses: list[Case] = []  # shrunk inputs, which often prove several mutants wrong
        self._under_way: set[Suspect] = set()
        for suspect in suspects:
            self._enqueue(suspect)

    def steps(self) -> Iterator[Step]:
        queues = self._new, self._survivors, self._caught
        while self._under_way or any(queue.waiting for queue in queues):
            ready = (queue for queue in queues if queue.waiting)
            if queue := min(ready, key=lambda queue: queue.spent / queue.share, default=None):
                self._under_way.add(suspect := queue.waiting.popleft())
                yield partial(self._turn, queue, suspect)
            else:
                yield lambda _: time.sleep(0.02)

    def _enqueue(self, suspect: Suspect) -> None:
        if suspect.is_cleared or suspect.gap:
            return
        if suspect.built is None:
            self._new.waiting.append(suspect)
        elif not suspect.catchers:
            self._survivors.waiting.append(suspect)
        elif suspect.mutant and not (suspect.has_run_every_case or suspect.hangs):
            self._caught.waiting.append(suspect)

    def _turn(self, queue: _Queue, suspect: Suspect, runner: Runner) -> None:
        started = time.monotonic()
        try:
            queue.work(suspect, runner)
            self._enqueue(suspect)
        finally:
            suspect.spent += (seconds := time.monotonic() - started)
            queue.spent += seconds
            self._under_way.remove(suspect)

    def _begin(self, suspect: Suspect, runner: Runner) -> None:
        if not suspect.build(self._context, runner):
            suspect.is_cleared = True
            self.not_compiling += 1
            return
        self._run_cases(suspect, _TURN_SECONDS, runner)
        if not suspect.catchers:
            self._fuzz(suspect, runner)

    def _complete(self, suspect: Suspect, runner: Runner) -> None:
        self._run_cases(suspect, max(4 * _TURN_SECONDS, suspect.spent), runner)

    def _run_cases(self, suspect: Suspect, seconds: float, runner: Runner) -> None:
        """Cheap ones that catch much go first. With no limit on `seconds`, until one catches it."""
        costs, until = suspect.case_seconds, time.monotonic() + seconds
        left = (index for index in range(len(costs)) if index not in suspect.outcomes)
        order = sorted(left, key=lambda index: costs[index] / (1 + self._catches[index]))
        for number, index in enumerate(order):
            is_over = suspect.catchers if seconds == math.inf else suspect.hangs
            if is_over or (number and time.monotonic() + costs[index] > until):
                return
            verdict = self._trial(suspect, self._cases[index], costs[index], runner)
            suspect.outcomes[index] = verdict.is_failure
            self._catches[index] += verdict.is_failure

    def _fuzz(self, suspect: Suspect, runner: Runner) -> None:
        """Each turn is about as long as all its earlier ones."""
        entries, until = self._corpus.entries, time.monotonic() + max(_TURN_SECONDS, suspect.spent)
        for case in self._witnesses[: None if suspect.position == 0 else 0]:
            if self._trial(suspect, case, 0, runner) in _PROOFS and self._prove(
                suspect, case, runner
            ):
                return
        while suspect.position < len(entries) and suspect.hangs < _MAX_HANGS:
            entry, suspect.position = entries[suspect.position], suspect.position + 1
            verdict = self._trial(suspect, entry.case, entry.case.reference_cost[0], runner)
            if verdict in _PROOFS and self._prove(suspect, entry.case, runner, entry):
                return
            if time.monotonic() > until:
                return
        suspect.is_cleared = True

    def _trial(self, suspect: Suspect, case: Case, seconds: float, runner: Runner) -> Verdict:
        _, program, setup = suspect.hurried(seconds)
        task = Task(program, setup.limits, case, self._accepted.oracle.check, Capture(0))
        verdict = grade(task, runner).verdict
        suspect.hangs += verdict.is_limit
        return verdict

    def _prove(
        self, suspect: Suspect, case: Case, runner: Runner, entry: Entry | None = None
    ) -> bool:
        """Returns whether the suspect is settled: by a gap, or by a case after all."""
        assert suspect.built
        self._run_cases(suspect, math.inf, runner)
        if suspect.catchers:
            return True
        accepted, built = self._accepted, suspect.built
        with suppress(BrokenProblem):
            (trial,) = accepted.oracle.trials([built], case, runner)
            if trial.result.verdict not in _PROOFS:
                return False
            trial = self._shrunk(suspect, trial, entry, runner) if entry else trial
            if suspect.mutant is None and built in accepted.solvers:
                accepted.record(built, trial)
                suspect.is_cleared = True
                return True
            shrunk = case._replace(input=trial.input, answer=trial.answer)
            if accepted.agree_on(shrunk, runner):
                suspect.gap = _gap(suspect, trial)
                self._witnesses += [shrunk] * bool(entry)
                suspect.gap = accepted.with_second(suspect.gap, case, runner)
        return suspect.gap is not None

    def _shrunk(self, suspect: Suspect, trial: Trial, entry: Entry, runner: Runner) -> Trial:
        rules, oracle = self._corpus.input_format, self._accepted.oracle
        built = suspect.hurried(entry.case.reference_cost[0])
        reducer = Reducer(built, trial, oracle, rules)
        until = min(time.monotonic() + _SHRINK_SECONDS, runner.deadline - 1)
        reducer.apply(remove_tests, until, runner)
        if rules.spec:
            reducer.apply(partial(shrink_structure, rules.spec), until, runner)
        elif generator := entry.generator:
            tools = self._hypothesis, self._context.diagnostics
            reducer.apply(ShrinkSample(generator, entry.samples, *tools), until, runner)
        # A description that was inferred from a generator does not vouch for what it shrank.
        return trial if reducer.is_guessed and not rules.may_be_illegal else reducer.best


def _gap(suspect: Suspect, trial: Trial) -> Gap:
    name, result = suspect.original.solver.name, trial.result
    summary = f"{name} passes every case, but gets {result.verdict} on this input"
    gap = Gap(GapKind.WRONG_SOLVER, summary, trial.input, trial.answer, True, name)
    if mutant := suspect.mutant:
        summary = f"no case catches this slip in line {mutant.line} of {name}: {mutant.slip}"
        edit = Edit(mutant.line, *mutant.lines)
        gap = gap._replace(kind=GapKind.MUTANT, summary=summary, edit=edit)
    return gap._replace(detail=f"{result.verdict}: {result.detail}", evidence=result.evidence)

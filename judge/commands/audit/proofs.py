"""Run suspects on the cases, and look for inputs that prove the survivors wrong."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from judge.commands.audit.accepted import AcceptedSolvers, Support
from judge.commands.audit.corpus import Corpus, Entry
from judge.commands.audit.result import Edit, Gap, GapKind
from judge.commands.audit.suspects import Suspect
from judge.commands.audit.turns import Turn, TurnOutcome, take_turn, with_short_limit
from judge.grading.oracle import BuiltSolver, Trial
from judge.inputs.host import Host
from judge.model.errors import BrokenProblem
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.reduce.passes import ShrinkSample, remove_tests, shrink_structure
from judge.reduce.reducer import Reducer
from judge.runtime.runner import Runner
from judge.workflows.context import Context
from judge.workflows.searching.cluster import Step, idle

_TURN_SECONDS, _SHRINK_SECONDS = 0.08, 0.6
_MAX_HANGS, _MAX_INPUTS_A_TURN = 2, 256
_FAILURES = tuple(verdict for verdict in Verdict if verdict.is_failure)
_PROOFS = Verdict.WA, Verdict.RE  # a broken limit may be due to the short limits of mutants


class _Work(NamedTuple):
    turn: Turn
    record: Callable[[list[Verdict]], Step | None]  # it may ask for a proof


class _Queue:
    def __init__(self, work: Callable[[Suspect, BuiltSolver], _Work], share: float) -> None:
        self.waiting: deque[Suspect] = deque()
        self.work, self.share, self.spent = work, share, 0.0


class Proofs:
    """Three kinds of work share the time: new mutants, survivors, and those that were caught,
    which run on the other cases to show what each is worth. It is an iterator of turns for a
    cluster, which may have more after a proof."""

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
        self._queues = self._new, self._survivors, self._caught
        self._sent: dict[int, tuple[_Queue, Suspect, _Work]] = {}  # by the turn's identity
        self.to_prove: deque[Step] = deque()  # what the cluster has found
        self._catches = Counter[int]()  # by case
        self._witnesses: list[Case] = []  # shrunk inputs, which often prove several mutants wrong
        self._under_way: set[Suspect] = set()
        for suspect in suspects:
            self._enqueue(suspect)

    @property
    def has_work(self) -> bool:
        return bool(self._under_way) or any(queue.waiting for queue in self._queues)

    def steps(self) -> Iterator[Step]:
        while self.has_work:
            yield partial(self._take_turn, *drawn) if (drawn := self._draw()) else idle

    def __iter__(self) -> Iterator[Turn]:
        return self

    def __next__(self) -> Turn:
        if (drawn := self._draw()) is None:
            raise StopIteration
        queue, suspect = drawn
        work = queue.work(suspect, suspect.promise(self._context))
        self._sent[id(work.turn)] = queue, suspect, work
        return work.turn

    def record(self, turn: Turn, outcome: TurnOutcome) -> None:
        queue, suspect, work = self._sent.pop(id(turn))

        def prove(proof: Step, runner: Runner) -> None:
            try:
                if suspect.built or suspect.build(self._context, runner):
                    proof(runner)
            finally:
                self._end_turn(queue, suspect, outcome.seconds)

        if not outcome.compiles:
            self._drop(suspect)
        elif proof := work.record(outcome.verdicts):
            self.to_prove.append(partial(prove, proof))
            return
        self._end_turn(queue, suspect, outcome.seconds)

    def _draw(self) -> tuple[_Queue, Suspect] | None:
        ready = (queue for queue in self._queues if queue.waiting)
        if queue := min(ready, key=lambda queue: queue.spent / queue.share, default=None):
            self._under_way.add(suspect := queue.waiting.popleft())
            return queue, suspect
        return None

    def _enqueue(self, suspect: Suspect) -> None:
        if suspect.is_cleared or suspect.gap:
            return
        if suspect.mutant and not suspect.outcomes:
            self._new.waiting.append(suspect)
        elif not suspect.catchers:
            self._survivors.waiting.append(suspect)
        elif suspect.mutant and not (suspect.has_run_every_case or suspect.hangs):
            self._caught.waiting.append(suspect)

    def _take_turn(self, queue: _Queue, suspect: Suspect, runner: Runner) -> None:
        started = time.monotonic()
        try:
            if not (suspect.built or suspect.build(self._context, runner)):
                self._drop(suspect)
                return
            assert suspect.built
            _do(queue.work(suspect, suspect.built), runner)
            if queue is self._new and not suspect.catchers:
                _do(self._fuzz(suspect, suspect.built), runner)
        finally:
            self._end_turn(queue, suspect, time.monotonic() - started)

    def _end_turn(self, queue: _Queue, suspect: Suspect, seconds: float) -> None:
        suspect.spent += seconds
        queue.spent += seconds
        self._enqueue(suspect)
        self._under_way.remove(suspect)

    def _drop(self, suspect: Suspect) -> None:
        suspect.is_cleared = True
        self.not_compiling += suspect.mutant is not None

    def _begin(self, suspect: Suspect, solver: BuiltSolver) -> _Work:
        return self._on_cases(suspect, solver, _TURN_SECONDS)

    def _complete(self, suspect: Suspect, solver: BuiltSolver) -> _Work:
        return self._on_cases(suspect, solver, max(4 * _TURN_SECONDS, suspect.spent))

    def _on_cases(self, suspect: Suspect, solver: BuiltSolver, seconds: float) -> _Work:
        """Cheap ones that catch much go first. With no limit on `seconds`, until one catches it."""
        costs = suspect.case_seconds
        left = (index for index in range(len(costs)) if index not in suspect.outcomes)
        order = sorted(left, key=lambda index: costs[index] / (1 + self._catches[index]))

        def record(verdicts: list[Verdict]) -> None:
            for index, verdict in zip(order, verdicts, strict=False):
                suspect.outcomes[index] = verdict.is_failure
                suspect.hangs += verdict.is_limit
                self._catches[index] += verdict.is_failure

        count, ends_on = (None, _FAILURES) if seconds == math.inf else (_MAX_INPUTS_A_TURN, ())
        cases = [(self._cases[index], costs[index]) for index in order[:count]]
        return _Work(Turn(solver, self._accepted.oracle.check, cases, seconds, 1, ends_on), record)

    def _fuzz(self, suspect: Suspect, solver: BuiltSolver) -> _Work:
        """Each turn is about as long as all its earlier ones."""
        witnesses = [] if suspect.position else self._witnesses[suspect.witnesses_tried :]
        entries = self._corpus.entries[suspect.position : suspect.position + _MAX_INPUTS_A_TURN]
        cases = [(case, suspect.expected_seconds(0)) for case in witnesses]
        cases += [(e.case, suspect.expected_seconds(e.case.reference_cost[0])) for e in entries]

        def record(verdicts: list[Verdict]) -> Step | None:
            suspect.witnesses_tried += min(len(verdicts), len(witnesses))
            suspect.position += (count := max(0, len(verdicts) - len(witnesses)))
            suspect.hangs += sum(verdict.is_limit for verdict in verdicts)
            if verdicts and verdicts[-1] in _PROOFS:
                entry = entries[count - 1] if count else None
                return partial(self._prove, suspect, cases[len(verdicts) - 1][0], entry)
            is_through = len(verdicts) == len(cases) and len(entries) < _MAX_INPUTS_A_TURN
            suspect.is_cleared = is_through or suspect.hangs >= _MAX_HANGS
            return None

        seconds, max_hangs = max(_TURN_SECONDS, suspect.spent), _MAX_HANGS - suspect.hangs
        turn = Turn(solver, self._accepted.oracle.check, cases, seconds, max_hangs, ends_on=_PROOFS)
        return _Work(turn, record)

    def _prove(self, suspect: Suspect, case: Case, entry: Entry | None, runner: Runner) -> None:
        """A case may catch it after all."""
        assert suspect.built
        _do(self._on_cases(suspect, suspect.built, math.inf), runner)
        if suspect.catchers or not suspect.has_run_every_case:
            return
        accepted, built = self._accepted, suspect.built
        with suppress(BrokenProblem):
            (trial,) = accepted.oracle.trials([built], case, runner)
            if trial.result.verdict not in _PROOFS:
                return
            trial = self._shrunk(suspect, trial, entry, runner) if entry else trial
            if suspect.mutant is None and built in accepted.solvers:
                accepted.record(built, trial)
                suspect.is_cleared = True
                return
            shrunk = case._replace(input=trial.input, answer=trial.answer)
            if (
                suspect.control
                and accepted.oracle.trials([suspect.control], shrunk, runner)[0].is_failure
            ):
                return  # its confinement may be to blame
            if support := accepted.support_for(shrunk, runner):
                suspect.gap = _gap(suspect, trial)._replace(
                    is_confirmed=support is Support.CONFIRMED
                )
                self._witnesses += [shrunk] * bool(entry)
                suspect.gap = accepted.with_second(suspect.gap, case, runner)

    def _shrunk(self, suspect: Suspect, trial: Trial, entry: Entry, runner: Runner) -> Trial:
        rules, oracle = self._corpus.input_format, self._accepted.oracle
        assert suspect.built
        built = with_short_limit(
            suspect.built, suspect.expected_seconds(entry.case.reference_cost[0])
        )
        reducer = Reducer(built, trial, oracle, rules)
        until = min(time.monotonic() + _SHRINK_SECONDS, runner.deadline - 1)
        reducer.apply(remove_tests, until, runner)
        if rules.spec:
            reducer.apply(partial(shrink_structure, rules.spec), until, runner)
        elif generator := entry.generator:
            shrink = ShrinkSample(
                generator, entry.samples, self._hypothesis, self._context.diagnostics
            )
            reducer.apply(shrink, until, runner)
        # A spec that was inferred from a generator does not vouch for what it shrank.
        return reducer.unguessed


def _do(work: _Work, runner: Runner) -> None:
    if proof := work.record(take_turn(work.turn, runner).verdicts):
        proof(runner)


def _gap(suspect: Suspect, trial: Trial) -> Gap:
    name, result = suspect.original.solver.name, trial.result
    summary = f"{name} passes every case, but gets {result.verdict} on this input"
    gap = Gap(
        GapKind.WRONG_SOLVER, summary, trial.input, trial.answer, is_closable=True, solver=name
    )
    if mutant := suspect.mutant:
        summary = (
            f"no case catches this mutation in line {mutant.line} of {name}: {mutant.mutation}"
        )
        edit = Edit(mutant.line, *mutant.lines)
        gap = gap._replace(kind=GapKind.MUTANT, summary=summary, edit=edit)
    return gap._replace(detail=f"{result.verdict}: {result.detail}", evidence=result.evidence)

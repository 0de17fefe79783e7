"""What only a subtask's cases can get wrong: its rules, and a solver that is too slow for it."""

from collections.abc import Iterator
from functools import partial

from judge.commands.audit.accepted import AcceptedSolvers, Support
from judge.commands.audit.corpus import Corpus
from judge.commands.audit.result import Gap, GapKind
from judge.commands.audit.suspects import Suspect
from judge.runtime.runner import Runner
from judge.storage.blobs import read_all, size_of
from judge.workflows.judging.all_cases import Judged
from judge.workflows.searching.cluster import Step
from judge.workflows.searching.subtasks import rule_breakers

_LARGE_INPUTS = 3


def rule_gaps(judged: Judged) -> Iterator[Gap]:
    for case, summary, cause in rule_breakers(judged):
        yield Gap(GapKind.SUBTASK_RULE, summary, read_all(case.input), detail=cause)


def slow_solver_steps(
    suspects: list[Suspect], corpus: Corpus, accepted: AcceptedSolvers
) -> Iterator[Step]:
    """The other checks give a suspect too short a limit to show that it is too slow."""

    def attempt(suspect: Suspect, runner: Runner) -> None:
        name = suspect.original.solver.name
        for case in cases[-_LARGE_INPUTS:]:
            (trial,) = accepted.oracle.trials([suspect.original], case, runner)
            verdict = trial.result.verdict
            if verdict.is_limit and (support := accepted.support_for(case, runner)):
                suspect.gap = Gap(
                    kind=GapKind.WRONG_SOLVER,
                    summary=f"{name} passes every case, but gets {verdict} on this input",
                    input=trial.input,
                    answer=trial.answer,
                    is_closable=True,
                    is_confirmed=support is Support.CONFIRMED,
                    solver=name,
                    detail=f"{verdict}: {trial.result.detail}",
                    evidence=trial.result.evidence,
                )
                return

    cases = sorted((entry.case for entry in corpus.entries), key=lambda case: size_of(case.input))
    partial_solvers = (each for each in suspects if each.original.solver.expectation.may_fail)
    return (partial(attempt, suspect) for suspect in partial_solvers)

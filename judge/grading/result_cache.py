"""Results of earlier commands, so that only a solver or a case that has changed is run again."""

import os
from collections.abc import Sequence

from judge.checking.checker import Check, checkers_in
from judge.grading.oracle import BuiltSolver
from judge.grading.tally import Tally
from judge.grading.task import Capture
from judge.model.checking import Protocol
from judge.model.problem import Case, CaseSettings
from judge.model.results import CaseResult, Streams
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.storage.blobs import digest, digest_of_values
from judge.storage.cache import Cache, Key

_MAX_SPARE_ENTRIES = 10_000  # of cases that this command does not have
_VARIABLES_THAT_MATTER = ("PYTHONHASHSEED", "JUDGE_PORTABLE")

# The fields of a CaseResult that follow its name.
_Entry = tuple[Verdict, str, float, float, int, str, Streams | None]


def digest_of_case(case: Case) -> str:
    key = digest(case.input)[:32] + ("" if case.answer is None else digest(case.answer)[:32])
    if case.settings == CaseSettings():
        return key
    files = sorted(case.settings.files.rglob("*")) if case.settings.files else []
    contents = [(file, digest(file)) for file in files if file.is_file()]
    return digest_of_values(key, case.settings, contents)


def grading_key(kind: str, programs: Sequence[Program], check: Check, *values: object) -> Key:
    """The key of something that was found by running programs and checking their output."""
    checkers = checkers_in(check)
    deciders = [
        # An interactor written for oj has no input, and draws new secrets on every run.
        checker.program._replace(is_tracked=False)
        if checker.interacts and checker.protocol is Protocol.OJ
        else checker.program
        for checker in checkers
    ]
    how = [(checker.protocol, checker.interacts) for checker in checkers] or check
    variables = list(map(os.environ.get, _VARIABLES_THAT_MATTER))
    return Key(kind, (how, variables, values), [*programs, *deciders])


class ResultCache:
    """It keeps accepted runs that were well within their limits, and expected failures.

    Any other failure is run again. So is the first expected one, to show that it still fails.
    """

    def __init__(
        self, cache: Cache, cases: Sequence[Case], check: Check, capture: Capture, cluster: str
    ) -> None:
        self._cache = cache
        self._names = [case.name for case in cases]
        self._digests = list(map(digest_of_case, cases))
        self._check = check
        self._capture = capture
        self._cluster = cluster

    def to_recheck(self, solver: BuiltSolver) -> list[int]:
        if not solver.solver.expectation.may_fail:
            return []
        entries = enumerate(map(self._entries(solver).get, self._digests))
        return [index for index, entry in entries if entry and entry[0].is_failure][:1]

    def fill(self, solver: BuiltSolver, tally: Tally) -> None:
        """Add what is known to the tally, unless what has just been run contradicts it."""
        entries = list(map(self._entries(solver).get, self._digests))
        pairs = zip(entries, tally.results, strict=True)
        if all(entry[0] is result.verdict for entry, result in pairs if entry and result):
            for index in tally.missing():
                if (entry := entries[index]) and self._capture.is_met_by(entry[0], entry[-1]):
                    tally.record(index, CaseResult(self._names[index], *entry, cached=True))

    def remember(self, solver: BuiltSolver, tally: Tally) -> None:
        pairs = zip(self._digests, tally.results, strict=True)
        results = [(key, result) for key, result in pairs if result]
        if all(result.cached for _, result in results):
            return
        entries = self._entries(solver)
        if len(entries) > len(results) + _MAX_SPARE_ENTRIES:
            entries = {}
        entries |= {key: result[1:8] for key, result in results}
        permits = solver.solver.expectation.permits
        for key, result in results:  # a second pass, since two cases may have the same content
            verdict = result.verdict
            is_safe = verdict is Verdict.AC and not result.near_limits(solver.setup.limits)
            if not is_safe and not (verdict.is_failure and permits(verdict, result.name)):
                entries.pop(key, None)
        self._cache.put(self._key(solver), entries)

    def _entries(self, solver: BuiltSolver) -> dict[str, _Entry]:
        return self._cache.get(self._key(solver)) or {}

    def _key(self, solver: BuiltSolver) -> Key:
        kind = f"results of {solver.solver.path.name}"
        return grading_key(kind, [solver.program], self._check, solver.setup, self._cluster)

"""Results of earlier commands, so that only a solver or a case that has changed is run again."""

import os
from collections.abc import Sequence

from judge.checking.checker import Check, checkers_in
from judge.grading.oracle import BuiltSolver
from judge.grading.tally import Tally
from judge.grading.task import fingerprint_of
from judge.model.problem import Case, CaseSettings, Protocol
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.storage.blobs import digest, digest_of_values
from judge.storage.cache import Cache

_MAX_SPARE_ROWS = 10_000  # of cases that this command does not have
_VARIABLES_THAT_MATTER = ("PYTHONHASHSEED", "JUDGE_PORTABLE")

Row = tuple[Verdict, str, float, float, int, str]  # the fields of a CaseResult that follow its name


def digest_of_case(case: Case) -> str:
    key = digest(case.input)[:32] + ("" if case.answer is None else digest(case.answer)[:32])
    if case.settings == CaseSettings():
        return key
    files = sorted(case.settings.files.rglob("*")) if case.settings.files else []
    contents = [(file, digest(file)) for file in files if file.is_file()]
    return digest_of_values(key, case.settings, contents)


class ResultCache:
    """It keeps accepted runs that were well within their limits, and expected failures.

    Any other failure is run again. So is the first expected one, to show that it still fails.
    """

    def __init__(self, cache: Cache, cases: Sequence[Case], check: Check, cluster: str) -> None:
        self._cluster = cluster
        self._cache = cache
        self._names = [case.name for case in cases]
        self._digests = list(map(digest_of_case, cases))
        self._check = check

    def to_recheck(self, entrant: BuiltSolver) -> list[int]:
        if not entrant.solver.expectation.may_fail:
            return []
        rows = enumerate(map(self._rows(entrant).get, self._digests))
        return [index for index, row in rows if row and row[0].is_failure][:1]

    def fill(self, entrant: BuiltSolver, tally: Tally) -> None:
        """Add what is known to the tally, unless what has just been run contradicts it."""
        rows = list(map(self._rows(entrant).get, self._digests))
        pairs = zip(rows, tally.results, strict=True)
        if all(row[0] is result.verdict for row, result in pairs if row and result):
            for index in tally.missing():
                if row := rows[index]:
                    tally.record(index, CaseResult(self._names[index], *row, cached=True))

    def remember(self, entrant: BuiltSolver, tally: Tally) -> None:
        results = [
            (key, result)
            for key, result in zip(self._digests, tally.results, strict=True)
            if result
        ]
        if not self._is_cacheable(entrant) or all(result.cached for _, result in results):
            return
        rows = self._rows(entrant)
        if len(rows) > len(results) + _MAX_SPARE_ROWS:
            rows = {}
        for key, it in results:
            rows[key] = it.verdict, it.detail, it.cpu_ms, it.wall_ms, it.memory_kib, it.host
        permits = entrant.solver.expectation.permits
        for key, it in results:  # a second pass, since two cases may have the same content
            is_safe = it.verdict is Verdict.AC and not it.near_limits(entrant.setup.limits)
            if not is_safe and not (it.verdict.is_failure and permits(it.verdict, it.name)):
                rows.pop(key, None)
        self._cache.put(self._key(entrant), rows)

    def _rows(self, entrant: BuiltSolver) -> dict[str, Row]:
        rows = self._cache.get(self._key(entrant)) if self._is_cacheable(entrant) else None
        return rows or {}

    def _is_cacheable(self, entrant: BuiltSolver) -> bool:
        return entrant.program.is_tracked and all(
            # An interactor written for oj has no input, and draws new secrets on every run.
            one.program.is_tracked and not (one.interacts and one.protocol is Protocol.OJ)
            for one in checkers_in(self._check)
        )

    def _key(self, entrant: BuiltSolver) -> object:
        variables = [os.environ.get(name) for name in _VARIABLES_THAT_MATTER]
        check = fingerprint_of(self._check)
        return (
            "results",
            entrant.program.fingerprint,
            entrant.setup,
            check,
            variables,
            self._cluster,
        )

"""Results of earlier commands, so that only a solver or a case that has changed is run again."""

from collections.abc import Sequence

from judge.checking.checker import Check, checkers_in
from judge.grading.oracle import BuiltSolver
from judge.grading.tally import Tally
from judge.grading.task import Capture
from judge.model.checking import Protocol
from judge.model.problem import Case, CaseSettings
from judge.model.results import CaseResult, Streams
from judge.model.scoring import Points
from judge.model.verdict import Verdict
from judge.runtime.program import Program
from judge.storage.blobs import digest, digest_of_values
from judge.storage.cache import Cache, Key
from judge.storage.files import walk_files

_MAX_SPARE_ENTRIES = 10_000  # of cases that this command does not have

# The fields of a CaseResult that follow its name.
_Entry = tuple[Verdict, str, float, float, int, str, Streams | None, str, Points | None]
_NONDETERMINISTIC = "nondeterministic: it passed now, but not earlier (see --no-cache): "


def digest_of_case(case: Case) -> str:
    key = digest(case.input)[:32] + ("" if case.answer is None else digest(case.answer)[:32])
    if case.settings == CaseSettings():
        return key
    files = walk_files(case.settings.files) if case.settings.files else []
    contents = [(file, digest(file)) for file in files]
    return digest_of_values(key, case.settings, contents)


def grading_key(kind: str, programs: Sequence[Program], check: Check, *values: object) -> Key:
    """The key of something that was found by running programs and checking their output."""
    checkers = checkers_in(check)
    deciders = [
        # An interactor written for oj has no input, and draws new secrets on every run.
        checker.program._replace(reads=None)
        if checker.interacts and checker.protocol is Protocol.OJ
        else checker.program
        for checker in checkers
    ]
    functions = [checker.function for checker in checkers if checker.function]
    deciders += [function.module for function in functions]
    how = [(checker.protocol, checker.interacts, *checker[-3:]) for checker in checkers] or check
    return Key(
        kind, (how, [function.spec for function in functions], values), [*programs, *deciders]
    )


class ResultCache:
    """It keeps accepted runs that were well within their limits, and expected failures.

    Any other failure is run again. So is the first expected one, to show that it still fails. A WA
    or RE is remembered too: if it does not repeat, it stands, and no pass is kept from then on.
    """

    def __init__(
        self, cache: Cache, names: Sequence[str], check: Check, capture: Capture, cluster: str
    ) -> None:
        self._cache = cache
        self._names = names
        self._digests = [""] * len(names)
        self._check = check
        self._capture = capture
        self._cluster = cluster

    def add(self, index: int, case: Case) -> None:
        """Until a case is added, nothing is known of it."""
        self._digests[index] = digest_of_case(case)

    def to_recheck(self, solver: BuiltSolver, tally: Tally) -> list[int]:
        has_failed = any(result and result.verdict.is_failure for result in tally.results)
        if has_failed or not solver.solver.expectation.may_fail:
            return []
        entries = enumerate(map(self._entries(solver).get, self._digests))
        return tally.missing(index for index, entry in entries if entry and entry[0].is_failure)[:1]

    def fill(self, solver: BuiltSolver, tally: Tally) -> None:
        """Add what is known to the tally, unless what has just been run contradicts it."""
        entries = list(map(self._entries(solver).get, self._digests))
        pairs = zip(entries, tally.results, strict=True)
        if any(entry[0] is not result.verdict for entry, result in pairs if entry and result):
            return
        for index in tally.missing(range(len(entries))):
            if entry := entries[index]:
                result = CaseResult(self._names[index], *entry, cached=True)
                is_enough = self._capture.is_met_by(result.verdict, result.streams)
                if is_enough and solver.solver.expectation.permits(result.verdict, result.name):
                    tally.record(index, result)

    def remember(self, solver: BuiltSolver, tally: Tally) -> None:
        """Also put back into the tally each earlier failure that has not repeated."""
        if all(result.cached for result in tally.results if result):
            return
        entries = self._entries(solver)
        for index, (key, result) in enumerate(zip(self._digests, tally.results, strict=True)):
            if result and result.verdict is Verdict.AC and (entry := entries.get(key)):
                earlier = CaseResult(result.name, *entry)
                if _is_evidence(solver, earlier):
                    detail = _NONDETERMINISTIC + earlier.detail.removeprefix(_NONDETERMINISTIC)
                    tally.record(index, earlier._replace(detail=detail))
        pairs = zip(self._digests, tally.results, strict=True)
        results = [(key, result) for key, result in pairs if result]
        if len(entries) > len(results) + _MAX_SPARE_ENTRIES:
            entries = {}
        # Failures go last, since two cases may have the same content.
        for key, result in sorted(results, key=lambda pair: pair[1].verdict.is_failure):
            verdict, permits = result.verdict, solver.solver.expectation.permits
            is_safe = verdict is Verdict.AC and not result.near_limits(solver.setup.limits)
            is_expected = verdict.is_failure and permits(verdict, result.name)
            if is_safe or is_expected or _is_evidence(solver, result):
                entries[key] = result[1:10]
            elif key in entries and not _is_evidence(
                solver, CaseResult(result.name, *entries[key])
            ):
                del entries[key]
        if any(entry[1].startswith(_NONDETERMINISTIC) for entry in entries.values()):
            entries = {key: entry for key, entry in entries.items() if entry[0].is_failure}
        self._cache.put(self._key(solver), entries)

    def _entries(self, solver: BuiltSolver) -> dict[str, _Entry]:
        return self._cache.get(self._key(solver)) or {}

    def _key(self, solver: BuiltSolver) -> Key:
        kind = f"results of {solver.solver.path.name}"
        return grading_key(kind, [solver.program], self._check, solver.setup, self._cluster)


def _is_evidence(solver: BuiltSolver, result: CaseResult) -> bool:
    """Whether it shows a fault of the solver, and not of the machine at that moment."""
    is_wrong = result.verdict in (Verdict.WA, Verdict.RE)
    is_external = result.detail.startswith("SIGKILL")
    is_expected = solver.solver.expectation.permits(result.verdict, result.name)
    return is_wrong and not is_external and not is_expected

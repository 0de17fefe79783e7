"""Find the cases that can no longer change a solver's score."""

from collections import defaultdict

from judge.grading.scores import ends_a_subtask
from judge.model.results import CaseResult
from judge.model.scoring import Subtask, VerdictRule


class EarlyStop:
    """One solver's. Failures may come in any order, and what is not needed only grows."""

    def __init__(self, root: Subtask) -> None:
        self._root = root
        self._subtasks = {subtask.name: subtask for subtask in root.subtasks()}
        self._holders: dict[str, list[Subtask]] = defaultdict(list)  # by case
        for subtask in self._subtasks.values():
            for name in subtask.own_cases:
                self._holders[name].append(subtask)
        self._failed: set[str] = set()  # subtasks with a failing case of their own
        self._decisive: set[str] = set()  # cases

    def after(self, failure: CaseResult) -> set[str]:
        """The cases that are not needed, or none if this failure changes nothing."""
        holders = self._holders[failure.name]
        is_news = any(own.stops_at_failure or own.name not in self._failed for own in holders)
        self._failed |= {own.name for own in holders}
        self._decisive |= {failure.name} if ends_a_subtask(failure) else set()
        if not is_news:
            return set()
        needed: set[str] = set()
        self._visit(self._root, needed, self._blocked())
        return {name for name, own in self._holders.items() if own} - needed

    def _blocked(self) -> set[str]:
        """The subtasks that require one that has failed, however indirectly."""
        blocked: set[str] = set()
        while more := {
            name
            for name, subtask in self._subtasks.items()
            if name not in blocked and not (self._failed | blocked).isdisjoint(subtask.requires)
        }:
            blocked |= more
        return blocked

    def _visit(self, subtask: Subtask, needed: set[str], blocked: set[str]) -> bool:
        """Add the cases that it needs. Returns whether it is certain to fail."""
        failures = []
        for member in () if subtask.name in blocked else subtask.members:
            if isinstance(member, Subtask):
                failures.append(self._visit(member, needed, blocked))
            else:
                needed.add(member.name)
                failures.append(member.name in self._decisive)
            if failures[-1] and subtask.stops_at_failure:
                break
        if subtask.grader_flags is not None or subtask.verdict_rule is VerdictRule.ALWAYS_ACCEPT:
            return False
        failures = failures[-1:] if subtask.takes_last_only else failures
        return any(failures) and (all(failures) or not subtask.accepts_if_any)

"""What each case catches that no other does."""

from collections.abc import Sequence

from judge.commands.audit.cover import smallest_cover
from judge.commands.audit.result import CaseWorth
from judge.commands.audit.suspects import Suspect
from judge.model.problem import Case
from judge.storage.blobs import digest


def unique_catches(cases: Sequence[Case], suspects: Sequence[Suspect]) -> tuple[CaseWorth, ...]:
    alone: dict[int, list[str]] = {}
    for suspect in suspects:
        if suspect.has_run_every_case and len(suspect.catchers) == 1:
            alone.setdefault(suspect.catchers[0], []).append(suspect.name)
    first_with: dict[object, str] = {}
    worth = []
    for index, case in enumerate(cases):
        first = first_with.setdefault((digest(case.input), case.settings), case.name)
        own = tuple(alone.get(index, ()))
        worth.append(CaseWorth(case.name, own, None if first == case.name else first))
    return tuple(worth)


def smallest_set(cases: Sequence[Case], suspects: Sequence[Suspect]) -> tuple[str, ...]:
    caught: dict[str, set[Suspect]] = {case.name: set() for case in cases}
    for suspect in suspects:
        for index in suspect.catchers:
            caught[cases[index].name].add(suspect)
    return tuple(smallest_cover({name: own for name, own in caught.items() if own}))

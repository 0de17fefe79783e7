"""The files that a program was seen to look at, each in the state in which it found it."""

import os
import stat
from collections.abc import Collection, Mapping
from typing import NamedTuple

from judge.storage.files import is_ignored


class Read(NamedTuple):
    path: str
    is_listing: bool = False  # of a folder's names
    machine: str = ""  # a cluster's, or else this one


# None for what is absent, names for a listing, and otherwise numbers that any change alters.
State = frozenset[str] | tuple[int, ...] | None


class Reads:
    """Of all of a program's runs in one command."""

    def __init__(self) -> None:
        self.states: dict[Read, State] = {}
        self.is_complete = True  # else a run has read something that is not here

    def add(self, states: Mapping[Read, State]) -> None:
        for read, state in states.items():
            if self.states.setdefault(read, state) != state:  # it changed between two runs
                self.is_complete = False


def state_from(mode: int, inode: int, size: int, changed_ns: int) -> State:
    """A folder's times change with each file in it, which matters only to a listing."""
    return (mode, inode) if stat.S_ISDIR(mode) else (mode, inode, size, changed_ns)


def current_state(read: Read) -> State:
    try:
        if read.is_listing:
            return frozenset(os.listdir(read.path))
        status = os.stat(read.path)
    except OSError:
        return None
    return state_from(status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns)


def is_unchanged(read: Read, then: State, now: State, solvers: Collection[str]) -> bool:
    """Python lists folders when it imports. Solvers do not use each other, so a new one there is
    no change, and nor is what an editor leaves."""
    if then == now or not (isinstance(then, frozenset) and isinstance(now, frozenset)):
        return then == now
    return all(is_ignored(name) or os.path.join(read.path, name) in solvers for name in then ^ now)

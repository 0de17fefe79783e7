"""How a checker or an interactor of each protocol is called, and how it answers."""

from collections.abc import Container
from typing import NamedTuple

from judge.model.checking import Protocol
from judge.model.limits import MB


class ProtocolRules(NamedTuple):
    arguments: tuple[str, ...]
    accepts: int
    rejects: Container[int]
    pipe_bytes: int = 65536  # how far a solver may write ahead of an interactor, or it of a solver


PROTOCOLS = {
    # Wrong answer, and three kinds of presentation error.
    Protocol.TESTLIB: ProtocolRules(("input", "output", "answer"), 0, (1, 2, 4, 8)),
    Protocol.KATTIS: ProtocolRules(("input", "answer", "feedback"), 42, (43,), pipe_bytes=MB),
    Protocol.OJ: ProtocolRules(("input", "output", "answer"), 0, range(-255, 256)),  # signals too
}
TESTLIB_POINTS = 7
TESTLIB_PARTIAL = b"partially correct"  # its exit code is then the score, which may be 0

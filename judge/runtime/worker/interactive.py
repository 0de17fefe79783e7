"""Watch an interactive run. The solver and the interactor each have a worker of their own.

The solver's worker passes all that is said along, so it can write it down, and can choose when the
interactor learns that the solver has ended. The other worker tells it what the interactor is doing.
"""

import _socket
import fcntl
import os
import select
import sys
import time

from .channel import write_all
from .portable import Portable
from .relay import PIECE_BYTES, Relay, Transcript
from .supervisor import Facts, Files, Limits, Output, Watch

# Between the workers: at each look whether the interactor is at work, and at last how it ended.
_BUSY, _IDLE, _ACCEPTED, _REFUSED = b"biar"
_HANGS = b"h"  # the other way

_PASSING_SECONDS = 0.002  # of each turn: its way through us is not the solver's idleness
# In looks that find the interactor idle:
_LOOKS_TO_SETTLE, _LOOKS_TO_SETTLE_IF_SILENT, _LOOKS_TO_HANG = 5, 50, 100
_SECONDS_FOR_LAST_WORDS = 2


class SolverSide:
    def __init__(
        self,
        system: Portable,
        judge: int,
        files: Files,
        limits: Limits,
        pipe_bytes: int,
        patience_seconds: float,
    ) -> None:
        self._peer, to_interactor, from_interactor = _receive_descriptors(judge)
        stdin, to_solver = os.pipe()
        from_solver, stdout = os.pipe()
        _resize((to_interactor, from_interactor), PIECE_BYTES)
        _resize((to_solver, from_solver), pipe_bytes)
        self._judge = judge
        self._poll_seconds = max(system.exit_poll_seconds - 0.001, 0.001)
        self._output_limit = limits[3]
        self._patience_looks = patience_seconds / system.sample_seconds
        self._transcript = Transcript(files[1])
        self._queries = Relay(from_solver, to_interactor, b"> ", self._transcript)
        self._replies = Relay(from_interactor, to_solver, b"< ", self._transcript)
        self._stderr = Output(files[2], limits[4])
        self._interactor = _BUSY
        self._idle_looks = 0
        self.streams = stdin, stdout, self._stderr.writer

    def wait(self, watch: Watch) -> tuple[*Facts, int, bool, bool]:
        """The facts; the transcript's size; whether the interactor was told of the solver's end;
        and whether replies were waiting for a solver that did not read."""
        os.close(self.streams[0])
        try:
            self._converse(watch)
        finally:
            usage = watch.finish()
        # Until here we held its stdout open: closing that early must not pass for having ended.
        os.close(self.streams[1])
        was_deaf = bool(self._replies.pending)
        self._replies.close_sink()
        was_told = self._conclude(watch.stopped, has_failed=bool(watch.stopped or usage[0]))
        while self._queries.size <= self._output_limit and self._queries.move():
            pass
        self._queries.close_source()
        self._replies.close_source()
        self._stderr.close()
        self._transcript.flush()
        os.close(self._peer)
        sizes = self._queries.size, self._stderr.size
        return *usage, *sizes, watch.stopped, False, self._transcript.size, was_told, was_deaf

    def _converse(self, watch: Watch) -> None:
        before = time.monotonic()
        while not watch.stopped:
            was_busy = self._interactor == _BUSY
            turns = self._transcript.turns
            ready = self._pass_on(watch.exits)
            now = time.monotonic()
            if was_busy and not self._replies.pending:
                watch.excused_seconds += now - before
            elif self._transcript.turns > turns:
                watch.excused_seconds += min(now - before, _PASSING_SECONDS)
            before = now
            if self._replies.source < 0:
                self._replies.close_sink()
            if (not watch.exits or watch.exits[0] in ready) and watch.has_ended():
                return
            watch.look(now)
            if self._queries.size > self._output_limit or self._stderr.is_over:
                watch.stopped = "output"
            elif self._interactor == _REFUSED:
                watch.stopped = "dismissed"

    def _conclude(self, stopped: str, *, has_failed: bool) -> bool:
        """Wait for the interactor. Returns whether it had to be told that the solver has ended.

        After a failure it is told only once it has gone quiet. So a rejection that rests on what
        the solver said comes first on every run, however the two processes race.
        """
        told_at = 0.0
        self._idle_looks = 0
        while self._interactor in (_BUSY, _IDLE):
            said = self._queries.size
            self._pass_on([])
            if self._queries.size > said:
                self._idle_looks = 0
            is_silent = self._replies.source < 0  # it may be on its way out
            has_settled = self._idle_looks >= (
                _LOOKS_TO_SETTLE_IF_SILENT if is_silent else _LOOKS_TO_SETTLE
            )
            is_time = (stopped == "wall" or has_settled) if has_failed else self._queries.source < 0
            if is_time and not told_at:
                self._queries.close_sink()
                told_at = time.monotonic()
            if self._idle_looks > (_LOOKS_TO_HANG if stopped == "wall" else self._patience_looks):
                write_all(self._peer, _HANGS)
                break
            is_late = has_failed and 0 < told_at < time.monotonic() - _SECONDS_FOR_LAST_WORDS
            if is_late and (stopped != "wall" or self._interactor == _BUSY):
                break
        self._queries.close_sink()
        while self._interactor in (_ACCEPTED, _REFUSED) and self._replies.move():
            pass
        return bool(told_at)

    def _pass_on(self, exits: list[int]) -> list[int]:
        """Wait a moment, and return the descriptors that were ready."""
        relays = self._queries, self._replies
        readers, writers = [self._judge, self._stderr.reader, *exits], []
        if self._interactor in (_BUSY, _IDLE):
            readers.append(self._peer)
        for relay in relays:
            if relay.pending:
                writers.append(relay.sink)
            elif relay.source >= 0:
                readers.append(relay.source)
        ready, writable, _ = select.select(readers, writers, (), self._poll_seconds)
        if self._judge in ready:
            raise EOFError
        for relay in relays:
            if relay.source in ready or relay.sink in writable:
                relay.move()
        if self._stderr.reader in ready:
            self._stderr.collect()
        if self._peer in ready:
            news = _read_news(self._peer) or bytes([_REFUSED])
            self._interactor = news[-1]
            self._idle_looks += news.count(_IDLE)
        return ready


class InteractorSide:
    def __init__(
        self, system: Portable, judge: int, files: Files, limits: Limits, accepts: int
    ) -> None:
        self._peer, stdin, stdout = _receive_descriptors(judge)
        self._judge = judge
        self._poll_seconds = max(system.exit_poll_seconds - 0.001, 0.001)
        self._accepts = accepts
        self._stderr = Output(files[2], limits[4])
        self.streams = stdin, stdout, self._stderr.writer

    def wait(self, watch: Watch) -> Facts:
        os.close(self.streams[0])
        os.close(self.streams[1])
        watch.excused_seconds = float("inf")  # only the other side knows who waits for whom
        try:
            while not watch.stopped and not watch.has_ended():
                watched = [self._judge, self._peer, self._stderr.reader, *watch.exits]
                ready = select.select(watched, (), (), self._poll_seconds)[0]
                if self._judge in ready:
                    raise EOFError
                self._stderr.collect()
                if watch.look(time.monotonic()):
                    self._tell(_BUSY if watch.is_runnable else _IDLE)
                if self._stderr.is_over:
                    watch.stopped = "output"
                elif self._peer in ready:
                    watch.stopped = "wall" if _read_news(self._peer) == _HANGS else "dismissed"
        finally:
            usage = watch.finish()
        self._tell(_ACCEPTED if usage[0] == self._accepts and not watch.stopped else _REFUSED)
        os.close(self._peer)
        self._stderr.close()
        return *usage, 0, self._stderr.size, watch.stopped, False

    def _tell(self, news: int) -> None:
        try:  # noqa: SIM105 - contextlib is too heavy for the worker
            os.write(self._peer, bytes([news]))
        except ConnectionError:
            pass


def _read_news(peer: int) -> bytes:
    try:
        return os.read(peer, 4096)
    except ConnectionError:
        return b""


def _receive_descriptors(judge: int) -> list[int]:
    channel = _socket.socket(fileno=judge)
    try:
        parcels = channel.recvmsg(1, _socket.CMSG_LEN(3 * 4))[1]
    finally:
        channel.detach()
    if not parcels:
        raise EOFError
    descriptors = memoryview(parcels[0][2]).cast("i").tolist()
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    return descriptors


def _resize(pipes: tuple[int, int], size: int) -> None:
    for pipe in pipes if sys.platform == "linux" else ():
        try:  # noqa: SIM105 - contextlib is too heavy for the worker
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)
        except OSError:  # it already holds more, or the user's share of pipes is used up
            pass

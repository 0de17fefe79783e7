"""Monitor an interactive run. The solver and the interactor each have a worker of their own.

The solver's worker relays every message. It records the transcript, and chooses when the
interactor sees the end of its input. The other worker sends it the interactor's status.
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
from .supervisor import Facts, Files, Monitor, Output, RawLimits

# The interactor's status: at each sample whether it is running, and finally how it ended.
_BUSY, _IDLE, _ACCEPTED, _REJECTED = b"biar"
_HANGS = b"h"  # the other way

_RELAY_SECONDS = 0.002  # for each turn: relaying does not count towards the wall limit
# In samples that find the interactor idle:
_SAMPLES_TO_SETTLE, _SAMPLES_TO_SETTLE_IF_SILENT, _SAMPLES_TO_HANG = 5, 50, 100
_FINAL_MESSAGE_SECONDS = 2


class SolverSide:
    def __init__(
        self,
        system: Portable,
        judge: int,
        files: Files,
        limits: RawLimits,
        pipe_bytes: int,
        max_idle_seconds: float,
    ) -> None:
        self._peer, to_interactor, from_interactor = _receive_descriptors(judge)
        stdin, to_solver = os.pipe()
        from_solver, stdout = os.pipe()
        _resize((to_interactor, from_interactor), PIECE_BYTES)
        _resize((to_solver, from_solver), pipe_bytes)
        self._judge = judge
        self._poll_seconds = max(system.exit_poll_seconds - 0.001, 0.001)
        self._output_limit = limits[3]
        self._max_idle_samples = max_idle_seconds / system.sample_seconds
        self._transcript = Transcript(files[1])
        self._queries = Relay(from_solver, to_interactor, b"> ", self._transcript)
        self._replies = Relay(from_interactor, to_solver, b"< ", self._transcript)
        self._stderr = Output(files[2], limits[4])
        self._interactor = _BUSY
        self._idle_samples = 0
        self.streams = stdin, stdout, self._stderr.writer

    def wait(self, monitor: Monitor) -> tuple[*Facts, int, bool, bool]:
        """The facts; the transcript's size; whether the interactor was told of the solver's end;
        and whether replies were waiting for a solver that did not read."""
        os.close(self.streams[0])
        try:
            self._relay_until_end(monitor)
        finally:
            usage = monitor.finish()
        # We held its stdout open until now, so that closing it early does not look like an exit.
        os.close(self.streams[1])
        ignored_replies = bool(self._replies.pending)
        self._replies.close_sink()
        was_told = self._conclude(monitor.stopped, has_failed=bool(monitor.stopped or usage[0]))
        while self._queries.size <= self._output_limit and self._queries.move():
            pass
        self._queries.close_source()
        self._replies.close_source()
        self._stderr.close()
        self._transcript.flush()
        os.close(self._peer)
        sizes = self._queries.size, self._stderr.size
        flags = was_told, ignored_replies
        return *usage, *sizes, monitor.stopped, False, self._transcript.size, *flags

    def _relay_until_end(self, monitor: Monitor) -> None:
        before = time.monotonic()
        while not monitor.stopped:
            was_busy = self._interactor == _BUSY
            turns = self._transcript.turns
            ready = self._relay(monitor.exits)
            now = time.monotonic()
            if was_busy and not self._replies.pending:
                monitor.exempt_seconds += now - before
            elif self._transcript.turns > turns:
                monitor.exempt_seconds += min(now - before, _RELAY_SECONDS)
            before = now
            if self._replies.source < 0:
                self._replies.close_sink()
            if (not monitor.exits or monitor.exits[0] in ready) and monitor.has_ended():
                return
            monitor.poll(now)
            if self._queries.size > self._output_limit or self._stderr.is_over:
                monitor.stopped = "output"
            elif self._interactor == _REJECTED:
                monitor.stopped = "cancelled"

    def _conclude(self, stopped: str, *, has_failed: bool) -> bool:
        """Wait for the interactor. Returns whether it had to be told that the solver has ended.

        After a failure its input is closed only once it is idle. So a rejection of what the
        solver sent takes precedence on every run, however the two processes race.
        """
        told_at = 0.0
        self._idle_samples = 0
        while self._interactor in (_BUSY, _IDLE):
            sent = self._queries.size
            self._relay([])
            if self._queries.size > sent:
                self._idle_samples = 0
            is_silent = self._replies.source < 0  # it may be on its way out
            needed = _SAMPLES_TO_SETTLE_IF_SILENT if is_silent else _SAMPLES_TO_SETTLE
            has_settled = self._idle_samples >= needed
            is_time = (stopped == "wall" or has_settled) if has_failed else self._queries.source < 0
            if is_time and not told_at:
                self._queries.close_sink()
                told_at = time.monotonic()
            if self._idle_samples > (
                _SAMPLES_TO_HANG if stopped == "wall" else self._max_idle_samples
            ):
                write_all(self._peer, _HANGS)
                break
            is_late = has_failed and 0 < told_at < time.monotonic() - _FINAL_MESSAGE_SECONDS
            if is_late and (stopped != "wall" or self._interactor == _BUSY):
                break
        self._queries.close_sink()
        while self._interactor in (_ACCEPTED, _REJECTED) and self._replies.move():
            pass
        return bool(told_at)

    def _relay(self, exits: list[int]) -> list[int]:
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
            status = _read_status(self._peer) or bytes([_REJECTED])
            self._interactor = status[-1]
            self._idle_samples += status.count(_IDLE)
        return ready


class InteractorSide:
    def __init__(
        self, system: Portable, judge: int, files: Files, limits: RawLimits, accepts: int
    ) -> None:
        self._peer, stdin, stdout = _receive_descriptors(judge)
        self._judge = judge
        self._poll_seconds = max(system.exit_poll_seconds - 0.001, 0.001)
        self._accepts = accepts
        self._stderr = Output(files[2], limits[4])
        self.streams = stdin, stdout, self._stderr.writer

    def wait(self, monitor: Monitor) -> Facts:
        os.close(self.streams[0])
        os.close(self.streams[1])
        monitor.exempt_seconds = float("inf")  # only the other side knows who waits for whom
        try:
            while not monitor.stopped and not monitor.has_ended():
                watched = [self._judge, self._peer, self._stderr.reader, *monitor.exits]
                ready = select.select(watched, (), (), self._poll_seconds)[0]
                if self._judge in ready:
                    raise EOFError
                self._stderr.collect()
                if monitor.poll(time.monotonic()):
                    self._send_status(_BUSY if monitor.is_runnable else _IDLE)
                if self._stderr.is_over:
                    monitor.stopped = "output"
                elif self._peer in ready:
                    monitor.stopped = "wall" if _read_status(self._peer) == _HANGS else "cancelled"
        finally:
            usage = monitor.finish()
        has_accepted = usage[0] == self._accepts and not monitor.stopped
        self._send_status(_ACCEPTED if has_accepted else _REJECTED)
        os.close(self._peer)
        self._stderr.close()
        return *usage, 0, self._stderr.size, monitor.stopped, False

    def _send_status(self, status: int) -> None:
        try:  # noqa: SIM105 - contextlib is too heavy for the worker
            os.write(self._peer, bytes([status]))
        except ConnectionError:
            pass


def _read_status(peer: int) -> bytes:
    try:
        return os.read(peer, 4096)
    except ConnectionError:
        return b""


def _receive_descriptors(judge: int) -> list[int]:
    channel = _socket.socket(fileno=judge)
    try:
        ancillary = channel.recvmsg(1, _socket.CMSG_LEN(3 * 4))[1]
    finally:
        channel.detach()
    if not ancillary:
        raise EOFError
    descriptors = memoryview(ancillary[0][2]).cast("i").tolist()
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    return descriptors


def _resize(pipes: tuple[int, int], size: int) -> None:
    for pipe in pipes if sys.platform == "linux" else ():
        try:  # noqa: SIM105 - contextlib is too heavy for the worker
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)
        except OSError:  # it already holds more, or the user's share of pipes is used up
            pass

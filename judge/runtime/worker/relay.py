"""Relay the messages of an interactive run, and record the transcript."""

import os

from .channel import write_all

PIECE_BYTES = 4096  # little is held on the way, so that a full pipe blocks as it does elsewhere
_MAX_TRANSCRIPT_BYTES = 64 * 2**20


class Transcript:
    """Lines that begin with `> ` are the solver's, and those with `< ` the interactor's."""

    def __init__(self, file: int) -> None:
        os.lseek(file, 0, os.SEEK_SET)
        self.size = 0
        self._file = file
        self._held = bytearray()
        self.turns = 0
        self._prefix = b""
        self._is_line_open = False

    def add(self, prefix: bytes, data: bytes) -> None:
        is_turn, self._prefix = prefix != self._prefix, prefix
        self.turns += is_turn
        if self.size > _MAX_TRANSCRIPT_BYTES:
            return
        if is_turn or not self._is_line_open:
            self._held += b"\n" * self._is_line_open + prefix
        self._held += data[:-1].replace(b"\n", b"\n" + prefix) + data[-1:]
        self._is_line_open = not data.endswith(b"\n")
        if len(self._held) > 65536:
            self.flush()

    def flush(self) -> None:
        write_all(self._file, bytes(self._held))
        self.size += len(self._held)
        self._held.clear()


class Relay:
    """One direction. Once the reader has gone, the writer's data is dropped, with no SIGPIPE."""

    def __init__(self, source: int, sink: int, prefix: bytes, transcript: Transcript) -> None:
        os.set_blocking(source, False)
        os.set_blocking(sink, False)
        self.source, self.sink = source, sink  # -1 once closed
        self.pending = b""
        self.size = 0
        self._prefix = prefix
        self._transcript = transcript

    def move(self) -> bool:
        """Pass on what can be passed without waiting. Returns whether anything was."""
        try:
            if not self.pending and self.source >= 0:
                self.pending = os.read(self.source, PIECE_BYTES)
                if not self.pending:
                    self.close_source()
                    return False
                self.size += len(self.pending)
                self._transcript.add(self._prefix, self.pending)
            if not self.pending:
                return False
            written = os.write(self.sink, self.pending) if self.sink >= 0 else len(self.pending)
            self.pending = self.pending[written:]
        except BlockingIOError:
            return False
        except BrokenPipeError:
            self.close_sink()
        return True

    def close_source(self) -> None:
        if self.source >= 0:
            os.close(self.source)
        self.source = -1

    def close_sink(self) -> None:
        if self.sink >= 0:
            os.close(self.sink)
        self.sink, self.pending = -1, b""

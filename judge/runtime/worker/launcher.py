"""The worker's end of the native launcher, build/support/launcher.c."""

import _socket
import os
import sys

from .portable import IGNORED_BY_PYTHON, Descriptors, kill

_MAX_REQUEST_BYTES = 32 * 1024


class Launcher:
    def __init__(self, path: str, environment: dict[bytes, bytes]) -> None:
        self._channel, far_end = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        try:
            self.pid = os.posix_spawn(
                path,
                [path],
                environment,
                file_actions=[(os.POSIX_SPAWN_DUP2, far_end.fileno(), 0)],
                setsigdef=IGNORED_BY_PYTHON,
            )
        finally:
            far_end.close()

    def spawn(self, command: list[str], folder: str, streams: Descriptors) -> int | None:
        """The new child of this process, unless the launcher is gone or cannot start it."""
        request = os.fsencode("\0".join([folder, *command, ""]))
        if len(request) > _MAX_REQUEST_BYTES:
            return None
        packed = b"".join([number.to_bytes(4, sys.byteorder) for number in streams])
        try:
            self._channel.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
            pid = int.from_bytes(self._channel.recv(4), sys.byteorder, signed=True)
        except OSError:
            return None
        return pid if pid > 0 else None

    def close(self) -> None:
        self._channel.close()
        kill(self.pid)
        os.waitpid(self.pid, 0)

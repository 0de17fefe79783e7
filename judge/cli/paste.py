"""Read the statement of `--statement -` from standard input."""

import os
import sys
import termios
import tty

from judge.model.errors import JudgeError
from judge.storage.pages import MAX_PAGE_BYTES

_CTRL_D = b"\x04"


def pasted_statement() -> bytes:
    text = _from_terminal() if os.isatty(0) else sys.stdin.buffer.read(MAX_PAGE_BYTES + 1)
    if not text.strip():
        raise JudgeError("--statement -: nothing was pasted")
    return text


def _from_terminal() -> bytes:
    """In its usual mode, a terminal drops all but the first 4,095 bytes of a line."""
    settings, text = termios.tcgetattr(0), bytearray()
    try:
        tty.setcbreak(0, termios.TCSANOW)
        print("Paste the statement, then press Ctrl-D.", file=sys.stderr, flush=True)
        while piece := os.read(0, 2**16):
            text += piece.partition(_CTRL_D)[0]
            lines = len(text.splitlines())
            print(f"\r{lines:,} line{'s' * (lines != 1)}", end="", file=sys.stderr, flush=True)
            if _CTRL_D in piece:
                break
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, settings)
        print(file=sys.stderr)
    return bytes(text)

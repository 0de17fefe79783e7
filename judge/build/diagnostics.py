"""Read a compiler's message: put its first error at the top, or find the lines that it refuses."""

import re

from judge.storage.text import whole_characters

_MAX_BYTES = 16384
# As GCC, Clang and javac print them after a place, and rustc at the start of a line.
_KIND = rb"^(?:\S[^\n]{0,4096}?: )?(?:%b)(?:\[\w+\])?: "
_ERROR = re.compile(_KIND % rb"error|fatal error" + rb"|^\S.*undefined reference to", re.MULTILINE)
_WARNING = re.compile(_KIND % rb"warning", re.MULTILINE)
# What GCC prints above an error, to say where in the program it is.
_CONTEXT = re.compile(rb"^In file included|^ +from \S+:\d|: In [a-z]|: At global|: +required ")


def errors_first(message: bytes) -> bytes:
    """The warnings that came before the first error follow the rest. A long message is cut."""
    if (error := _ERROR.search(message)) and _WARNING.search(message, 0, error.start()):
        above = message[: error.start()].splitlines(keepends=True)
        context = b""
        while above and _CONTEXT.search(above[-1]):
            context = above.pop() + context
        message = context + message[error.start() :].rstrip() + b"\n" + b"".join(above)
    if len(message) <= _MAX_BYTES:
        return message
    ends = message[: _MAX_BYTES // 2], message[-_MAX_BYTES // 2 :]
    return b"\n...\n".join(map(whole_characters, ends))


def refused_lines(message: bytes, file_name: str) -> set[int]:
    """Those that have an error, or use a macro or a template that has one. `file_name` may be
    just the end of the name."""
    place = re.compile(rb"%b:(\d+):" % re.escape(file_name.encode()))
    lines: set[int] = set()
    users, is_error = set[int](), False
    for row in message.splitlines():
        named = set(map(int, place.findall(row)))
        if b"required from" in row:  # the error comes next
            users |= named
        elif b": note: " not in row and re.search(rb": (error|warning): ", row):
            is_error = b": error: " in row
            lines, users = lines | (named | users if is_error else set()), set()
        elif is_error and b"in expansion of macro" in row:
            lines |= named
    return lines

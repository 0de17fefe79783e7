"""What a request or a problem changes in how a program is built and started."""

from typing import NamedTuple

from judge.model.functions import Function

C_FAMILY = ("c", "cpp")


class NamedFiles(NamedTuple):
    """Files in the working folder that take the place of stdin and stdout, if they have a name."""

    input: str = ""
    output: str = ""
    allows_streams: bool = False  # stdin holds the input too, and stdout may hold the output

    def error(self) -> str:
        for name in (self.input, self.output):
            is_plain = name.isprintable() and "/" not in name and len(name.encode()) < 256
            if not is_plain or name in (".", ".."):
                return f"{name!r:.80} is not a plain file name, such as 'sum.in'"
        if self.input and self.input == self.output:
            return f"the input and the output cannot both be {self.input!r}"
        return ""


class BuildOptions(NamedTuple):
    language: str = ""  # a row's id, in place of the one that the file's name gives
    flags: tuple[str, ...] = ()  # after the row's own
    flagged_languages: tuple[str, ...] = ()  # those that `flags` are for
    header_flags: tuple[str, ...] = ()  # more folders of headers, for C and C++
    prefers_cpp23: bool = False  # as Kattis and LeetCode do
    named_files: NamedFiles = NamedFiles()
    function: Function | None = None  # without this, it is never taken for a function solver

    def flags_for(self, language: str) -> tuple[str, ...]:
        own = self.flags if language in self.flagged_languages else ()
        return own + (self.header_flags if language in C_FAMILY else ())

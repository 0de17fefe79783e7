"""Quantities in words, and other people's text made safe to show."""

import unicodedata

_NAMED = {"\r": "\\r", "\t": "\\t", "\n": "\\n"}


def escape_control(text: str | bytes) -> str:
    """One line with no control character, so it cannot move the cursor or reorder the screen."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    return text if text.isprintable() else "".join(map(_visible, text))


def escape_lines(text: str | bytes) -> list[str]:
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    return [escape_control(line.expandtabs(4)) for line in text.rstrip().split("\n")]


def duration(milliseconds: float) -> str:
    if milliseconds >= 999.5:
        return f"{milliseconds / 1000:.{2 if milliseconds < 9995 else 1}f} s"
    return f"{milliseconds:.{1 if milliseconds < 9.95 else 0}f} ms"


def megabytes(kib: float) -> str:
    return f"{kib / 1024:.{1 if kib < 100 * 1024 else 0}f} MB"


def plain_number(value: float | None) -> float | None:
    """30 for 30.0, as people write a score."""
    return int(value) if value is not None and value % 1 == 0 else value


def pluralize(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if unicodedata.category(character) == "Cs" and 0xDC80 <= ord(character) <= 0xDCFF:
        return f"\\x{ord(character) - 0xDC00:02x}"  # a byte of a file name that is not UTF-8
    return _NAMED.get(character) or ascii(character)[1:-1]

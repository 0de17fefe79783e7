"""Read --gen: a program's file, or a command with {seed} and {size} among its words."""

import os
import re
import shlex
import shutil
from pathlib import Path

from judge.model.errors import JudgeError

_SHELL_SYNTAX = ("|", "||", "&&", ";", "<", ">", ">>", "2>")
_PLACEHOLDERS = ("seed", "size")


def parse_generator(text: str) -> tuple[Path, tuple[str, ...]]:
    """The program, and its arguments."""
    if os.path.isfile(text):
        return Path(os.path.abspath(text)), ("{seed}",)
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise JudgeError(f"--gen: {str(error).lower()}") from None
    if not words:
        raise JudgeError("--gen: it is empty; name a program")
    for word in set(words).intersection(_SHELL_SYNTAX):
        raise JudgeError(f"--gen: no shell runs it, so '{word}' cannot work; put that in a script")
    for name in re.findall(r"(?<![^\s=])\{(\w+)\}(?!\S)", text):
        if name not in _PLACEHOLDERS:
            raise JudgeError(f"--gen: {{{name}}} is not known; there are {{seed}} and {{size}}")
    # Run as any Python source is, a script starts warm and its failures can be shrunk.
    if words[0] in ("python", "python3") and words[1:] and words[1].endswith(".py"):
        del words[0]
    first, *arguments = words
    program = os.path.expanduser(first)
    if not os.path.isfile(program) and not (program := shutil.which(first) or ""):
        raise JudgeError(f"{first}: no such file" + f" (in --gen '{text}')" * bool(arguments))
    has_seed = any("{seed}" in word for word in arguments)
    return Path(os.path.abspath(program)), (*map(_in_full, arguments), *["{seed}"] * (not has_seed))


def _in_full(word: str) -> str:
    """The program runs in another folder. A bare word or number is not taken for a file."""
    path = os.path.expanduser(word)
    is_file = ("." in word or "/" in word) and os.path.isfile(path)
    return os.path.abspath(path) if is_file else word

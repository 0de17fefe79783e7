"""Run a problem's inputs.py, and Hypothesis, in a process apart from the judge.

Standard input holds one request: a method of `Methods`, and the arguments of each call to it. Each
call's result goes to standard output at once, so the judge can tell which call failed, even if
it killed this process.
"""

import marshal
import os
import random
import signal
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from _judge_choices import Overrun, Recorder, install

_MAX_SAMPLING_SECONDS = 0.25
_MAX_PART = 1000


class UsageError(BaseException):
    """A mistake in inputs.py that needs no traceback."""


class Methods:
    def __init__(self, path: str | None, seconds: float) -> None:
        self._seconds = seconds
        self._module = sys.modules["inputs"] = type(sys)("inputs")
        if path:
            set_timeout(max(seconds, 10))
            sys.path.insert(0, os.path.dirname(path))
            self._module.__file__ = path
            with open(path, "rb") as source:  # not through a .pyc, which may be stale
                exec(compile(source.read(), path, "exec"), vars(self._module))

    def describe(self) -> tuple[list[str], str]:
        """The names that it defines, and the docstring of every_input."""
        every_input = getattr(self._module, "every_input", None)
        return list(vars(self._module)), (every_input and every_input.__doc__) or ""

    def validate(self, content: bytes | str) -> str | None:
        """Why this input, given as its bytes or as its file's path, is illegal."""
        if not hasattr(self._module, "validate"):
            return None
        if isinstance(content, str):
            with open(content, "rb") as stream:
                content = stream.read()
        try:
            if self._module.validate(content.decode(errors="replace")) is False:
                return "validate returned False"
        except ValueError as error:
            return str(error)[:1000] or "validate raised ValueError"
        return None

    def write_case(self, function: str, seed: str, path: str) -> None:
        random.seed(seed)  # for a generator that uses the module in place of its argument
        text = as_input(self._function(function)(random.Random(seed)), f"{function}(rng)")
        with open(path, "wb") as stream:
            stream.write(text)

    def sample(
        self, seed: int, pattern: list[int] | None, replay: list[int] | None
    ) -> tuple[bytes, bytes] | None:
        """An input and its choices, or None if it was steered and failed."""
        recorder = Recorder(seed, pattern, replay)
        try:
            text = as_input(self._function("generate")(install(recorder)), "generate(rng)")
        except (Exception, Overrun):
            if recorder.is_steered:
                return None
            raise
        return text, marshal.dumps(recorder.made)

    def examples(self, seed: int, count: int) -> list[bytes]:
        texts: list[bytes] = []
        self._search(seed, count, texts.append)
        return list(dict.fromkeys(texts))

    def shrink_example(self, folder: str, seed: int, count: int, failing: bytes) -> None:
        """Draw the same examples again up to the failing one; from there on, ask the judge."""
        has_found = False

        def fails(text: bytes) -> bool:
            nonlocal has_found
            has_found |= text == failing
            return text == failing or (has_found and self._ask_judge(folder, text))

        self._search(seed, count, fails)

    def patterns(self, seed: int, count: int) -> list[list[int]]:
        from _judge_hypothesis import patterns

        return patterns(seed, count)

    def shrink_choices(self, folder: str, choices: list[int]) -> str | None:
        from _judge_hypothesis import shrink_list

        return shrink_list(choices, lambda candidate: self._ask_judge(folder, candidate))

    def list_every_input(self, path: str, max_inputs: int) -> str | None:
        """Write them all to a file, in parts. Returns what is wrong, if anything."""
        with open(path, "wb") as stream:
            part: list[bytes] = []
            for number, value in enumerate(self._function("every_input")(), start=1):
                set_timeout(self._seconds)
                part.append(as_input(value, "every_input()"))
                if number > max_inputs or stream.tell() > 200 * 2**20:
                    return f"every_input() yields more than {max_inputs:,} inputs or 200 MB"
                if len(part) == _MAX_PART:
                    marshal.dump(part, stream)
                    part = []
            marshal.dump(part, stream)
        return None

    def split(self, text: bytes) -> list[bytes]:
        tests = self._function("split")(text.decode(errors="replace"))
        return [as_text(test, "split(text)").encode() for test in tests]

    def join(self, tests: list[bytes]) -> bytes:
        return as_input(self._function("join")([test.decode() for test in tests]), "join(tests)")

    def _function(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = getattr(self._module, name, None)
        if not callable(function):
            raise UsageError(f"it has no function '{name}'")
        return function

    def _search(self, seed: int, count: int, fails: Callable[[bytes], bool | None]) -> None:
        from _judge_hypothesis import TooLarge, search

        def attempt(value: object) -> bool | None:
            set_timeout(self._seconds)
            return fails(as_input(value, "strategy"))

        try:
            search(self._module.strategy, attempt, seed, count)
        except TooLarge:
            message = "its strategy is too large for Hypothesis; write generate(rng)"
            raise UsageError(message) from None

    def _ask_judge(self, folder: str, candidate: bytes | list[int]) -> bool:
        """The other end is in inputs/host.py."""
        set_timeout(0)
        for name, content in (("candidate", marshal.dumps(candidate)), ("questions", b"?")):
            with open(f"{folder}/{name}", "wb") as stream:
                stream.write(content)
        with open(f"{folder}/answers", "rb", buffering=0) as answers:
            if (answer := answers.read(1)) == b"x":
                os._exit(0)
        set_timeout(self._seconds)
        return answer == b"y"


def as_text(value: object, source: str) -> str:
    if not isinstance(value, str):
        raise UsageError(f"{source} gave {type(value).__name__}, not str")
    return value


def as_input(value: object, source: str) -> bytes:
    text = as_text(value, source).replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode()


def set_timeout(seconds: float) -> None:
    """Die of a signal if the next step takes longer; 0 lifts the limit."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds and 2 * seconds + 1)


def serve(path: str | None, seconds: float, method: str, calls: list[tuple[Any, ...]]) -> None:
    with open(os.dup(1), "wb", buffering=0) as replies:
        os.dup2(2, 1)  # so that what inputs.py prints is not taken for a reply
        host = Methods(path, seconds)
        started = time.monotonic()
        for arguments in calls:
            set_timeout(seconds)
            replies.write(marshal.dumps(getattr(host, method)(*arguments)))
            if method == "sample" and time.monotonic() - started > _MAX_SAMPLING_SECONDS:
                break


def main() -> None:
    try:
        serve(*marshal.loads(sys.stdin.buffer.read()))
    except UsageError as error:
        sys.exit(str(error))
    except SystemExit:
        sys.exit("it called exit()")
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        here = os.path.dirname(__file__)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(here)]
        sys.exit("".join(report.format()).rstrip())
    os._exit(0)


if __name__ == "__main__":
    main()

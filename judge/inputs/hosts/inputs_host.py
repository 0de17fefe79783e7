"""Call a problem's inputs.py, in a process apart from the judge.

Standard input holds one request: a method of `Host`, and the arguments of each call to it. Each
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
from contextlib import suppress
from typing import Any

from _judge_choices import Overrun, Tape, play

_MAX_SAMPLING_SECONDS = 0.25
_MAX_PART = 1000


class Fault(BaseException):
    """One that needs no traceback."""


class Host:
    def __init__(self, path: str, seconds: float) -> None:
        self._seconds = seconds
        allow(max(seconds, 10))
        sys.path[0] = os.path.dirname(path)
        self._module = sys.modules["inputs"] = type(sys)("inputs")
        self._module.__file__ = path
        with open(path, "rb") as source:  # not through a .pyc, which may be stale
            exec(compile(source.read(), path, "exec"), vars(self._module))

    def describe(self) -> tuple[list[str], str]:
        """The names that it defines, and what every_input says of itself."""
        every_input = getattr(self._module, "every_input", None)
        return list(vars(self._module)), (every_input and every_input.__doc__) or ""

    def refusal(self, content: bytes | str) -> str | None:
        """Why `validate` refuses this input, given as its bytes or as its file's path."""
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

    def write_case(self, function: str, seed: str, path: str) -> str | None:
        random.seed(seed)  # for a generator that uses the module in place of its argument
        text = as_input(self._function(function)(random.Random(seed)), f"{function}(rng)")
        with open(path, "wb") as stream:
            stream.write(text)
        return self.refusal(text)

    def sample(
        self, seed: int, pattern: list[int] | None, replay: list[int] | None
    ) -> tuple[bytes, bytes, str | None] | None:
        """An input, its choices and its refusal; or None if steering led it astray."""
        tape = Tape(seed, pattern, replay)
        try:
            text = as_input(self._function("generate")(play(tape)), "generate(rng)")
        except (Exception, Overrun):
            if tape.is_steered:
                return None
            raise
        return text, marshal.dumps(tape.made), self.refusal(text)

    def examples(self, seed: int, count: int) -> list[tuple[bytes, str | None]]:
        texts: list[bytes] = []
        self._search(seed, count, texts.append)
        return [(text, self.refusal(text)) for text in dict.fromkeys(texts)]

    def shrink(self, seed: int, count: int, failing: bytes, folder: str) -> None:
        """Draw the same examples again up to the failing one; from there on, ask the judge."""
        questions, answers = (os.open(f"{folder}/{name}", os.O_RDWR) for name in "qa")
        has_found = False

        def fails(text: bytes) -> bool:
            nonlocal has_found
            if text == failing or not has_found:
                has_found |= text == failing
                return text == failing
            with open(f"{folder}/candidate", "wb") as stream:
                stream.write(text)
            allow(0)
            os.write(questions, b"?")
            return os.read(answers, 1) == b"y"

        self._search(seed, count, fails)

    def list_every_input(self, path: str, most: int) -> str | None:
        """Write them all to a file, in parts. Returns what is wrong, if anything."""
        with open(path, "wb") as stream:
            part: list[bytes] = []
            for number, value in enumerate(self._function("every_input")(), start=1):
                allow(self._seconds)
                part.append(as_input(value, "every_input()"))
                if refusal := self.refusal(part[-1]):
                    return f"validate refuses input {number} of every_input(): {refusal}"
                if number > most or stream.tell() > 200 * 2**20:
                    return f"every_input() yields more than {most:,} inputs or 200 MB"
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
            raise Fault(f"it has no function '{name}'")
        return function

    def _search(self, seed: int, count: int, fails: Callable[[bytes], bool | None]) -> None:
        import hypothesis
        from hypothesis import HealthCheck, Phase

        class Failed(Exception):
            pass

        @hypothesis.seed(seed)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),  # not the one that CI=true brings
            max_examples=count,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            report_multiple_bugs=False,
            # With this check off too, a strategy beyond Hypothesis's size stalls for minutes.
            suppress_health_check=[c for c in HealthCheck if c != HealthCheck.large_base_example],
        )
        @hypothesis.given(self._module.strategy)
        def attempt(value: object) -> None:
            if fails(as_input(value, "strategy")):
                raise Failed
            allow(self._seconds)

        try:
            with suppress(Failed):
                attempt()
        except hypothesis.errors.FailedHealthCheck:
            raise Fault("its strategy is too large for Hypothesis; write generate(rng)") from None


def as_text(value: object, source: str) -> str:
    if not isinstance(value, str):
        raise Fault(f"{source} gave {type(value).__name__}, not str")
    return value


def as_input(value: object, source: str) -> bytes:
    text = as_text(value, source).replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode()


def allow(seconds: float) -> None:
    """Die of a signal if the next step takes longer; 0 lifts the limit."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds and 2 * seconds + 1)


def serve(path: str, seconds: float, method: str, calls: list[tuple[Any, ...]]) -> None:
    with open(os.dup(1), "wb", buffering=0) as replies:
        os.dup2(2, 1)  # what inputs.py prints is no reply
        host = Host(path, seconds)
        started = time.monotonic()
        for arguments in calls:
            allow(seconds)
            replies.write(marshal.dumps(getattr(host, method)(*arguments)))
            if method == "sample" and time.monotonic() - started > _MAX_SAMPLING_SECONDS:
                break


def main() -> None:
    try:
        serve(*marshal.loads(sys.stdin.buffer.read()))
    except Fault as fault:
        sys.exit(str(fault))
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

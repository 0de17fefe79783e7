"""Call a problem's inputs.py, in a process apart from the judge.

Standard input holds one JSON request. Each item of it that goes well adds an empty line to
standard output, so the judge can tell which item failed, even if it killed this process.
"""

import importlib.util
import json
import os
import random
import signal
import sys
import traceback
from types import ModuleType
from typing import Any


class Refusal(Exception):
    """A fault that needs no traceback."""


def load(path: str) -> ModuleType:
    sys.path[0] = os.path.dirname(path)
    spec = importlib.util.spec_from_file_location("inputs", path)
    assert spec
    module = sys.modules["inputs"] = importlib.util.module_from_spec(spec)
    with open(path, "rb") as source:  # not through a .pyc, which may be stale
        exec(compile(source.read(), path, "exec"), vars(module))
    return module


def generate(inputs: ModuleType, function: str, seed: str) -> str:
    if not callable(make := getattr(inputs, function, None)):
        raise Refusal(f"it has no function {function}(rng)")
    random.seed(seed)  # for a generator that uses the module in place of its argument
    text = make(random.Random(seed))
    if not isinstance(text, str):
        raise Refusal(f"{function}(rng) returned {type(text).__name__}, not str")
    text = text.replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else text + "\n"


def refusal_of(inputs: ModuleType, text: str) -> str | None:
    try:
        if hasattr(inputs, "validate") and inputs.validate(text) is False:
            return "validate returned False"
    except ValueError as error:
        return str(error) or "validate raised ValueError"
    return None


def allow(seconds: float) -> None:
    """Die of a signal if the next step takes longer."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 2 * seconds + 1)


def serve(request: dict[str, Any]) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what inputs.py prints is no reply
    allow(max(request["seconds"], 10))
    inputs = load(request["inputs"])
    for path, seed in request["items"]:
        allow(request["seconds"])
        if seed is None:
            with open(path, encoding="utf-8", errors="replace") as stream:
                text = stream.read() if hasattr(inputs, "validate") else ""
        else:
            text = generate(inputs, request["function"], seed)
            with open(path, "w", encoding="utf-8") as stream:
                stream.write(text)
        if (refusal := refusal_of(inputs, text)) is not None:
            print(json.dumps(refusal[:1000]), file=replies)
            return
        print(file=replies)


def main() -> None:
    try:
        serve(json.load(sys.stdin))
    except Refusal as refusal:
        sys.exit(str(refusal))
    except Exception as error:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        sys.exit("".join(report.format()).rstrip())


if __name__ == "__main__":
    main()

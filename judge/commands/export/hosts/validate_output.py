"""An exported package's output validator: `INPUT ANSWER FEEDBACK/ [worth=N] [partial] < OUTPUT`.

It asks the problem's own interactor, checker or comparison, and answers by the Kattis protocol.
"""

import pickle
import re
import select
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn
from zipfile import ZipFile

from judge.checking import points
from judge.checking.protocols import PROTOCOLS, TESTLIB_PARTIAL, TESTLIB_POINTS
from judge.model.checking import Protocol
from judge.model.scoring import Points

ACCEPTED, REJECTED, BROKEN = 42, 43, 1
# A contestant's garbage must not stop a contest, as a judge error would.
CANNOT_PARSE = re.compile(rb"^(Value|Index|EOF|UnicodeDecode)Error\b.*\n?\Z", re.MULTILINE)
LIBRARY = Path(__file__).absolute().parent
programs, protocol, comparison, points_rule = pickle.loads(ZipFile(LIBRARY).read("settings.pickle"))
given, answer, feedback = (Path(word).absolute() for word in sys.argv[1:4])
flags = dict(word.partition("=")[::2] for word in sys.argv[4:])


def finish(status: int, message: str = "") -> NoReturn:
    if message:
        with open(feedback / "judgemessage.txt", "a", encoding="utf-8", errors="replace") as stream:
            print(message, file=stream)
    sys.exit(status)


def compare(output: Path) -> None:
    from judge.checking.rules import compare_answers
    from judge.model.problem import Case

    if rejection := compare_answers(Case("", given), answer, output, comparison):
        finish(REJECTED, rejection.reason)


def call_function(path: Path, parameters: tuple[str, ...], spec: Any, output: Path) -> None:
    from _judge_check import Request, reply

    values, texts = {}, (given.read_bytes(), output.read_bytes(), answer.read_bytes())
    if spec:
        from judge.spec.model import analysed
        from judge.spec.values import values_of

        names = set(parameters) - {"input", "output", "answer"}
        values = values_of(analysed(*spec), names, texts[0])
    sys.path.append(str(path.parent))
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(1_000_000)
    is_broken, message = reply(Request(str(path), parameters, texts, values))
    if message is not None:
        finish(BROKEN if is_broken else REJECTED, message)


def run_program(path: Path, output: Path, *, interacts: bool) -> Points | None:
    """It returns only if the program accepts, or gives points."""
    rules = PROTOCOLS[protocol]
    places = {"input": given, "output": output, "answer": answer, "feedback": f"{feedback}/"}
    words = (
        [] if interacts and protocol is Protocol.OJ else [places[name] for name in rules.arguments]
    )
    with open(output, "rb") as stream:
        run = subprocess.run(
            list(map(str, [sys.executable] * (path.suffix == ".py") + [path, *words])),
            stdin=None if interacts else stream,
            stdout=None if interacts else subprocess.PIPE,
            stderr=subprocess.PIPE,
            restore_signals=False,  # a solver that has ended must not kill it by SIGPIPE
        )
    message = (run.stderr or run.stdout or b"")[:4096].decode(errors="replace").strip()
    is_testlib = protocol is Protocol.TESTLIB
    is_partial = is_testlib and run.stderr.startswith(TESTLIB_PARTIAL)
    if points_rule and is_testlib and (is_partial or run.returncode == TESTLIB_POINTS):
        return points.from_testlib(run.stderr, points_rule)
    if run.returncode == rules.accepts and not is_partial:
        found = points.from_files(feedback, has_accepted=True) if points_rule else None
        for file in feedback.glob("score*.txt"):
            file.unlink()
        return found
    has_crashed = is_testlib and b"Traceback (most recent call last):" in run.stderr
    is_rejection = is_partial or (run.returncode in rules.rejects and not has_crashed)
    is_rejection |= bool(CANNOT_PARSE.search(run.stderr))
    finish(REJECTED if is_rejection or (interacts and has_solver_ended()) else BROKEN, message)


def has_solver_ended() -> bool:
    """An interactor that then fails has only missed the rest of the solver's output."""
    poll = select.poll()
    poll.register(sys.stdin, select.POLLHUP)
    return bool(poll.poll(0))


def give(found: Points) -> None:
    """Where the format takes no score, less than all the points is a wrong answer."""
    worth = float(flags.get("worth", 0))
    if points.reaches(found, Points(1 if found.is_share else worth)):
        return
    score = found.value * worth if found.is_share else found.value
    if "partial" not in flags or score <= 0:
        finish(REJECTED, "it gets only a part of the points")
    (feedback / "score.txt").write_text(f"{score!r}\n")


with tempfile.TemporaryDirectory(dir=feedback) as folder:
    output, earned = Path(folder, "output"), None
    is_interactive = any(role == "interactor" for role, _, _ in programs)
    output.write_bytes(b"" if is_interactive else sys.stdin.buffer.read())
    if not programs:
        compare(output)
    for role, name, function in programs:
        if function:
            call_function(LIBRARY.with_name(name), function[0], function[1], output)
        else:
            found = run_program(LIBRARY.with_name(name), output, interacts=role == "interactor")
            earned = found or earned
    if earned:
        give(earned)
finish(ACCEPTED)

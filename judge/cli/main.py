"""The entry point. Whatever goes wrong ends here, as one message and an exit status."""

import gc
import importlib
import io
import os
import signal
import sys

from judge.cli.arguments import parse
from judge.cli.status import Status, interrupt_once, print_error, stop_signals
from judge.model.errors import Interrupted, JudgeError


def command_line() -> None:
    """All is flushed and closed by now, so the interpreter's slow shutdown can be skipped."""
    os._exit(main())


def main(words: list[str] | None = None) -> int:
    if os.name != "posix":
        return print_error("this needs Linux or macOS; on Windows, run it in WSL (wsl --install)")
    _prepare_streams()
    # A job that has waited for a program must not then wait long for one that makes inputs.
    sys.setswitchinterval(0.0005)
    for number in stop_signals():  # by default, two of them would skip the clean-up
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, interrupt_once)
    try:
        arguments = parse(words)
        gc.disable()  # importing makes many objects and no garbage
        module = "request" if "targets" in arguments else arguments.command
        command = importlib.import_module(f"judge.cli.{module}")
        gc.freeze()
        gc.enable()
        return int(command.execute(arguments))
    except (KeyboardInterrupt, Interrupted):
        return Status.INTERRUPTED
    except (JudgeError, OSError) as error:
        return print_error(error)
    finally:
        _drop_unwritable_output()


def _prepare_streams() -> None:
    # A closed standard descriptor would be taken by the next file that is opened.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for number, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(number, "w"))
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """After `| head`, keep the interpreter's last flush from changing the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

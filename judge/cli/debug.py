"""`judge debug`, which hands the terminal to a debugger."""

import os
import resource
import signal
import subprocess
from contextlib import closing, suppress

from judge.api.session import Session
from judge.cli.status import Status, print_line
from judge.commands.debug.result import Debugger
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.results import ProblemResult


def start_debugger(options: Options) -> Status:
    """Within the request, whose scratch folder holds the build."""
    with Session() as session, closing(session.events(options)) as events:
        result = next((event for event in events if isinstance(event, ProblemResult)), None)
        if result is None or not isinstance(debugger := result.outcome, Debugger):
            raise JudgeError(result.error if result else "interrupted")
        for line in debugger.introduction.splitlines():
            print_line(line)
        with suppress(ValueError, OSError):  # as deep a recursion as a judged run may have
            _, most = resource.getrlimit(resource.RLIMIT_STACK)
            resource.setrlimit(resource.RLIMIT_STACK, (debugger.stack_bytes, most))
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the debugger's
        environment = os.environ | dict(debugger.environment)
        subprocess.run(debugger.command, cwd=debugger.folder, env=environment)
    return Status.AS_EXPECTED

"""Turn the arguments of a command that works on problems into a request to a session."""

import logging
import sys
import warnings
from argparse import Namespace

from judge.api.session import Session
from judge.cli.events import print_events
from judge.cli.status import Status
from judge.commands.registry import COMMANDS
from judge.model.options import Options
from judge.reporting.formatting import escape_control
from judge.reporting.writers import WRITERS


def execute(arguments: Namespace) -> Status:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    fields = {name: given[name] for name in Options._fields if name in given}
    reports = {name: given[name] for name in WRITERS if name in given}
    fields["command"] = COMMANDS[arguments.command]
    options = Options(**fields, reports=reports)
    _configure_logging(verbose=options.verbose)
    if options.statement == "-":
        from judge.cli.paste import pasted_statement

        options = options._replace(pasted_statement=pasted_statement())
    if options.command.starts_a_debugger and not options.vscode:
        from judge.cli.debug import start_debugger

        return start_debugger(options)
    if not options.needs_solvers:
        from judge.cli.text import print_text

        return print_text(options)
    if options.watch:
        from judge.cli.watch import watch

        return watch(options)
    with Session(jobs=options.jobs) as session:
        return print_events(session.events(options), options, session.interrupt)


class _LogFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{record.relativeCreated / 1000:7.3f} {escape_control(record.getMessage())}"


def _configure_logging(*, verbose: bool) -> None:
    # Dask reports trouble with tracebacks; what matters is raised as a JudgeError.
    warnings.filterwarnings("ignore", module=r"(distributed|dask|judge\.executors)(\.|$)")
    if not verbose:
        logging.disable(logging.CRITICAL)
        return
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_LogFormatter())
    logging.getLogger("judge").addHandler(handler)
    logging.getLogger("judge").setLevel(logging.DEBUG)

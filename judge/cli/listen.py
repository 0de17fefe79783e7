"""`judge listen`."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from judge.cli.status import Status, print_error, print_line, stop_on_signals
from judge.formats.companion import CompanionPayload
from judge.formats.workspace import find_workspace
from judge.reporting.command_line import command
from judge.reporting.formatting import pluralize
from judge.scaffold.companion import Template, store
from judge.scaffold.listener import PORTS, listen_on
from judge.scaffold.workspaces import TEMPLATES
from judge.storage.files import display_path


def execute(arguments: Namespace) -> Status:
    root = find_workspace(Path.cwd()) or Path.cwd()
    source = Path(arguments.template or TEMPLATES / "main.py")
    template = Template(f"main{source.suffix}", source.read_bytes())
    arrived: Counter[str] = Counter()

    def on_problem(payload: CompanionPayload) -> None:
        problem_dir, is_new = store(payload, root, template)
        arrived[payload.batch] += 1
        place = f"[{arrived[payload.batch]}/{payload.batch_size}] " * (payload.batch_size > 1)
        if not is_new:
            print_line(f"{place}{problem_dir.name}: already here, and left as it is")
            return
        print_line(f"{place}{problem_dir.name}: {pluralize(len(payload.samples), 'sample')}")
        print_line(f"  edit {display_path(problem_dir.solutions / template.name)}")
        if payload.is_interactive:
            interactor = display_path(problem_dir.cases / "interactor.py")
            print_line(f"  and, since it is interactive, {interactor}")
        if any(names := payload.named_files[:2]):
            print_line(f"  it must read {names[0] or 'stdin'} and write {names[1] or 'stdout'}")
        print_line(f"  then {command('run', problem_dir.name)}")
        if not payload.is_interactive:  # the extension sends no statement
            readme = display_path(problem_dir.cases / "README.md")
            print_line(f"  to fuzz it, paste its statement into {readme}")

    def on_error(reason: str) -> None:
        print_error(f"refused a request: {reason}")

    stop_on_signals()
    with listen_on(arguments.port, on_problem, on_error) as listener:
        port = listener.server_address[1]
        print_line(f"Listening on 127.0.0.1:{port} for Competitive Companion; Ctrl-C stops.")
        if port not in PORTS:
            print_line(f"Add {port} to the custom ports in the extension's options.")
        try:
            listener.serve_forever()
        finally:
            listener.lock.acquire()  # a problem that is being written is finished first
    return Status.AS_EXPECTED

"""`judge new`."""

from argparse import Namespace
from pathlib import Path

from judge.cli.command_line import command
from judge.cli.status import Status, say
from judge.formats.workspace import ProblemDir, find_workspace
from judge.model.errors import JudgeError
from judge.scaffold.names import folder_name, is_usable
from judge.scaffold.workspaces import TEMPLATES, copy_problem, make_workspace
from judge.storage.files import display_path


def execute(arguments: Namespace) -> Status:
    name = arguments.name
    if not is_usable(name):
        raise JudgeError(f"'{name}' cannot name a problem's folder; try {folder_name(name)}")
    home = ProblemDir(find_workspace(Path.cwd()) or Path.cwd(), name)
    make_workspace(home.root)
    copy_problem(ProblemDir(TEMPLATES, "starter"), home)
    say("Wrote a small problem to edit:")
    say(f"  {display_path(home.cases)}/  its statement, cases, limits, reference and generator")
    say(f"  {display_path(home.solutions)}/  its solvers")
    say(f"Next: {command('run', name)} (or fuzz, or bench)")
    return Status.AS_EXPECTED

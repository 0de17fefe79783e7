"""`judge new`."""

from argparse import Namespace
from pathlib import Path

from judge.cli.status import Status, say
from judge.cli.words import command
from judge.model.errors import JudgeError
from judge.problems.workspace import Home, find_workspace
from judge.scaffolding.names import folder_name, is_usable
from judge.scaffolding.workspaces import TEMPLATES, copy_problem, make_workspace
from judge.storage.files import shown


def execute(arguments: Namespace) -> Status:
    name = arguments.name
    if not is_usable(name):
        raise JudgeError(f"'{name}' cannot name a problem's folder; try {folder_name(name)}")
    home = Home(find_workspace(Path.cwd()) or Path.cwd(), name)
    make_workspace(home.root)
    copy_problem(Home(TEMPLATES, "starter"), home)
    say("Wrote a small problem to edit:")
    say(f"  {shown(home.cases)}/  its statement, cases, limits, reference and generator")
    say(f"  {shown(home.solutions)}/  its solvers")
    say(f"Next: {command('run', name)} (or fuzz, or bench)")
    return Status.AS_EXPECTED

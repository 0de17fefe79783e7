"""`judge init`."""

import os
from argparse import Namespace
from contextlib import chdir
from pathlib import Path

from judge.cli.command_line import as_word, command
from judge.cli.status import Status, say
from judge.formats.workspace import is_workspace
from judge.scaffold.workspaces import copy_problem, examples, is_taken, make_workspace
from judge.storage.files import display_path


def execute(arguments: Namespace) -> Status:
    root = Path(os.path.abspath(arguments.folder))
    was_one = is_workspace(root)
    make_workspace(root)
    say(f"{display_path(root)}/ {'is already' if was_one else 'is now'} a workspace.")
    for model in examples() if arguments.examples else ():
        if is_taken(home := model._replace(root=root)):
            say(f"  {home.name}: already there, and left as it is")
        else:
            copy_problem(model, home)
            say(f"  {home.name}: copied")
    where = "" if display_path(root) == "." else f", in {as_word(root)}"
    with chdir(root):
        say(f"Next{where}: {command('run') if arguments.examples else command('new', 'PROBLEM')}")
    return Status.AS_EXPECTED

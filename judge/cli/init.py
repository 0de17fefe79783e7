"""`judge init`."""

import os
from argparse import Namespace
from contextlib import chdir
from pathlib import Path

from judge.cli.status import Status, print_line
from judge.formats.workspace import is_workspace
from judge.reporting.command_line import as_word, command
from judge.scaffold.workspaces import copy_problem, examples, is_taken, make_workspace
from judge.storage.files import display_path


def execute(arguments: Namespace) -> Status:
    root = Path(os.path.abspath(arguments.folder))
    was_one = is_workspace(root)
    make_workspace(root)
    print_line(f"{display_path(root)}/ {'is already' if was_one else 'is now'} a workspace.")
    for template_dir in examples() if arguments.examples else ():
        if is_taken(problem_dir := template_dir._replace(root=root)):
            print_line(f"  {problem_dir.name}: already there, and left as it is")
        else:
            copy_problem(template_dir, problem_dir)
            print_line(f"  {problem_dir.name}: copied")
    where = "" if display_path(root) == "." else f", in {as_word(root)}"
    with chdir(root):
        words = ["run"] if arguments.examples else ["new", "PROBLEM"]
        print_line(f"Next{where}: {command(*words)}")
    return Status.AS_EXPECTED

"""`judge new`."""

from argparse import Namespace
from pathlib import Path

from judge.cli.status import Status, print_line
from judge.formats.workspace import ProblemDir, find_workspace
from judge.model.errors import JudgeError
from judge.reporting.command_line import command
from judge.scaffold.names import folder_name, is_usable
from judge.scaffold.workspaces import TEMPLATES, copy_problem, make_workspace
from judge.storage.files import display_path


def execute(arguments: Namespace) -> Status:
    name = arguments.name
    if not is_usable(name):
        raise JudgeError(f"'{name}' cannot name a problem's folder; try {folder_name(name)}")
    problem_dir = ProblemDir(find_workspace(Path.cwd()) or Path.cwd(), name)
    make_workspace(problem_dir.root)
    copy_problem(ProblemDir(TEMPLATES, "starter"), problem_dir)
    print_line("Wrote a small problem to edit:")
    cases = display_path(problem_dir.cases)
    print_line(f"  {cases}/  its statement, cases, limits, reference and generator")
    print_line(f"  {display_path(problem_dir.solutions)}/  its solvers")
    print_line(f"Next: {command('run', name)} (or fuzz, or bench)")
    return Status.AS_EXPECTED

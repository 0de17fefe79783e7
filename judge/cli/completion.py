"""`judge completion`, and the answers that its script asks for at each Tab."""

import os
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any, cast

import argcomplete

from judge.cli.status import Status
from judge.formats.workspace import find_workspace, problem_dirs_in
from judge.storage.files import is_ignored


def execute(arguments: Namespace) -> Status:
    print(argcomplete.shellcode(["judge"], shell=arguments.shell))
    return Status.AS_EXPECTED


def complete(parser: ArgumentParser) -> None:
    """Print the completions and exit."""
    argcomplete.autocomplete(
        parser, always_complete_options=False, default_completer=cast(Any, _values)
    )


def _values(prefix: str, action: Action, **_: object) -> list[str]:
    root = find_workspace(Path.cwd())
    problems = [problem_dir.name for problem_dir in problem_dirs_in(root)] if root else []
    if action.dest == "problem":
        return problems
    if action.metavar not in ("TARGET", "FILE", "DIR", "SOLVER", "PROGRAM"):
        return []
    folder = os.path.dirname(prefix)
    try:
        names = os.listdir(os.path.expanduser(folder) or ".")
        paths = [os.path.join(folder, name) for name in names if not is_ignored(name)]
    except OSError:
        paths = []
    paths = [path + "/" * os.path.isdir(os.path.expanduser(path)) for path in paths]
    return problems * (action.dest == "targets") + paths

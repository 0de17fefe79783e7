"""Write the skeleton where the judge will find it, and never over a file."""

import os
import shlex
from collections.abc import Generator
from contextlib import suppress

from judge.commands.checker.skeleton import skeleton
from judge.model.checking import CHECK_FILE, Checking
from judge.model.errors import JudgeError, NotApplicable
from judge.model.events import Event, Progress
from judge.model.plan import Plan
from judge.model.results import ProblemResult
from judge.reporting.command_line import as_word
from judge.storage.files import display_path, written_atomically
from judge.workflows.building.inferred_spec import spec_of
from judge.workflows.context import Context
from judge.workflows.planning.output_rules import stated_rules
from judge.workflows.searching.saving import folder_of_cases, outside_packages


def execute(plan: Plan, context: Context) -> Generator[Event, None, ProblemResult]:
    yield Progress(f"{plan.problem.heading}: describing the input")
    home = plan.problem.folder or folder_of_cases(plan)
    path = (home or outside_packages()) / CHECK_FILE
    use = "It is used from now on" if home else f"Give it as --checker {shlex.quote(as_word(path))}"
    if os.path.lexists(path):
        raise JudgeError(f"{display_path(path)} exists already, and is left as it is")
    spec = None
    if not (home and (context.options.statement or context.options.spec)):
        with suppress(NotApplicable):  # else a later command might not know the names
            spec = spec_of(plan, context)
    stated = stated_rules(plan, context) if plan.statement else Checking()
    with written_atomically(path) as stream:
        stream.write(skeleton(spec, stated.comparison).encode())
    message = f"Wrote {display_path(path)}. Fill it in. {use}.\n"
    return ProblemResult(plan, (), outcome=message.encode(errors="backslashreplace"))

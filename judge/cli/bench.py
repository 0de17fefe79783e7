"""`judge bench`."""

from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems, seconds_for_each
from judge.cli.status import Status
from judge.workflows.bench.workflow import bench


def execute(arguments: Namespace) -> Status:
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)
    seconds = seconds_for_each(problems, arguments)
    # Fewer than five rounds separate almost nothing, so only a stated budget cuts them short.
    workflow = partial(bench, problems, seconds=seconds, fewest_rounds=2 if arguments.time else 5)
    return conduct(workflow, arguments, languages)

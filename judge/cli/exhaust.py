"""`judge exhaust`."""

from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems
from judge.cli.status import Status
from judge.workflows.exhaust.workflow import exhaust


def execute(arguments: Namespace) -> Status:
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)
    return conduct(partial(exhaust, problems, save=not arguments.no_save), arguments, languages)

"""`judge run`."""

from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems
from judge.cli.status import Status
from judge.problems.selection import select_cases
from judge.workflows.run import run


def execute(arguments: Namespace) -> Status:
    languages = load_languages(arguments)
    problems = select_cases(load_problems(arguments, languages), arguments.case)
    return conduct(partial(run, problems, all_cases=arguments.all_cases), arguments, languages)

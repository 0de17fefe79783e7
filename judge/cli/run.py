"""`judge run`."""

from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems
from judge.cli.status import Status
from judge.workflows.run.workflow import run


def execute(arguments: Namespace) -> Status:
    if arguments.watch:
        from judge.cli.watch import watch

        return watch(arguments)
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)
    return conduct(partial(run, problems, all_cases=arguments.all_cases), arguments, languages)

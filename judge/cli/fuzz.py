"""`judge fuzz`."""

import random
from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems
from judge.cli.status import Status
from judge.workflows.fuzz import fuzz

_DEFAULT_SECONDS_PER_PROBLEM = 20


def execute(arguments: Namespace) -> Status:
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)
    workflow = partial(
        fuzz,
        problems,
        seconds=arguments.time / len(problems) if arguments.time else _DEFAULT_SECONDS_PER_PROBLEM,
        seed=random.randrange(10_000) if arguments.seed is None else arguments.seed,
        save=not arguments.no_save,
    )
    return conduct(workflow, arguments, languages)

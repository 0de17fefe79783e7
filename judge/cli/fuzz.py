"""`judge fuzz`."""

import random
from argparse import Namespace
from functools import partial

from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems, seconds_for_each
from judge.cli.status import Status
from judge.workflows.fuzz.workflow import fuzz


def execute(arguments: Namespace) -> Status:
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)
    workflow = partial(
        fuzz,
        problems,
        seconds=seconds_for_each(problems, arguments),
        seed=random.randrange(10_000) if arguments.seed is None else arguments.seed,
        save=not arguments.no_save,
    )
    return conduct(workflow, arguments, languages)

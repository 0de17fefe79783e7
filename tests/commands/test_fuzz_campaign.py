import time

import pytest

from judge.inputs.generators import Generator, Sample
from judge.model.errors import BrokenProblem
from judge.model.search import Method
from judge.workflows.fuzzing.campaign import FuzzCampaign
from judge.workflows.fuzzing.reductions import Reductions
from judge.workflows.fuzzing.target import FuzzTarget
from tests.support.search import open_search

ECHO = "print(input())"


class Listed(Generator):
    """Gives these texts, and then ends the campaign."""

    name = "a list"

    def __init__(self, texts):
        self.texts, self.seeds = list(texts), []

    def batches(self, recipes, runner):
        if not self.texts:
            self.campaign.reductions.deadline = 0
        for recipe in recipes[: len(self.texts)]:
            self.seeds.append(recipe.seed)
            yield [Sample(f"{self.texts.pop(0)}\n".encode(), recipe)]

    def survey(self, runner):
        raise BrokenProblem("a list gives each text once")


@pytest.fixture
def fuzz(judge, monkeypatch):
    def fuzz(texts, *solvers, files=(), seed=0, seconds=600):
        with open_search(
            judge, monkeypatch, {"reference.py": ECHO} | dict(files), *solvers
        ) as search:
            generator = Listed(texts)
            targets, deadline = list(map(FuzzTarget, search.solvers)), time.monotonic() + seconds
            generator.campaign = campaign = FuzzCampaign(
                targets=targets,
                generators=[generator],
                reductions=Reductions(targets, search.oracle, search.input_format, deadline, 1),
                schedules={},
                hypothesis=search.hypothesis,
                diagnostics=search.context.diagnostics,
                seed=seed,
            )
            list(campaign.run(search.context.local))
            return campaign

    return fuzz


def test_an_input_that_repeats_is_run_and_counted_once(fuzz, tmp_path):
    # With its threads it is not persistent, or a sample of its runs would be repeated.
    logged = (
        f"from threading import Thread\nopen({str(tmp_path / 'log')!r}, 'a').write('.')\n{ECHO}"
    )
    campaign = fuzz([1, 2, 1, 3, 3, 2, 4], logged)
    assert (campaign.variety.samples, campaign.distinct, campaign.targets[0].inputs) == (7, 4, 4)
    assert (tmp_path / "log").read_text() == "...."


def test_one_solvers_failure_does_not_end_anothers_search(fuzz):
    wrong, right = fuzz(range(10, 30), "n = int(input())\nprint(n + (n == 12))", ECHO).targets
    assert (wrong.reducer.best.input, wrong.inputs, wrong.failures) == (b"12\n", 3, 1)
    assert (right.reducer, right.inputs) == (None, 20)


def test_after_a_failure_that_cannot_be_shrunk_only_smaller_inputs_are_run(fuzz):
    (target,) = fuzz([500, 70_000, 600, 90, 1234], "print()").targets
    assert (target.reducer.best.input, target.inputs) == (b"90\n", 2)
    assert target.reducer.method is Method.SMALLEST_SEEN


def test_with_no_time_left_one_input_is_still_run(fuzz):
    assert fuzz(range(9), ECHO, seconds=0).distinct == 1


def test_the_seed_decides_the_generators_seeds(fuzz):
    first, again, other = (fuzz("a", ECHO, seed=seed).generators[0].seeds for seed in (5, 5, 6))
    assert first == again != other


def test_a_constant_generator_is_noticed(fuzz):
    assert fuzz("aaa", ECHO).variety.is_constant and not fuzz("aab", ECHO).variety.is_constant


def test_an_illegal_input_is_the_generators_fault(fuzz):
    campaign = fuzz("ab", ECHO, files={"inputs.py": "def validate(text): return text != 'b\\n'"})
    assert isinstance(campaign.error, BrokenProblem)
    assert "a list made an illegal input" in str(campaign.error)

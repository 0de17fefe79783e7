"""The statistics, on seeded noise. tests/benchmarks/ranking.py tries them on a real machine."""

from random import Random

import pytest

from judge.grading.ranking import spread, standings


def noisy_rounds(rng, costs, rounds):
    """The machine drifts between rounds, each run is 8% off, and one in twenty is hit hard."""
    paces = [rng.uniform(1, 2) for _ in range(rounds)]
    return [
        [
            cost * pace * rng.lognormvariate(0, 0.08) * (1.5 if rng.random() < 0.05 else 1)
            for pace in paces
        ]
        for cost in costs
    ]


@pytest.mark.parametrize("rounds", [2, 5, 30])
def test_copies_tie_however_few_the_rounds(rounds):
    rng = Random(rounds)
    ranks = [[one.rank for one in standings(noisy_rounds(rng, [1, 1], rounds))] for _ in range(400)]
    assert ranks.count([1, 1]) >= 392


def test_a_fifth_more_is_separated_and_its_interval_holds_the_truth():
    rng = Random(0)
    results = [standings(noisy_rounds(rng, [1.2, 1], 40)) for _ in range(200)]
    assert sum([slow.rank, fast.rank] == [2, 1] for slow, fast in results) >= 196
    assert sum(slow.interval[0] < 1.2 < slow.interval[1] for slow, _ in results) >= 194
    assert {(fast.ratio, fast.interval) for _, fast in results} == {(1, (1, 1))}


def test_ranks_after_a_tie_skip_a_number():
    assert [one.rank for one in standings([[5] * 3, [1] * 3, [1.01] * 3, [9] * 3])] == [3, 1, 1, 4]


def test_spread_is_half_the_interquartile_range():
    assert spread([1, 90, 100, 110, 999]) == pytest.approx(0.1)

"""Specs of function problems, whose inputs are JSON values."""

import json

import pytest

from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.reading import why_illegal
from tests.spec.test_meaning import every, spec_of

STACK = 'calls: / "Stack" / q times: "push" x | "pop" / 1 <= q <= 2 / x = 7'


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("arguments: / a[n] / k / 0 <= n <= 1 / a = 5 / k = n", ["[5],1", "[],0"]),
        ("arguments: / s / s in [a ] / |s| <= 1", ['" "', '""', '"a"']),
        ('arguments: / s / s in ["] / |s| = 1', [r'"\""']),
        ("arguments: / b / b in {false, true}", ["false", "true"]),
        ("arguments: / g[h][w] / h = 2 / 1 <= w <= 2 / g = 0", ["[[0,0],[0,0]]", "[[0],[0]]"]),
        ("arguments: / m lists: u v / m = 1 / 0 <= u < v <= 1", ["[[0,1]]"]),
        ("arguments: / s / s in [a ] / |s| = 3 / s is single-spaced", ['"a a"', '"aaa"']),
        (
            "arguments: / t[n] / t is a binary tree / t is increasing / n = 2 / 1 <= t <= 2",
            ["[1,null,2]", "[2,1]"],
        ),
        (
            STACK + ' / x is a stack, removed by "pop"',
            [
                '["Stack","push","pop"],[[],[7],[]]',
                '["Stack","push","push"],[[],[7],[7]]',
                '["Stack","push"],[[],[7]]',
            ],
        ),
    ],
)
def test_every_input(text, inputs):
    assert every(text) == inputs
    spec = spec_of(text)
    for seed in range(20):
        made = generate(spec, seed, 3, None)
        assert made.decode().strip().replace("\n", ",") in inputs and not why_illegal(spec, made)


@pytest.mark.parametrize(
    "illegal", ["[1,2]", "[1,2]\n1\n1", "[1,2\n1", '["1"]\n1', "[true]\n1", "[[1]]\n1", "[1]\n[1]"]
)
def test_an_input_must_have_the_specs_types(illegal):
    spec = spec_of("arguments: / a[n] / k / n <= 3 / 0 <= a, k <= 9")
    assert not why_illegal(spec, b"[1, 2]\n3")
    assert why_illegal(spec, illegal.encode())


def test_large_trees_are_legal_and_of_many_shapes():
    spec = spec_of("arguments: / t[n] / t is a binary tree / n = 300 / 0 <= t <= 9")
    trees = [generate(spec, seed, 300, None) for seed in range(30)]
    assert not any(why_illegal(spec, tree) for tree in trees)
    gaps = [json.loads(tree).count(None) for tree in trees]
    assert min(gaps) < 150 and max(gaps) > 250


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("arguments: / a b / 0 <= a, b <= 1", "each argument has a line of its own"),
        ("a / arguments: / 0 <= a <= 1", "must be the first line"),
        ("calls: / x / 0 <= x <= 1", "calls: has two lines"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(SpecError, match=cause):
        spec_of(text)

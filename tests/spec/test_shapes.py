"""The shapes that `slowest` makes, and the features that `audit` looks for."""

from random import Random

import pytest

from judge.inputs.families import SpecFamily
from judge.inputs.input_format import InputFormat
from judge.runtime.runner import Runner
from judge.spec.features import Features
from judge.spec.graphs import GraphBuilder, GraphRequest, Trait
from judge.spec.model import parse_spec
from judge.spec.reading import why_illegal
from judge.spec.shapes.base import Span
from judge.spec.shapes.choices import COMMON_SHAPES
from judge.spec.shapes.graphs import GRAPH_SHAPES, GraphFacts
from judge.spec.shapes.numbers import LIST_SHAPES
from tests.support.slow_twins import LIST, RANGES, TREE, TWINS
from tests.support.specs import SPECS

GRAPH = "n m\nm lines: u v\n1 <= n <= 9\n0 <= m <= 9\n1 <= u, v <= n\nu v is a graph"
ROWS = {"a b c\n0 <= a, b, c <= 99", "n\nn lines: a b c\n1 <= n, a, b, c <= 99", *SPECS.values()}
TESTS = "t\nt tests:\n  n\n  s\n1 <= t, n <= 9\nsum(n) <= 9\ns in [ab]\n|s| = n"


def family_of(text):
    return SpecFamily(parse_spec(text), InputFormat())


@pytest.mark.parametrize("text", sorted({twins.spec for twins in TWINS.values()} | ROWS))
def test_shaped_inputs_are_legal(text, tmp_path):
    family, rng, runner = family_of(text), Random(1), Runner(tmp_path)
    shapes = list(family.survey(rng))
    shapes += [family.mutate(shape, rng) for shape in shapes[:20]]
    made = [family.make(shape, min(30, family.largest), runner) for shape in shapes]
    assert sum(map(bool, made)) > len(shapes) / 2
    assert {why_illegal(family.shapes.spec, each.text) for each in made if each} == {""}


@pytest.mark.parametrize(
    "shape", [*LIST_SHAPES.values(), *COMMON_SHAPES.values()], ids=lambda s: s.name
)
def test_a_shape_of_a_list_recognises_what_it_draws(shape):
    span = Span(0, 10**6 if shape in LIST_SHAPES.values() else 25, 60, Random(1))
    assert shape.matches(shape.draw(span), span)
    other = [9, 3, 1, 20, *range(4, 59), span.high]
    assert shape.matches(other, span) == (shape.name in ("random", "with repeats"))


@pytest.mark.parametrize("shape", GRAPH_SHAPES.values(), ids=GRAPH_SHAPES)
def test_a_shape_of_a_graph_recognises_what_it_draws(shape):
    rng = Random(1)
    builder = GraphBuilder(GraphRequest(99, 40, Trait.NONE), 40 + shape.spare_vertices, rng)
    shape.draw(builder, rng.randint)
    assert len(builder.edges) == 40 and shape.matches(GraphFacts(builder.renumbered()))


@pytest.mark.parametrize(
    ("text", "shape", "feature"),
    [
        (LIST, "a sorted", "a sorted"),
        (LIST, "a reversed", "a reversed"),
        (LIST, "a all at the maximum", "a all at the maximum"),
        (LIST, "a distinct", "a distinct"),
        (TREE, "u v: a path", "u v: a path"),
        (TREE, "u v: a star", "u v: a star"),
        (RANGES, "l r: suffixes", "r = n"),
    ],
)
def test_an_input_has_the_shape_that_it_is_said_to(text, shape, feature, tmp_path):
    family = family_of(text)
    shapes = {family.describe(each): each for each in family.survey(Random(1))}
    made = family.make(shapes[shape], 40, Runner(tmp_path))
    assert feature in {each.words for each in Features(family.shapes.spec).of(made.text)}


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        (LIST, "1\n1000000000", {"n = 1", "a = 1,000,000,000"}),
        (LIST, "3\n2 5 5", {"a sorted", "a with repeats"}),
        (LIST, "2\n5 5", set()),
        (LIST, "not an input", set()),
        ("a b\n-5 < a < b <= 9", "-4 -3", {"a = -4", "a = b - 1"}),
        ("a b\n-5 < a < b <= 9", "0 9", {"a = 0", "b = 9"}),
        ("a\n1 <= a <= 9  # guessed", "9", set()),
        (TESTS, "2\n4\naaaa\n5\nababa", {"sum(n) = 9", "s only 'a'", "s a palindrome"}),
        (GRAPH, "7 3\n2 3\n3 4\n4 2", {"u v: a cycle"}),
        (GRAPH, "7 3\n2 3\n3 4\n5 6", {"u v: several components"}),
        (GRAPH, "7 3\n2 3\n3 4\n3 2", {"u v: a loop or a repeated edge"}),
    ],
)
def test_the_features_of_an_input(text, given, expected):
    found = Features(parse_spec(text)).of(given.encode() + b"\n")
    assert {each.words for each in found if "with '" not in each.words} == expected

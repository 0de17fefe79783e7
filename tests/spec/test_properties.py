"""On random specs, the parts of the language agree with each other and with plain Python."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings

from judge.reduce.structure import StructureShrinker
from judge.spec.edits import Dictionary
from judge.spec.enumeration import every_input, sizes_of
from judge.spec.errors import IllegalInput, SpecError
from judge.spec.generation import generate
from judge.spec.model import parse_spec
from judge.spec.mutation import mutate_input
from judge.spec.reading import read_input, why_illegal
from judge.spec.sampling.fuzzing import RandomSampler
from judge.spec.syntax.parser import parse
from judge.spec.syntax.printer import print_lines
from judge.spec.writing import write_input
from tests.support.random_specs import random_specs
from tests.support.specs import SPECS

WORDS = Dictionary((0, 7, 10**9 + 7), ("ab", "WUB", "(", "a b"))


@settings(max_examples=200)
@given(random_specs())
def test_the_parts_agree(example):
    assert parse(print_lines(parse(example.text))) == parse(example.text)
    try:
        spec = parse_spec(example.text)
    except SpecError as error:
        # A rule that only an empty list can meet is taken for a mistake too.
        assert "cannot hold" in error.cause or "past the end" in error.cause
        assert "past the end" in error.cause or example.legal <= example.with_empty_list
        return
    listed = [text for sizes in sizes_of(spec) for text in every_input(spec, *sizes, lambda: None)]
    assert sorted(listed) == sorted(example.legal)

    rng = Random(0)
    for texts, is_legal in ((example.legal, True), (example.illegal, False)):
        for text in rng.sample(sorted(texts), min(20, len(texts))):
            assert (why_illegal(spec, text) == "") == is_legal, text

    made = set()
    for seed in range(8):
        with suppress(SpecError):
            made.add(generate(spec, seed, 1 + seed % 4, None, attempts=10))
    assert made <= example.legal
    assert made or len(example.legal) < len(example.illegal) / 5

    mutants, sampler = set(), RandomSampler(rng, 3, None)
    for parent in rng.choices(sorted(example.legal), k=6 * bool(example.legal)):
        with suppress(IllegalInput):
            mutants.add(write_input(mutate_input(spec, read_input(spec, parent), sampler, WORDS)))
    assert mutants <= example.legal

    for start in sorted(example.legal, key=len)[-1:]:
        tried = set()
        StructureShrinker(
            spec,
            read_input(spec, start),
            lambda text, seen=tried: not seen.add(text) and rng.random() < 0.5,
            lambda: None,
        ).shrink()
        assert tried <= example.legal


@pytest.mark.parametrize("name", SPECS)
def test_mutants_of_every_kind_of_spec_are_legal_and_varied(name):
    spec, rng = parse_spec(SPECS[name]), Random(0)
    texts = [generate(spec, seed, 2 + seed, None) for seed in range(5)]
    for _ in range(80):
        with suppress(IllegalInput):
            parent, sampler = read_input(spec, rng.choice(texts)), RandomSampler(rng, 4, None)
            texts.append(write_input(mutate_input(spec, parent, sampler, WORDS)))
            assert why_illegal(spec, texts[-1]) == "", texts[-1]
    assert len(set(texts) - set(texts[:5])) >= 3


def test_each_kind_of_line_is_printed_so_that_it_parses_the_same():
    for text in SPECS.values():
        assert parse(print_lines(parse(text))) == parse(text)

"""On random specs, the parts of the language agree with each other and with plain Python."""

from contextlib import suppress
from random import Random

from hypothesis import given, settings

from judge.reduce.structure import StructureShrinker
from judge.spec.enumeration import every_input, sizes_of
from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.model import parse_spec
from judge.spec.reading import read_input, why_illegal
from judge.spec.syntax.parser import parse
from judge.spec.syntax.printer import print_lines
from tests.support.random_specs import random_specs
from tests.support.specs import SPECS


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

    for start in sorted(example.legal, key=len)[-1:]:
        tried = set()
        StructureShrinker(
            spec,
            read_input(spec, start),
            lambda text, seen=tried: not seen.add(text) and rng.random() < 0.5,
            lambda: None,
        ).shrink()
        assert tried <= example.legal


def test_each_kind_of_line_is_printed_so_that_it_parses_the_same():
    for text in SPECS.values():
        assert parse(print_lines(parse(text))) == parse(text)

"""Put the pieces together: a format that fits the samples, the stated rules, and guesses."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from judge.inputs.infer import observations
from judge.inputs.infer.constraints import add_constraints
from judge.inputs.infer.draft import Draft
from judge.inputs.infer.layout import Layout
from judge.inputs.infer.markup import read_statement
from judge.inputs.infer.prose import names_in_order, prose_layouts, sentences
from judge.inputs.infer.shapes import sample_layouts
from judge.inputs.infer.table import table_layouts
from judge.spec.errors import IllegalInput, SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec, parse_spec
from judge.spec.reading import why_illegal

MAX_STATEMENT_BYTES = 2**20
_MAX_SAMPLE_BYTES = 60_000  # in all, that rules are tried on; the others only widen the bounds
SKELETON = """\
n m            # the values of one line
a[n]           # n values on a line
m lines: u v   # m lines

1 <= n, m <= 2*10^5
1 <= a <= 10^9
1 <= u, v <= n
"""


_MAX_GUESSES, _MAX_QUOTED = 6, 8

Plausibility = Callable[[Spec], bool]


class NotInferred(Exception):
    """Its message says why."""


def infer_spec(
    statement_text: str, samples: Sequence[bytes], is_plausible: Plausibility = lambda spec: True
) -> Spec:
    """The result accepts every sample. Raises NotInferred.

    Few samples fit many formats, so `is_plausible` may help to choose among those that are guessed.
    """
    chosen, size = list[bytes](), 0
    for sample in sorted(set(samples), key=len):
        size += len(sample)
        chosen += [sample] if size <= _MAX_SAMPLE_BYTES or not chosen else []
    for _ in range(3):
        spec = _infer(statement_text, chosen, is_plausible)
        if not (
            refused := next((s for s in samples if s not in chosen and why_illegal(spec, s)), None)
        ):
            return spec
        chosen.append(refused)
    return _infer(statement_text, samples, is_plausible)


def _infer(text: str, samples: Sequence[bytes], is_plausible: Plausibility) -> Spec:
    statement = read_statement(text)
    stated = chain(table_layouts(statement), prose_layouts(statement)) if text else iter(())
    for draft in _drafts(stated, samples):
        add_constraints(draft, statement)
        if spec := _finished(draft):
            return spec
    if not samples:
        cause = "the statement's input format was not understood, and " * bool(text)
        raise NotInferred(f"{cause}there are no samples")
    guesses: list[Spec] = []
    for draft in _drafts(sample_layouts(samples, names_in_order(statement)), samples):
        if draft.layout.has_stated_names:
            add_constraints(draft, statement)
        else:
            observations.add_domains(draft)
            observations.add_relations(draft)
            if text:
                draft.quote("the statement's input format, and so its constraints")
                for sentence in sentences(statement.constraints or statement.input)[:_MAX_QUOTED]:
                    draft.quote(sentence)
        if spec := _finished(draft):
            if not observations.mixes_numbers_and_words(draft) and is_plausible(spec):
                return spec
            guesses.append(spec)
        if len(guesses) == _MAX_GUESSES:
            break
    if guesses:
        return guesses[0]
    cause = "the statement's input format was not understood, and " * bool(text)
    raise NotInferred(f"{cause}no format of counts, arrays and rows fits all the samples")


def _drafts(layouts: Iterable[Layout], samples: Sequence[bytes]) -> Iterator[Draft]:
    tried: list[list[str]] = []
    for layout in layouts:
        if layout.lines not in tried:
            tried.append(layout.lines)
            with suppress(SpecError, IllegalInput):
                yield Draft(layout, samples)


def _finished(draft: Draft) -> Spec | None:
    """A rule that the generator cannot meet is given up, and quoted."""
    observations.add_single_letters(draft)
    for _ in range(4):
        try:
            draft.instances()  # it raises if a field's type could not be settled
            observations.add_missing_bounds(draft)
            spec = parse_spec(draft.text())
            for seed, size in enumerate((3, 3, 10)):
                generate(spec, seed, size, 4, attempts=40)
        except IllegalInput:
            return None
        except SpecError as error:
            rule = draft.text().split("\n")[error.line - 1].partition("  #")[0]
            rule = next((other for other in draft.rules if other.endswith("graph")), rule)
            if rule not in draft.rules or re.search(r" in [\[{]", rule):
                return None
            if not draft.rules[rule]:
                draft.quote(rule)
            draft.remove(rule)
        else:
            return spec
    return None

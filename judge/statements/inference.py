"""Put the pieces together: a format that fits the samples, the stated rules, and guesses."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from judge.model.functions import Function
from judge.spec.errors import IllegalInput, SpecError
from judge.spec.generation import generate
from judge.spec.model import Spec, parse_spec
from judge.spec.reading import why_illegal
from judge.statements import observations
from judge.statements.draft import Draft
from judge.statements.facts.reader import add_facts
from judge.statements.format.declarations import declared_lines
from judge.statements.format.layout import Layout, layout_of
from judge.statements.format.lines import Line
from judge.statements.format.multitest import guessed_files, multitest_of, stated_files
from judge.statements.format.naming import stated_names
from judge.statements.format.outline import Outline, Unreadable
from judge.statements.format.prose import prose_outlines
from judge.statements.format.queries import query_kinds
from judge.statements.format.samples import sample_layouts
from judge.statements.format.table import table_outlines
from judge.statements.functions.drafts import function_drafts
from judge.statements.sentences import Sentence, sentences_of
from judge.statements.statement import Statement

_MAX_SAMPLE_BYTES = 60_000  # in all, that rules are tried on; the others only widen the bounds
_MAX_GUESSES, _MAX_STATED, _MAX_WORK = 6, 150, 300
SKELETON = """\
n m            # the values of one line
a[n]           # n values on a line
m lines: u v   # m lines

1 <= n, m <= 2*10^5
1 <= a <= 10^9
1 <= u, v <= n
"""
FUNCTION_SKELETON = """\
arguments:     # one on each line
nums[n]        # a list of n values
m lists: u v   # a list of m pairs
k

1 <= n, m, k <= 10^5
1 <= nums <= 10^9
0 <= u, v < n
"""

Plausibility = Callable[[Spec], bool]


class NotInferred(Exception):
    """Its message says why."""


def infer_spec(
    statement: Statement,
    samples: Sequence[bytes],
    is_plausible: Plausibility = lambda spec: True,
    *,
    with_sources: bool = False,
    function: Function | None = None,
) -> Spec:
    """The result accepts every sample. Raises NotInferred.

    Few samples fit many formats, so `is_plausible` may help to choose among those that are guessed.
    """
    function = function or statement.function
    sentences = [] if function else sentences_of(statement)
    chosen, size = list[bytes](), 0
    for sample in sorted(dict.fromkeys(samples), key=len):
        size += len(sample)
        chosen += [sample] if size <= _MAX_SAMPLE_BYTES or not chosen else []
    for attempt in range(4):
        tried = samples if attempt == 3 else chosen
        if function:
            draft = _infer_arguments(statement, tried, function)
        else:
            draft = _infer(sentences, tried, is_plausible)
        if statement.is_cut:
            draft.quote("the end of the statement, which is too long")
        spec = parse_spec(draft.text(with_sources=with_sources))
        refused = next((s for s in samples if s not in chosen and why_illegal(spec, s)), None)
        if refused is None:
            break
        chosen.append(refused)
    return spec


def _infer_arguments(statement: Statement, samples: Sequence[bytes], function: Function) -> Draft:
    if draft := next(filter(_finish, function_drafts(statement, samples, function)), None):
        return draft
    if samples:
        raise NotInferred("no lists of numbers or of strings fit the arguments in all the samples")
    raise NotInferred("there are no samples, and no solver has the types of its parameters")


def _infer(
    sentences: list[Sentence], samples: Sequence[bytes], is_plausible: Plausibility
) -> Draft:
    lines = declared_lines(sentences)
    stated = islice(_stated_layouts(sentences, lines, samples), _MAX_STATED)
    for draft in islice(_drafts(stated, samples), _MAX_GUESSES):
        if draft.layout.is_guessed and observations.mixes_numbers_and_words(draft):
            continue
        add_facts(draft, sentences, lines)
        if _finish(draft):
            return draft
    cause = "the statement's input format was not understood, and " * bool(sentences)
    if not samples:
        raise NotInferred(f"{cause}there are no samples")
    guesses, room = list[Draft](), _MAX_WORK
    names = stated_names(lines, sentences)
    for draft in islice(_drafts(sample_layouts(samples, names), samples), 4 * _MAX_GUESSES):
        if sentences:
            add_facts(draft, sentences, ())
        else:
            observations.add_domains(draft)
        if _finish(draft):
            if not observations.mixes_numbers_and_words(draft) and is_plausible(_spec(draft)):
                return draft
            guesses.append(draft)
        room -= len(draft.layout.names) ** 2  # the work grows so
        if len(guesses) == _MAX_GUESSES or (guesses and room < 0):
            break
    if guesses:
        return guesses[0]
    raise NotInferred(f"{cause}no format of counts, arrays and rows fits all the samples")


def _stated_layouts(
    sentences: list[Sentence], lines: list[Line], samples: Sequence[bytes]
) -> Iterator[Layout]:
    """Last come guesses: with several tests, or with fewer lines than the statement tells."""
    multitest = multitest_of(sentences, samples)
    prose = prose_outlines(lines, list(query_kinds(sentences)))
    outlines = list(dict.fromkeys(chain(table_outlines(sentences), prose)))
    is_order_guessed = any(own.is_order_guessed for line in lines for own in line.values)

    def layouts(files: Iterable[Outline], *, is_guessed: bool) -> Iterator[Layout]:
        for outline in dict.fromkeys(files):
            with suppress(Unreadable):
                layout = layout_of(outline)
                is_prose = any(own.sentence >= 0 for own in layout.declarations)
                layout.is_guessed = is_guessed or (is_order_guessed and is_prose)
                yield layout

    files = (file for outline in outlines for file in stated_files(outline, multitest))
    yield from layouts(files, is_guessed=False)
    files = (file for outline in outlines[:8] for file in guessed_files(outline, samples))
    yield from layouts(files if samples else (), is_guessed=True)
    shorter = (own[:end] for own in outlines[:4] for end in range(len(own) - 1, 0, -1))
    files = (file for outline in shorter for file in stated_files(outline, multitest))
    yield from layouts(files if samples else (), is_guessed=True)


def _drafts(layouts: Iterable[Layout], samples: Sequence[bytes]) -> Iterator[Draft]:
    tried: list[list[str]] = []
    for layout in layouts:
        if layout.lines not in tried:
            tried.append(layout.lines)
            with suppress(SpecError, IllegalInput):
                yield Draft(layout, samples)


def _spec(draft: Draft) -> Spec:
    return parse_spec(draft.text())


def _finish(draft: Draft) -> bool:
    """Whether it can give inputs. A rule that the generator cannot meet is given up, and quoted."""
    try:
        draft.instances()
    except IllegalInput:  # the type of a field could not be settled
        return False
    observations.add_relations(draft)
    observations.add_single_letters(draft)
    for _ in range(4):
        try:
            observations.add_missing_bounds(draft)
            spec = _spec(draft)
            for seed, size in enumerate((3, 3, 10)):
                generate(spec, seed, size, 4, attempts=40)
        except IllegalInput:
            return False
        except SpecError as error:
            rule = draft.text().split("\n")[error.line - 1].partition("  #")[0]
            rule = next((other for other in draft.rules if other.endswith("graph")), rule)
            if rule not in draft.rules or re.search(r" in [\[{]", rule):
                return False
            if (source := draft.rules[rule]) is not None:
                draft.quote(source or rule)
            draft.remove(rule)
        else:
            return True
    return False

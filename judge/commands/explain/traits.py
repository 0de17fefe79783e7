"""What the failing inputs have in common, and the passing ones lack."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from judge.commands.explain.examples import Example, Examples
from judge.commands.explain.result import Trait
from judge.model.errors import JudgeError, NotApplicable
from judge.model.plan import Plan
from judge.spec.model import Spec
from judge.spec.properties import Properties, properties_of
from judge.storage.blobs import read_all, read_at
from judge.workflows.building.inferred_spec import inferred_spec
from judge.workflows.context import Context
from judge.workflows.fuzzing.fuzzer import FuzzSetup

_MAX_FAILING, _MAX_PASSING, _MAX_BYTES, _MAX_SAMPLES = 300, 700, 4096, 60
_MAX_SHARE = 0.5  # of the passing inputs that may have it too
_MAX_CHANCE = 1e-4  # that every failing input has it by luck
_SHORT_ANSWER = 20


class _Candidate(NamedTuple):
    words: str
    passing: frozenset[int]  # the places of those that have it too
    weight: float = 1  # a plainer one is preferred


def spec_for(
    setup: FuzzSetup | None, plan: Plan, examples: Examples, context: Context
) -> Spec | None:
    """It only names the parts of an input, so a guess will do."""
    if setup and setup.input_format.spec:
        return setup.input_format.spec
    some = _small(examples.failing, _MAX_SAMPLES) + _small(examples.passing, _MAX_SAMPLES)
    with suppress(NotApplicable, JudgeError):
        texts = [read_all(each.case.input) for each in some]
        return inferred_spec(plan._replace(reference=None), context, texts) if setup else None
    return None


def common_trait(spec: Spec | None, examples: Examples) -> Trait | None:
    """One property or two, if chance is unlikely to have given them."""
    kinds = (examples.failing, _MAX_FAILING), (examples.passing, _MAX_PASSING)
    failing, passing = ([_properties(spec, each) for each in _small(*kind)] for kind in kinds)
    if not (failing and passing) or any(each.size > _MAX_BYTES for each in examples.failing):
        return None
    candidates, words, left = (
        list(_candidates(failing, passing)),
        [],
        frozenset(range(len(passing))),
    )
    for _ in range(2 if candidates else 0):
        best = min(candidates, key=lambda each: (len(each.passing & left) + 1) * each.weight)
        kept = best.passing & left
        share_of_all = (len(kept) + len(failing)) / (len(left) + len(failing))
        by_luck = min(share_of_all, (len(kept) + 1) / (len(left) + 1)) ** len(failing)
        if len(kept) > _MAX_SHARE * len(left) or by_luck > _MAX_CHANCE or not left:
            break
        words.append(best.words)
        left = kept
    return Trait(" and ".join(words), len(failing), len(left), len(passing)) if words else None


def _small(examples: Sequence[Example], most: int) -> list[Example]:
    return [each for each in examples if each.size <= _MAX_BYTES][:most]


def _properties(spec: Spec | None, example: Example) -> Properties:
    found = properties_of(spec, read_all(example.case.input)) if spec else Properties(set(), {})
    answer = read_at(example.case.answer or b"", 0, 2 * _SHORT_ANSWER).strip()
    if 0 < len(answer) <= _SHORT_ANSWER and b"\n" not in answer:
        found.facts.add(f"the answer is {answer.decode(errors='replace')}")
    return found


def _candidates(failing: list[Properties], passing: list[Properties]) -> Iterator[_Candidate]:
    for fact in sorted(set.intersection(*(each.facts for each in failing))):
        having = frozenset(at for at, each in enumerate(passing) if fact in each.facts)
        yield _Candidate(fact, having, 1.5 if fact.startswith("the answer") else 1.1)
    for name in failing[0].measures:
        if not all(name in each.measures for each in failing):
            continue
        low, high = (extreme(each.measures[name] for each in failing) for extreme in (min, max))
        values = [
            (at, each.measures[name]) for at, each in enumerate(passing) if name in each.measures
        ]
        weight = 1 if name.isidentifier() else 1.3
        if low == high:
            yield _Candidate(
                f"{name} = {low}", frozenset(at for at, v in values if v == low), weight
            )
        yield _Candidate(
            f"{name} <= {high}", frozenset(at for at, v in values if v <= high), 2 * weight
        )
        yield _Candidate(
            f"{name} >= {low}", frozenset(at for at, v in values if v >= low), 2 * weight
        )

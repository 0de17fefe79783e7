"""Choose the strategies that a problem allows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from judge.build.sources import text_of
from judge.inputs.dictionary import dictionary_of
from judge.inputs.generators import Generator
from judge.inputs.input_format import InputFormat
from judge.inputs.mutators import mutator_for
from judge.model.checking import Comparison
from judge.model.errors import JudgeError
from judge.model.plan import Plan
from judge.model.problem import Case, is_sample, stored_cases
from judge.spec.edits import Dictionary
from judge.storage.blobs import read_all, size_of
from judge.workflows.building.generators import schedule_for
from judge.workflows.building.reference import cleaned
from judge.workflows.fuzzing.reductions import Reductions
from judge.workflows.fuzzing.strategies.corpus import MAX_INPUT_BYTES, Corpus
from judge.workflows.fuzzing.strategies.guidance import Guidance
from judge.workflows.fuzzing.strategies.scheduler import Strategies
from judge.workflows.fuzzing.strategies.self_checks import SelfChecks
from judge.workflows.fuzzing.strategies.variants import Variants
from judge.workflows.fuzzing.target import FuzzTarget
from judge.workflows.planning.statement import statement_of

_MAX_SAMPLES, _MAX_SAMPLE_BYTES, _MAX_SOURCES = 30, 64 * 1024, 8


def build_strategies(
    plan: Plan,
    targets: Sequence[FuzzTarget],
    generators: Sequence[Generator],
    reductions: Reductions,
    variants: Variants,
    seed: int,
) -> Strategies:
    oracle, input_format, samples = reductions.oracle, reductions.input_format, _samples(plan)
    guidance = self_checks = None
    if oracle.runs_on_stdin_alone:
        guidance = _guidance(plan, generators, input_format, samples, seed)
        is_bounded = oracle.checks_answers and not generators[-1].spec  # as the other inputs are
        schedule = partial(schedule_for, generators[-1], plan, is_bounded, input_format, seed)
        self_checks = SelfChecks(generators[-1], schedule, input_format, samples, variants, seed)
    needs_samples = not oracle.reference and isinstance(oracle.check, Comparison)
    unsampled = [t for t in targets if needs_samples and not t.solver.solver.expectation.may_fail]
    jobs, deadline = reductions.jobs, reductions.deadline
    return Strategies(guidance, self_checks, variants, unsampled, jobs, deadline)


def _guidance(
    plan: Plan,
    generators: Sequence[Generator],
    input_format: InputFormat,
    samples: Sequence[Case],
    seed: int,
) -> Guidance | None:
    texts = [read_all(case.input) for case in samples if size_of(case.input) <= MAX_INPUT_BYTES]
    dictionary = build_dictionary(plan, generators, texts)
    mutator = mutator_for(
        generators, input_format, dictionary, takes_size=plan.generator_takes_size
    )
    words = {
        word.lower().encode(errors="replace") for word in dictionary.words if not word.isdigit()
    }
    return Guidance(mutator, texts, Corpus(words), seed) if mutator else None


def build_dictionary(
    plan: Plan, generators: Sequence[Generator], inputs: Sequence[bytes]
) -> Dictionary:
    paths = [*filter(None, [plan.reference]), *(solver.path for solver in plan.solvers)]
    sources = [text for path in paths[:_MAX_SOURCES] for text in _texts(path, plan)]
    try:
        statement = statement_of(plan) if generators[-1].spec else None
    except JudgeError:  # a README need not be a statement
        statement = None
    return dictionary_of(sources, statement, inputs)


def _texts(path: Path, plan: Plan) -> list[str]:
    if bundle := plan.bundles.get(path):
        files = (file for name, file in bundle.files if name in bundle.sources)
        return [read_all(file).decode(errors="replace") for file in files]
    return [text_of(path)]


def _samples(plan: Plan) -> list[Case]:
    """The samples, and then the smallest other cases."""
    small = (case for case in stored_cases(plan.groups) if size_of(case.input) <= _MAX_SAMPLE_BYTES)
    cases = sorted(small, key=lambda case: (not is_sample(case.name), size_of(case.input)))
    return list(map(cleaned, cases[:_MAX_SAMPLES]))

"""Infer a problem's spec of the input, where the user has written none."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from judge.build.compiling import CompileError
from judge.build.functions.adapter import with_entry
from judge.build.toolchain import MissingToolchain
from judge.model.errors import NotApplicable
from judge.model.functions import Function
from judge.model.limits import MB
from judge.model.options import options_of
from judge.model.plan import Plan
from judge.model.problem import is_sample, stored_cases
from judge.runtime.runner import Runner
from judge.spec.errors import SpecError
from judge.spec.generation import generate
from judge.spec.loading import read_spec
from judge.spec.model import Spec
from judge.storage.blobs import size_of
from judge.storage.text import read_clean
from judge.workflows.building.helpers import build_helper, sources_of
from judge.workflows.context import Context
from judge.workflows.planning.compilers import language_of
from judge.workflows.planning.statement import statement_of

_MAX_SAMPLES, _MAX_SAMPLE_BYTES = 200, 4 * MB
_PROBES, _PROBE_SECONDS = 10, 0.3


def spec_of(plan: Plan, context: Context) -> Spec:
    """The user's, if there is one. Raises NotApplicable."""
    return (
        read_spec(plan.spec, plan.narrowing_subtasks) if plan.spec else inferred_spec(plan, context)
    )


def inferred_spec(plan: Plan, context: Context, more_samples: Sequence[bytes] = ()) -> Spec:
    """From the statement and the cases. Raises NotApplicable, with a skeleton to fill in."""
    from judge.statements import inference  # it is slow to import
    from judge.statements.statement import NO_STATEMENT

    statement = statement_of(plan) or NO_STATEMENT
    samples = [*more_samples, *_samples(plan)] or [own.input for own in statement.samples]
    try:
        is_plausible = partial(_suits_reference, plan, context)
        with_sources = context.options.sources
        function = _with_signature(plan, context) if plan.function.is_expected else None
        return inference.infer_spec(
            statement, samples, is_plausible, with_sources=with_sources, function=function
        )
    except inference.NotInferred as error:
        takes_generator = "gen" in options_of(context.options.command)
        own = (
            "Give --gen PROGRAM, write generate(rng)" if takes_generator else "Write every_input()"
        )
        remedy = f"{own} in inputs.py, or fill in this skeleton and give it as --spec FILE:"
        cause = f"no generator, and the input cannot be inferred: {error}."
        skeleton = inference.FUNCTION_SKELETON if plan.function.is_expected else inference.SKELETON
        raise NotApplicable(f"{cause}\n{remedy}\n{skeleton}") from None


def _with_signature(plan: Plan, context: Context) -> Function:
    """That of the reference or of a solver, whichever has more types."""
    functions = []
    for path in filter(None, [plan.reference, *(solver.path for solver in plan.solvers[:5])]):
        with suppress(CompileError, MissingToolchain):
            if language := language_of(path, plan, context.builder.languages):
                functions.append(
                    with_entry(sources_of("solver", path, plan), language).options.function
                )

    def count_types(function: Function) -> int:
        signatures = function.entry.functions if function.entry else ()
        return sum(1 + 2 * bool(each.type.base) for own in signatures for each in own.parameters)

    return max(filter(None, functions), key=count_types, default=plan.function)


def _suits_reference(plan: Plan, context: Context, spec: Spec) -> bool:
    """A reference that is given the wrong format tends to crash."""
    if plan.reference is None or plan.checking.drives_the_solver:
        return True
    program = build_helper("reference", plan.reference, plan, context).program
    limits = plan.helper_limits._replace(seconds=_PROBE_SECONDS)

    def crashes(seed: int, runner: Runner) -> bool:
        with suppress(SpecError):
            run = runner.run(program, limits, generate(spec, seed, 2 + seed % 5, 3, attempts=30))
            return run.exit_code != 0 and not run.stopped
        return True

    return 2 * sum(context.local.map(crashes, range(_PROBES))) < _PROBES


def _samples(plan: Plan) -> list[bytes]:
    """Samples, and then the smallest other cases. An earlier finding may itself be a guess."""
    stored = stored_cases(plan.groups)
    cases = [case for case in stored if not case.name.startswith(("fuzz-", "audit-", "audit/"))]
    cases.sort(key=lambda case: (not is_sample(case.name), size_of(case.input)))
    texts, size = [], 0
    for case in cases[:_MAX_SAMPLES]:
        if (size := size + size_of(case.input)) <= _MAX_SAMPLE_BYTES:
            texts.append(read_clean(case.input))
    return texts

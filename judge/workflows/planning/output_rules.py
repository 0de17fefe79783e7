"""Take the statement's rules for the output, where nothing else has settled them."""

from contextlib import suppress
from itertools import islice

from judge.model.checking import Checking, Mode, Setting
from judge.model.errors import JudgeError
from judge.model.plan import Plan
from judge.model.problem import is_sample, stored_cases
from judge.storage.blobs import digest, size_of
from judge.storage.cache import Key
from judge.storage.text import read_clean
from judge.workflows.context import Context
from judge.workflows.planning.statement import statement_of

_MAX_SAMPLES, _MAX_SAMPLE_BYTES = 10, 20_000


def with_output_rules(plan: Plan, context: Context) -> Plan:
    """A package is judged by its own settings, as its own judge would do."""
    own = plan.checking
    is_plain = Setting.COMPARE in own.given and own.comparison.mode in (Mode.TOKENS, Mode.EXACT)
    is_settled = plan.problem.package or own.programs or is_plain
    if is_settled or not plan.statement or not context.options.needs_solvers:
        return plan
    try:
        stated = stated_rules(plan, context)
    except JudgeError:  # a README need not be a statement
        return plan
    return plan._replace(checking=_merged(own, stated))


def stated_rules(plan: Plan, context: Context) -> Checking:
    """They are cached, since the statement's reader is slow to import. Raises JudgeError."""
    assert plan.statement
    samples = _samples(plan)
    key = Key("rules for the output", (digest(plan.statement), samples))
    if (stated := context.cache.get(key)) is None:
        from judge.statements.output.reader import read_output_rules

        statement = statement_of(plan)
        assert statement
        context.cache.put(key, stated := read_output_rules(statement, samples))
    assert isinstance(stated, Checking)
    return stated


def _samples(plan: Plan) -> list[tuple[bytes, bytes]]:
    """The problem's own, whichever of its cases are to run."""
    cases = [case for case in stored_cases(plan.problem.groups) if case.answer]
    cases.sort(key=lambda case: not is_sample(case.name))
    small = (
        own for own in cases if size_of(own.input) + size_of(own.answer or b"") < _MAX_SAMPLE_BYTES
    )
    samples = []
    for case in islice(small, _MAX_SAMPLES):
        with suppress(JudgeError):  # judging it will say what is wrong
            samples.append((read_clean(case.input), read_clean(case.answer or b"")))
    return samples


def _merged(own: Checking, stated: Checking) -> Checking:
    fields = {
        Setting.COMPARE: ("mode", "fixed_part", "sorts_each_line"),
        Setting.TOLERANCE: ("tolerance", "error_kind"),
        Setting.IGNORE_CASE: ("ignores_case",),
    }
    taken = tuple(rule for rule in stated.stated if rule[0] not in own.given)
    names = (name for setting, _ in taken for name in fields[setting])
    comparison = own.comparison._replace(
        **{name: getattr(stated.comparison, name) for name in names}
    )
    return own._replace(comparison=comparison, stated=taken)

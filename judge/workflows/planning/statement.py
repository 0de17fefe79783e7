"""Read a problem's statement, and take the samples and the limits that nothing else gives."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from judge.model.errors import JudgeError
from judge.model.limits import Overrides
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Blob, Case, grouped, stored_cases
from judge.storage.blobs import size_of
from judge.storage.pages import page_name, read_page
from judge.storage.text import read_clean

if TYPE_CHECKING:  # most commands need no statement, and its reader is slow to import
    from judge.statements.statement import Statement


def given_statement(options: Options) -> Blob | None:
    """That of --statement."""
    if options.pasted_statement is not None or options.statement is None:
        return options.pasted_statement
    if not Path(options.statement).is_file():
        raise JudgeError(f"{options.statement}: no such file")
    return Path(options.statement).absolute()


def load_statement(source: Blob, expand: Callable[[str], str] | None = None) -> "Statement":
    page = read_page(source)
    try:
        return _read(expand(page) if expand else page)
    except RecursionError:
        raise JudgeError(f"{page_name(source)}: its markup is nested too deeply") from None


def statement_of(plan: Plan) -> "Statement | None":
    is_its_own = plan.statement == plan.problem.statement
    expand = plan.problem.expand_statement if is_its_own else None
    return None if plan.statement is None else load_statement(plan.statement, expand)


@lru_cache(maxsize=4)
def _read(page: str) -> "Statement":
    from judge.statements.statement import read_statement

    return read_statement(page)


def with_statement(plan: Plan, options: Options) -> Plan:
    """A package has its own samples and limits."""
    own = plan.problem.own_limits
    if plan.problem.package or not plan.statement:
        return plan
    if options.statement:
        return _completed(plan, options)
    if not (own.seconds and own.memory_mb and plan.groups):
        with suppress(JudgeError):  # a README need not be a statement
            return _completed(plan, options)
    return plan


def _completed(plan: Plan, options: Options) -> Plan:
    statement = statement_of(plan)
    assert statement
    stated = Overrides(statement.seconds, statement.memory_mb)
    plan = plan._replace(limits=plan.problem.own_limits.apply(stated.apply(plan.limits)))
    if options.gives_cases or plan.checking.interactor or (plan.groups and not options.statement):
        return plan
    largest = 2 * max((len(sample.input) for sample in statement.samples), default=0)
    small = (case for case in stored_cases(plan.groups) if size_of(case.input) <= largest)
    known = [read_clean(case.input).split() for case in small]
    group = "statement" if plan.groups else "sample"
    cases = [
        Case(f"{group}/{number}", *sample, settings=plan.problem.settings)
        for number, sample in enumerate(statement.samples, start=1)
        if sample.input.split() not in known
    ]
    names = tuple(case.name for case in cases)
    return plan._replace(groups=grouped(cases) + plan.groups, statement_cases=names)

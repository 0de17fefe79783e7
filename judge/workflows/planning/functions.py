"""Find out whether a problem's cases are calls of a function, and what is known of that."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from judge.build.functions.adapter import is_function_solver
from judge.build.languages import Languages
from judge.build.sources import Sources, text_of
from judge.model.checking import Values
from judge.model.errors import JudgeError
from judge.model.functions import Function
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import stored_cases
from judge.workflows.planning.compilers import language_of
from judge.workflows.planning.statement import statement_of

_SPEC_HEADER = re.compile(r"(?m)^(arguments|(?P<design>calls)) *:")
_CALLS = re.compile(r'\s*\[\s*"(\w+)"[^\n]*\n\s*\[\s*\[')
_MAX_CASES = 5


def with_function(plan: Plan, options: Options, languages: Languages) -> Plan:
    if plan.problem.package or plan.checking.interactor:
        if options.function:
            raise JudgeError("--function is not for a package or an interactive problem")
        return plan
    function = plan.function._replace(name=options.function or plan.function.name)
    if function.name and not function.name.isidentifier():
        raise JudgeError(f"--function: {function.name!r:.80} is not the name of a function")
    header = _SPEC_HEADER.search(text_of(plan.spec)) if plan.spec else None
    is_known = function.is_expected or function.name or header
    is_stated = options.statement and (statement := statement_of(plan)) and statement.function
    if not (is_known or is_stated or _has_function_solvers(plan, languages)):
        return plan
    function = _completed(function._replace(is_expected=True), plan)
    if header and header["design"]:
        function = function._replace(is_design=True)
    own = plan.checking.comparison
    values = Values.OF_CALLS if function.is_design else own.values or Values.ONE
    checking = plan.checking._replace(comparison=own._replace(values=values))
    return plan._replace(function=function, checking=checking)


def _has_function_solvers(plan: Plan, languages: Languages) -> bool:
    """One such hand-in must not change how a class's programs are judged."""
    paths = [solver.path for solver in plan.solvers if not solver.defect]
    paths += filter(None, [plan.reference])
    rows = ((path, language_of(path, plan, languages)) for path in paths)
    count = sum(
        is_function_solver(Sources(path, plan.bundles.get(path)), row) for path, row in rows if row
    )
    if not count or 2 * count >= len(paths):
        return bool(count)
    inputs = list(_inputs(plan))
    return all(map(_argument_count, inputs)) and any(re.search(r'["\[]', own) for own in inputs)


def _completed(function: Function, plan: Plan) -> Function:
    with suppress(JudgeError):  # a README need not be a statement
        if (statement := statement_of(plan)) and (stated := statement.function):
            name, is_from_record = function.name or stated.name, function.is_from_record
            return stated._replace(name=name, is_from_record=is_from_record)
    first = next(_inputs(plan), "")
    count, calls = _argument_count(first), _CALLS.match(first)
    # A function may take a list of words and a list of lists too.
    if calls and count == 2 and calls[1][0].isupper() and _is_a_class(calls[1], plan):
        return function._replace(name=calls[1], is_design=True)
    return function._replace(argument_count=count)


def _is_a_class(name: str, plan: Plan) -> bool:
    bundles = ((solver.path, plan.bundles.get(solver.path)) for solver in plan.solvers)
    sources = (dict(own.files)[own.sources[0]] if own else path for path, own in bundles)
    return any(re.search(rf"\b(class|struct)\s+{name}\b", text_of(each)) for each in sources)


def _inputs(plan: Plan) -> Iterator[str]:
    return (text_of(case.input) for case in islice(stored_cases(plan.groups), _MAX_CASES))


def _argument_count(text: str) -> int | None:
    with suppress(ValueError, RecursionError):
        return len([json.loads(line) for line in text.split("\n") if line.strip()]) or None
    return None

"""Build what judges a problem's outputs: its checkers and its interactor, or a comparison."""

import ast
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from judge.build.builder import Kind
from judge.checking.checker import Check, Checker
from judge.checking.function import HOST, TEXTS, CheckFunction, is_function
from judge.model.errors import BrokenProblem, NotApplicable
from judge.model.plan import Plan
from judge.runtime.program import Program
from judge.storage.blobs import read_all
from judge.storage.files import display_path
from judge.storage.text import read_clean
from judge.workflows.building.helpers import build_helper
from judge.workflows.context import Context

_log = logging.getLogger(__name__)

_DEFINITIONS = ast.FunctionDef, ast.Import, ast.ImportFrom
_SIGNATURE = "def check(input, output, answer)"


def build_check(plan: Plan, context: Context) -> Check:
    checking, chain = plan.checking, None
    rules = (rule for solver in plan.problem.submissions for rule in solver.expectation.rules)
    sought = tuple(sorted({rule.message for rule in rules} - {""}))
    roles = [("interactor", checking.interactor)]
    roles += [("checker", path) for path in checking.checkers]
    for role, source in reversed(roles):
        if source:
            program, function = _build(role, source, plan, context)
            chain = Checker(
                name=display_path(source),
                program=program,
                protocol=checking.protocol,
                limits=plan.helper_limits,
                interacts=role == "interactor",
                then=chain,
                function=function,
                sought=sought,
                sees_submission=checking.sees_submission,
                max_passes=checking.max_passes,
            )
    if chain is None:
        _log.debug("outputs are compared by %s, tolerance %s", *checking.comparison[:2])
        if (tolerance := checking.comparison.tolerance or 0) >= 1:
            hint = f"; did you mean {1 / tolerance:g}?" if tolerance > 1 else ""
            context.diagnostics.warn(
                f"a tolerance of {tolerance:g} accepts almost any number{hint}"
            )
    elif checking.comparison.ignores_case:
        context.diagnostics.warn(f"{chain.name} decides alone, so letter case is not ignored")
    return chain or checking.comparison


def _build(
    role: str, source: Path, plan: Plan, context: Context
) -> tuple[Program, CheckFunction | None]:
    bundle, name = plan.bundles.get(source), display_path(source)
    is_python = bundle.language == "python" if bundle else source.suffix == ".py"
    is_own = role == "checker" and is_python and not (bundle and plan.problem.package)
    main = dict(bundle.files).get(bundle.sources[0], b"") if bundle and bundle.sources else source
    text = read_clean(main).decode(errors="replace") if is_own else ""
    if not is_function(text):
        program = build_helper(role, source, plan, context).program
        if is_own and _only_defines(text):
            raise BrokenProblem(f"the checker {name} would accept anything: it has no {_SIGNATURE}")
        return program, None
    points = plan.problem.settings.points
    if plan.checking.interactor or (points and points.is_required):
        cause = "which can neither give points nor follow an interactor"
        raise BrokenProblem(f"the checker {name} is a function, {cause}")
    module = build_helper(role, source, plan, context, Kind.OWN_SCRIPT).program
    host = build_helper("script", HOST, plan, context, Kind.OWN_SCRIPT).program
    # It runs the module, which has a fingerprint of its own, so what it reads is the module's.
    preload = "_judge_check", *module.preload
    host = host._replace(preload=preload, reads=module.reads, is_self_contained=True)
    return host, _function(module, name, plan, context)


def _only_defines(text: str) -> bool:
    with suppress(SyntaxError, ValueError):
        body = ast.parse(text).body
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        is_idle = all(isinstance(node, _DEFINITIONS) for node in body)
        return is_idle and bool(functions) and not any(node.decorator_list for node in functions)
    return False


def _function(module: Program, name: str, plan: Plan, context: Context) -> CheckFunction:
    body = ast.parse(read_all(Path(module.command[1]))).body
    found = [own.args for own in body if isinstance(own, ast.FunctionDef) and own.name == "check"]
    parameters = tuple(own.arg for last in found[-1:] for own in (*last.posonlyargs, *last.args))
    if "output" not in parameters and len(parameters) == len(TEXTS):
        return CheckFunction(module, TEXTS)  # under other names
    if "output" not in parameters:
        raise BrokenProblem(f"the checker {name} needs a parameter called output: {_SIGNATURE}")
    if not (names := [own for own in parameters if own not in TEXTS]):
        return CheckFunction(module, parameters)
    from judge.spec.values import names_in, values_of  # most checkers need no spec
    from judge.workflows.building.inferred_spec import spec_of

    try:
        spec = spec_of(plan, context)
    except NotApplicable:
        spec = None
    unknown = [own for own in names if not spec or own not in names_in(spec)]
    if unknown == names and len(parameters) == len(TEXTS) and parameters[1] == "output":
        return CheckFunction(module, TEXTS)
    if not spec or unknown:
        known = ", ".join([*TEXTS, *(names_in(spec) if spec else ())])
        raise BrokenProblem(f"the checker {name} takes {unknown[0]}, but there is only: {known}")
    return CheckFunction(module, parameters, partial(values_of, spec, names), spec.text)

"""Gather the parts of a package, and write its settings.

It is of the legacy version, which every DOMjudge reads. With subtasks it is of 2023-07-draft, in
which a partial solver keeps its own verdict beside its score.
"""

import math
import uuid
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judge.commands.export.data_folder import data_folder, exported_cases
from judge.commands.export.files import Files, as_yaml
from judge.commands.export.statement import read_statement
from judge.commands.export.submissions import submissions_folder
from judge.commands.export.validators import default_flags, input_validator, output_validator
from judge.model.limits import Allowance, Limits
from judge.model.plan import Plan
from judge.model.problem import is_sample
from judge.model.results import NEAR_LIMIT, SolverResult
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged

_USUAL_MULTIPLIER = 5


class Package(NamedTuple):
    files: Files
    case_count: int
    submissions: Mapping[str, SolverResult]  # by their names there


def package_of(judged: Judged, results: Sequence[SolverResult], context: Context) -> Package:
    plan, cases = judged.plan, exported_cases(judged, context)
    is_legacy, limits = plan.scoring is None, _widest_limits(plan, context)
    samples = [] if plan.checking.interactor else [each for each in cases if is_sample(each.name)]
    statement = read_statement(plan, samples)
    flags = default_flags(plan, cases)
    submitted, submissions = submissions_folder(plan, results, context)
    settings = (
        _legacy_settings(plan, limits, flags, results)
        if is_legacy
        else _draft_settings(plan, limits, context)
    )
    identity = {
        "name": statement.title,
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, plan.problem.name)),
    }
    folders = {
        "problem_statement" if is_legacy else "statement": statement.latex_files,
        "data": data_folder(plan, cases, flags),
        "input_validators/validate": input_validator(plan, cases, context),
        "submissions": submitted,
    }
    if flags is None:
        home = "output_validators/validate" if is_legacy else "output_validator"
        folders[home] = output_validator(judged, context)
    files: Files = {
        "problem.yaml": as_yaml(identity | settings),
        "domjudge-problem.ini": f"timelimit = {limits.seconds:g}\n".encode(),
        "problem.html": statement.html,  # DOMjudge shows no LaTeX
    }
    files |= {f"{home}/{name}": file for home in folders for name, file in folders[home].items()}
    return Package(files, len(cases), submissions)


def _widest_limits(plan: Plan, context: Context) -> Limits:
    """A package has the same for every language."""
    each = [plan.limits_for(name, Allowance()) for name in ("", *plan.problem.allowances)]
    limits = each[0]._replace(
        seconds=max(one.seconds for one in each), memory_mb=max(one.memory_mb for one in each)
    )
    if limits != each[0]:
        amounts = f"{limits.seconds:g} s and {limits.memory_mb:g} MB"
        context.diagnostics.warn(
            f"a package has the same limits for every language, so all get the widest: {amounts}"
        )
    return limits


def _sizes(limits: Limits) -> dict[str, object]:
    return {"memory": math.ceil(limits.memory_mb), "output": math.ceil(limits.output_mb)}


def _legacy_settings(
    plan: Plan, limits: Limits, flags: Sequence[str] | None, results: Sequence[SolverResult]
) -> dict[str, object]:
    """This version states no time limit, so the multiplier keeps Kattis's own from passing ours."""
    slowest_ms = max(each.slowest_cpu_ms for each in results if each.passes_every_case)
    room = math.floor(NEAR_LIMIT * 1000 * limits.seconds / max(slowest_ms, 1))
    validation = "custom interactive" if plan.checking.interactor else "custom"
    return {
        "validation": validation if flags is None else "default",
        **({"validator_flags": " ".join(flags)} if flags else {}),
        "limits": _sizes(limits) | {"time_multiplier": max(1, min(_USUAL_MULTIPLIER, room))},
    }


def _draft_settings(plan: Plan, limits: Limits, context: Context) -> dict[str, object]:
    if plan.checking.interactor:
        context.diagnostics.warn(
            "DOMjudge may refuse a problem that is both scored and interactive"
        )
    margins = {"ac_to_time_limit": 1, "time_limit_to_tle": 1}  # the problem asks for none
    return {
        "problem_format_version": "2023-07-draft",
        "type": ["scoring", "interactive"] if plan.checking.interactor else "scoring",
        "limits": _sizes(limits) | {"time_limit": limits.seconds, "time_multipliers": margins},
    }

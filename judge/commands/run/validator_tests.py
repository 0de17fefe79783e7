"""Try a package's validators on the inputs and outputs that it says are valid or invalid."""

from collections.abc import Iterator

from judge.checking.checker import Checker
from judge.checking.compare import compare
from judge.inputs.validators import ProgramValidator
from judge.model.errors import BrokenProblem
from judge.model.problem import ValidatorTest
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.files import display_path
from judge.workflows.building.helpers import build_package_validator
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged

_MAX_LISTED = 10


def check_validators(judged: Judged, context: Context) -> str:
    """Returns what they got wrong."""
    plan, check = judged.plan, judged.check
    tests, validator = plan.problem.validator_tests, build_package_validator(plan, context)
    run_count = len(validator.members) if isinstance(validator, ProgramValidator) else 0
    has_all = run_count == len(plan.problem.input_validators) + plan.problem.unread_validators

    def faults(test: ValidatorTest, runner: Runner) -> Iterator[str]:
        case, file = test.case, test.output or test.case.origin
        name = display_path(file) if file else case.name
        error = next(validator.errors([case], runner)) if validator else None
        if test.output is None:
            if not error and has_all:
                yield f"{name} is invalid, but no input validator refuses it"
            elif not error:
                context.diagnostics.warn(f"{name} is refused by none of the validators that ran")
        elif error:
            yield f"the input of {name} is {error}"
        elif (rejection := rejection_of(test, runner)) is None and not test.is_valid:
            yield f"{name} is invalid, but the output validator accepts it"
        elif rejection is not None and test.is_valid:
            yield f"{name} is valid, but the output validator rejects it: {rejection}"

    def rejection_of(test: ValidatorTest, runner: Runner) -> str | None:
        case, output = test.case, test.output or b""
        if isinstance(check, Checker):
            result = check.check(case, output, Program(()), runner)
            return None if result.accepts else result.message
        rejection = compare(case.answer or b"", output, check, case.settings.check_flags)
        return rejection and rejection.reason

    def attempt(test: ValidatorTest, runner: Runner) -> list[str]:
        try:
            return list(faults(test, runner))
        except BrokenProblem as error:
            return [str(error)]

    found = [fault for own in context.local.map(attempt, tests) for fault in own]
    if not found:
        context.diagnostics.notes.append(f"The validators pass their {len(tests):,} tests.")
    more = [f"and {len(found) - _MAX_LISTED:,} more"] * (len(found) > _MAX_LISTED)
    return "\n".join(found[:_MAX_LISTED] + more)

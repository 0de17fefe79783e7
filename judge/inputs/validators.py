"""Decide whether inputs are legal: by a spec, a function in inputs.py or programs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from judge.inputs.host import Host
from judge.model.errors import BrokenProblem
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.runtime.program import Program
from judge.runtime.runner import Runner
from judge.storage.blobs import digest, read_all, read_at
from judge.storage.files import display_path
from judge.storage.reads import Reads

if TYPE_CHECKING:
    from judge.spec.model import Spec

KATTIS_VALID, TESTLIB_VALID = 42, 0


@dataclass(frozen=True)
class ValidationError:
    validator: str
    reason: str

    def __str__(self) -> str:
        return f"refused by {self.validator}: {self.reason}"


class Validator(ABC):
    batch_size = 1  # how many cases are worth validating in one call
    programs: list[Program]  # those that its decisions depend on

    @abstractmethod
    def errors(self, cases: Sequence[Case], runner: Runner) -> Iterator[ValidationError | None]:
        """For each case, why its input is illegal. Raises BrokenProblem if it cannot tell."""

    def require_valid(self, cases: Sequence[Case], runner: Runner) -> None:
        for case, error in zip(cases, self.errors(cases, runner), strict=True):
            if error:
                raise BrokenProblem(f"{_label(case)}: {error}")


class FunctionValidator(Validator):
    """`validate(text)` in inputs.py. Without that function, every input is legal."""

    batch_size = 500

    def __init__(self, host: Host) -> None:
        self.host, self.programs = host, host.programs

    def errors(self, cases: Sequence[Case], runner: Runner) -> Iterator[ValidationError | None]:
        contents = (case.input for case in cases)
        calls = [(content if isinstance(content, bytes) else str(content),) for content in contents]
        for reason in self.host.call_each("validate", calls, runner, lambda at: _label(cases[at])):
            yield ValidationError(self.host.name, reason) if reason else None


@dataclass
class ProgramValidator(Validator):
    """Programs that each read the input, and exit with 0 (testlib) or 42 (Kattis) if it is legal.

    In a package only its format's code accepts, and a crash is a rejection.
    """

    members: dict[int, tuple[str, Program]]  # by their position in a case's `validator_flags`
    limits: Limits
    valid_code: int | None = None  # a package's

    def __post_init__(self) -> None:
        self.programs = [program for _, program in self.members.values()]
        self.batch_size = 16

    def errors(self, cases: Sequence[Case], runner: Runner) -> Iterator[ValidationError | None]:
        for start in range(0, len(cases), self.batch_size):
            part = cases[start : start + self.batch_size]
            with runner.expecting(case.input for case in part):
                errors = [self._first_error(case, runner) for case in part]
            yield from errors

    def _first_error(self, case: Case, runner: Runner) -> ValidationError | None:
        errors = (self._error(position, case, runner) for position in self.members)
        return next(filter(None, errors), None)

    def _error(self, position: int, case: Case, runner: Runner) -> ValidationError | None:
        (name, program), settings = self.members[position], case.settings
        is_package = self.valid_code is not None
        flags = sum(settings.validator_flags[position : position + 1], ()) + settings.arguments
        run = runner.run(program, self.limits, case.input, flags * is_package, settings.files)
        valid_codes = (self.valid_code,) if is_package else (TESTLIB_VALID, KATTIS_VALID)
        if not run.stopped and run.exit_code in valid_codes:
            return None
        message = run.failure_message(self.limits)
        if not is_package and (run.stopped or run.exit_code < 0):
            raise BrokenProblem(f"the validator {name} failed: {message}")
        printed = b"" if run.stderr else read_at(run.stdout, 0, 1000)
        return ValidationError(name, f"{message}\n{printed.decode(errors='replace')}".rstrip())


@dataclass
class SpecValidator(Validator):
    """A spec, and then another validator for what that cannot say."""

    spec: "Spec"
    name: str
    then: Validator | None = None

    def __post_init__(self) -> None:
        own = Program((), fingerprint=digest(self.spec.normal_form.encode()), reads=Reads())
        self.programs = [own, *(self.then.programs if self.then else ())]
        self.batch_size = self.then.batch_size if self.then else 100

    def errors(self, cases: Sequence[Case], runner: Runner) -> Iterator[ValidationError | None]:
        from judge.spec.reading import why_illegal  # most problems have no spec

        reasons = [why_illegal(self.spec, read_all(case.input)) for case in cases]
        rest = [case for case, reason in zip(cases, reasons, strict=True) if not reason]
        later = self.then.errors(rest, runner) if self.then and rest else iter(())
        for reason in reasons:
            yield ValidationError(self.name, reason) if reason else next(later, None)


def _label(case: Case) -> str:
    return display_path(case.origin) if case.origin else case.name

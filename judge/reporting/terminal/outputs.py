"""Show what solvers printed on inputs that have no answer."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from judge.model.results import CaseResult, SolverResult
from judge.reporting.formatting import duration, escape_control, megabytes, pluralize
from judge.reporting.terminal.failure import print_excerpt, print_stderr
from judge.reporting.terminal.style import print_wrapped

_MAX_SHOWN = 5


def print_unchecked_outputs(console: Console, solvers: Sequence[SolverResult]) -> None:
    """Of the solvers that agree on an output, only the first is shown."""
    runs: list[tuple[SolverResult, CaseResult]] = []
    agreed: set[str] = set()
    for solver in (solver for solver in solvers if not solver.solver.expectation.may_fail):
        for case in solver.cases:
            if case.is_unchecked and not (case.agreed and case.name in agreed):
                runs.append((solver, case))
                agreed |= {case.name} if case.agreed else set()
    shown = [(solver, case, case.evidence) for solver, case in runs if case.evidence][:_MAX_SHOWN]
    for solver, case, evidence in shown:
        title = escape_control(f"{solver.solver.name} on {case.name}")
        cost = f"  no answer; {duration(case.cpu_ms)}, {megabytes(case.memory_kib)}"
        console.print()
        print_wrapped(console, Text.assemble((title, "bold"), cost))
        print_excerpt(console, "output", evidence.actual)
        print_stderr(console, evidence.stderr)
    if more := len(runs) - len(shown):
        note = f"{pluralize(more, 'more output')} with no answer; --case NAME shows one."
        print_wrapped(console, Text(note, "dim"))

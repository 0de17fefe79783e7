"""The report in a terminal or a pipe."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from rich.text import Text

from judge.model.expectation import any_of
from judge.model.limits import Limits
from judge.model.problem import Problem, Solver
from judge.model.results import (
    NEAR_LIMIT,
    CaseResult,
    ProblemResult,
    Progress,
    Recheck,
    SolverResult,
)
from judge.model.search import Exhaustion, Fuzzing
from judge.model.verdict import Verdict
from judge.reporting.comparison import print_comparison
from judge.reporting.failure import print_evidence, print_message
from judge.reporting.progress import ProgressBar
from judge.reporting.ranking import print_ranking
from judge.reporting.search import (
    coverage_lines,
    failing_share,
    print_search_table,
    provenance,
    search_terms,
)
from judge.reporting.style import open_console, print_wrapped, verdict_text
from judge.reporting.wording import counted, harmless, harmless_lines

_MOST_WARNINGS = 10

RepeatCommand = Callable[[Problem, Solver, str], str]


class TerminalReport:
    def __init__(self, stream: TextIO, status_stream: TextIO, repeat: RepeatCommand) -> None:
        self._console = open_console(stream)
        self._bar = ProgressBar(open_console(status_stream))
        self._repeat = repeat

    def progress(self, progress: Progress) -> None:
        self._bar.show(progress)

    def recheck(self, news: Recheck) -> None:
        self._bar.hide()
        line = f" {news.solver.name} on {news.result.name}, which failed last time"
        self._say(Text.assemble(verdict_text(news.result.verdict), harmless(line)))

    def close(self) -> None:
        self._bar.hide()

    def problem(self, result: ProblemResult) -> None:
        self._bar.hide()
        problem = result.problem
        self._say(Text.assemble((harmless(problem.name), "bold"), "  ", _terms(result)))
        for warning in problem.warnings[:_MOST_WARNINGS]:
            self._say(Text(f"warning: {harmless(warning)}", "yellow"))
        if (more := len(problem.warnings) - _MOST_WARNINGS) > 0:
            self._say(Text(f"warning: and {more:,} more", "yellow"))
        for note in problem.notes:
            self._say(Text(harmless(note), "dim"))
        if result.error:
            label = verdict_text(Verdict.JE) if result.solvers else Text("error:", "bold red")
            self._headline(label, result.error)
        else:
            self._solvers(result)
        self._console.print()

    def summary(self, results: Sequence[ProblemResult], *, interrupted: bool) -> None:
        self._bar.hide()
        solvers = [solver for result in results for solver in result.solvers]
        if any(one.cases and not one.timing and one.setup and one.setup.warm for one in solvers):
            note = "Times are CPU. Warm Python times leave out interpreter start-up (see --cold)."
            self._say(Text(note, "dim"))
        if any(case.cached for solver in solvers for case in solver.cases):
            self._say(Text("* cached: unchanged since an earlier run (see --no-cache).", "dim"))
        faulty = [result for result in results if not result.is_sound]
        unexpected = [one for one in solvers if not one.as_expected and one.verdict != Verdict.JE]
        unjudged = sum(one.verdict is Verdict.SKIP and one.as_expected for one in solvers)
        if interrupted:
            self._say(Text("Interrupted; the results so far are above.", "bold yellow"))
        elif faulty:
            names = ", ".join(harmless(result.problem.name) for result in faulty)
            self._say(Text(f"Could not be judged: {names}.", "bold red"))
        if unexpected:
            share = f"{len(unexpected):,} of {counted(len(solvers), 'solver')}"
            self._say(Text(f"{share} did not do as expected.", "bold red"))
        elif not interrupted and not faulty:
            line = f"{counted(len(solvers) - unjudged, 'solver')} did as expected"
            if unjudged:
                line += f"; {unjudged:,} could not be judged in full"
            self._say(Text(f"{line}.", "bold yellow" if unjudged else "bold green"))

    def _solvers(self, result: ProblemResult) -> None:
        quiet = [one for one in result.solvers if one.as_expected and one.verdict.is_failure]
        if result.search and len(quiet) == len(result.solvers):
            quiet = []  # the user asked for just these, to see what they get wrong
        rest = [one for one in result.solvers if not any(one is other for other in quiet)]
        if rest and result.search:
            print_search_table(self._console, rest, result.search)
        elif result.benchmark and any(one.timing for one in rest):
            print_ranking(self._console, rest, result.benchmark)
        elif rest:
            print_comparison(self._console, rest)
        for solver in quiet:
            self._say(Text(harmless(_expected_failure(solver, result)), "dim"))
        for solver in rest:
            for note in _notes(solver, result.search):
                self._say(Text(harmless(f"{solver.solver.name}: {note}"), "yellow"))
        if isinstance(result.search, Exhaustion):
            for line in coverage_lines(result.solvers, result.search):
                self._say(Text(harmless(line)))
        for solver in rest:
            if solver.counterexample or not solver.as_expected:
                self._console.print()
                self._failure(result.problem, solver)

    def _failure(self, problem: Problem, result: SolverResult) -> None:
        solver = result.solver
        surprise = result.first_surprise
        permitted = solver.expectation.permitted(surprise.name if surprise else "")
        expected = any_of([verdict for verdict in permitted if verdict.is_failure])
        instead = f", where {expected} was expected" if expected and not result.as_expected else ""
        if result.verdict is Verdict.CE:
            self._headline(verdict_text(Verdict.CE), f"{solver.name} does not compile")
            print_message(self._console, result.detail)
        elif case := result.first_surprise:
            self._case(case, f"{solver.name} on {case.name}{instead}")
            if result.counterexample:
                failure, example = result.counterexample
                tests = "the one test" if example.tests == 1 else f"{example.tests} tests together"
                self._say(Text(f"Cut down to {tests} to blame:"), indent=2)
                self._evidence(failure)
            else:
                self._evidence(case)
            self._repeat_command(problem, solver, case.name)
        elif result.counterexample:
            failure, example = result.counterexample
            self._case(failure, solver.name + instead)
            self._evidence(failure)
            self._say(Text(harmless(provenance(example))), indent=2)
            if file := example.case_file:
                self._repeat_command(problem, solver, f"{file.parent.name}/{file.stem}")
        else:
            how = "" if result.verdict.is_failure else " never failed"
            self._headline(Text(result.verdict, "bold red"), f"{solver.name}{how}: {result.detail}")

    def _case(self, case: CaseResult, title: str) -> None:
        label = Text("DIFFERS", "bold red") if case.disputed else verdict_text(case.verdict)
        self._headline(label, title)
        for line in harmless_lines(case.detail):
            self._say(Text(line), indent=2)

    def _evidence(self, case: CaseResult) -> None:
        if case.evidence and case.verdict is not Verdict.JE:
            print_evidence(self._console, case.evidence, "other" if case.disputed else "expected")

    def _repeat_command(self, problem: Problem, solver: Solver, case_name: str) -> None:
        self._console.print(Text("  repeat", "bold"))
        command = harmless(self._repeat(problem, solver, case_name))
        self._console.print(Text(f"    {command}"), soft_wrap=True)

    def _headline(self, label: Text, message: str) -> None:
        first, *rest = harmless_lines(message)
        self._say(Text.assemble(label, " ", (first, "bold")))
        if rest:
            print_message(self._console, "\n".join(rest))

    def _say(self, text: Text, indent: int = 0) -> None:
        print_wrapped(self._console, text, indent)


def _terms(result: ProblemResult) -> str:
    """The cases and the limits, with each language's that differ from the problem's."""
    problem = result.problem
    limits = problem.overrides.apply(problem.limits)
    if result.error:
        return ""
    work = (
        search_terms(result.search) if result.search else counted(len(problem.case_names()), "case")
    )
    parts = [f"{work}; {_limits(limits)}"]
    for setup in (solver.setup for solver in result.solvers):
        if setup and setup.limits != limits:
            parts.append(f"{setup.language_name}: {_limits(setup.limits, limits)}")
    return harmless("; ".join(dict.fromkeys(parts)))


def _limits(limits: Limits, base: Limits | None = None) -> str:
    time, memory = f"{limits.seconds:g} s", f"{limits.memory_mb:g} MB"
    if base and limits.seconds != base.seconds:
        time += f" ({limits.seconds / base.seconds:g}x)"
    if base and limits.memory_mb != base.memory_mb:
        memory += f" (+{limits.memory_mb - base.memory_mb:g})"
    return f"{time}, {memory}"


def _expected_failure(solver: SolverResult, result: ProblemResult) -> str:
    if isinstance(result.search, Exhaustion):
        where = f"on {failing_share(solver)}"
    elif solver.tried:
        where = f"within {counted(solver.tried.inputs, 'input')}"
    else:
        where = f"on {next(case.name for case in solver.cases if case.verdict.is_failure)}"
    return f"{solver.solver.name}: {solver.verdict} as expected, {where}"


def _notes(result: SolverResult, search: Fuzzing | Exhaustion | None) -> Iterator[str]:
    if result.setup is None:
        if result.verdict is Verdict.SKIP:
            yield f"skipped: {result.detail}"
        return
    if isinstance(search, Fuzzing) and result.verdict is Verdict.SKIP and result.as_expected:
        yield "no fault seen, but it was not held against a reference"
    near: dict[str, list[CaseResult]] = {}
    for case in result.cases:
        for limit in case.near_limits(result.setup.limits):
            near.setdefault(limit, []).append(case)
    for limit, cases in near.items():
        others = f" and {len(cases) - 1:,} more" if cases[1:] else ""
        yield f"above {NEAR_LIMIT:.0%} of the {limit} limit on {cases[0].name}{others}"
    skipped = (case for case in result.cases if case.verdict is Verdict.SKIP and not case.disputed)
    for detail, count in Counter(case.detail for case in skipped).items():
        yield f"{counted(count, 'case')}: {detail}"

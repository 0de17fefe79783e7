"""The report in a terminal or a pipe."""

from collections.abc import Sequence
from typing import TextIO

from rich.text import Text

from judge.model.events import Event, FailureFound, Finished, Progress, Recheck, SamplesJudged
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.results import CaseResult, ProblemResult, SolverResult, WorstInput
from judge.model.search import CostSearch, Exhaustion, Fuzzing, Search
from judge.model.verdict import Verdict
from judge.reporting import messages, worst_inputs
from judge.reporting.causes import with_one_cause
from judge.reporting.command_line import repeat_command, replay_command
from judge.reporting.doubts import question_about
from judge.reporting.formatting import escape_control, escape_lines, pluralize
from judge.reporting.terminal import result_tables
from judge.reporting.terminal.audit import print_audit
from judge.reporting.terminal.failure import (
    print_evidence,
    print_excerpt,
    print_message,
    print_question,
    print_stderr,
)
from judge.reporting.terminal.growth_plot import print_growth
from judge.reporting.terminal.outputs import print_unchecked_outputs
from judge.reporting.terminal.progress import ProgressBar
from judge.reporting.terminal.score_tables import print_score_tables
from judge.reporting.terminal.style import open_console, print_wrapped, verdict_text
from judge.reporting.terminal.summary_table import listing, print_failure_groups, print_scores

_MAX_WARNINGS = 10
_MAX_ROWS, _MAX_FAILURES_IN_FULL = 40, 3


class TerminalReport:
    def __init__(
        self, options: Options, stream: TextIO, progress_stream: TextIO | None = None
    ) -> None:
        self._options = options
        self._news = 0  # failures that a search has announced
        self._console = open_console(stream)
        self._bar = ProgressBar(open_console(progress_stream) if progress_stream else None)

    def show(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._bar.show(event)
            return
        self._bar.hide()
        if isinstance(event, Recheck):
            line = f" {event.solver.name} on {event.result.name}, which failed last time"
            self._say(Text.assemble(verdict_text(event.result.verdict), escape_control(line)))
        elif isinstance(event, SamplesJudged):
            self._samples(event)
        elif isinstance(event, FailureFound):
            self._found(event)
        elif isinstance(event, ProblemResult):
            self._problem(event)
        elif isinstance(event, Finished):
            self._summary(event)

    def close(self) -> None:
        self._bar.hide()

    def _samples(self, event: SamplesJudged) -> None:
        """A pipe gets only what is news, and a terminal also that all is well so far."""
        name = escape_control(event.plan.problem.heading)
        for solver, case in list(event.failures.items())[:_MAX_WARNINGS]:
            line = escape_control(f" {solver.name} on {case.name}; the other cases are running")
            self._say(Text.assemble(f"{name}: ", verdict_text(case.verdict), line))
        if not event.failures and self._console.is_terminal:
            self._say(Text(f"{name}: no surprise on the samples; the rest is running", "dim"))

    def _found(self, event: FailureFound) -> None:
        self._news += 1
        if self._news > _MAX_FAILURES_IN_FULL:  # the progress bar counts the rest
            return
        case, size = event.result, pluralize(event.input_bytes, "byte")
        line = escape_control(f" for {event.solver.name} on an input of {size}; shrinking it")
        self._say(Text.assemble("Found ", _label(case), line))
        detail = Text(escape_lines(case.detail)[0], "dim")
        detail.truncate(self._console.width - 2)
        self._say(detail, indent=2)

    def _problem(self, result: ProblemResult) -> None:
        if self._news:
            self._console.print()
            self._news = 0
        self._say(
            Text.assemble(
                (escape_control(result.problem.heading), "bold"), "  ", messages.terms(result)
            )
        )
        for warning in result.warnings[:_MAX_WARNINGS]:
            self._say(Text(f"warning: {escape_control(warning)}", "yellow"))
        if (more := len(result.warnings) - _MAX_WARNINGS) > 0:
            self._say(Text(f"warning: and {more:,} more", "yellow"))
        for note in (*result.notes, *messages.timed_on(result)):
            self._say(Text(escape_control(note), "dim"))
        for title, text in messages.descriptions(result):
            self._say(Text(escape_control(title), "dim"))
            for line in filter(None, escape_lines(text)):
                rule, sign, comment = line.rpartition("# ") if "# " in line else (line, "", "")
                self._say(Text.assemble(rule, (sign + comment, "yellow")), indent=4)
        if result.error and any(solver.cases for solver in result.solvers):
            self._solvers(result)
            self._console.print()
            self._headline(
                verdict_text(Verdict.JE), f"the validators fail their tests\n{result.error}"
            )
        elif result.error:
            label = verdict_text(Verdict.JE) if result.solvers else Text("error:", "bold red")
            self._headline(label, result.error)
            self._failures(result.plan, [own for own in result.solvers if own.counterexample])
        elif isinstance(result.search, CostSearch):
            self._worst_inputs(result)
        elif len(result.solvers) > _MAX_ROWS and not (result.search or result.benchmark):
            self._many_solvers(result)
        else:
            self._solvers(result)
        if result.audit:
            print_audit(self._console, result.audit)
        self._console.print()

    def _summary(self, finished: Finished) -> None:
        solvers = [solver for result in finished.results for solver in result.solvers]
        if any(
            solver.cases and not solver.timing and solver.setup and solver.setup.warm
            for solver in solvers
        ):
            note = "Times are CPU. Warm Python times leave out interpreter start-up (see --cold)."
            self._say(Text(note, "dim"))
        if any(case.cached for solver in solvers for case in solver.cases):
            self._say(Text("* cached: unchanged since an earlier run (see --no-cache).", "dim"))
        for line, colour in messages.conclusion(finished):
            self._say(Text(line, f"bold {colour}"))

    def _many_solvers(self, result: ProblemResult) -> None:
        print_scores(self._console, result.solvers)
        noted: dict[str, list[SolverResult]] = {}
        for solver in result.solvers:
            for note in dict.fromkeys(kind for kind, _ in messages.notes(solver, None)):
                noted.setdefault(note, []).append(solver)
        for note, solvers in list(noted.items())[:_MAX_WARNINGS]:
            self._say(Text(f"{listing(solvers, 40)}: {escape_control(note)}", "yellow"))
        surprising = [solver for solver in result.solvers if not solver.as_expected]
        if len(surprising) > _MAX_FAILURES_IN_FULL:
            self._console.print()
            print_failure_groups(self._console, surprising)
        else:
            for solver in surprising:
                self._console.print()
                self._failure(result.plan, solver)
        self._console.print()
        hint = "--solver NAME shows one solver in full; --csv and --html list them all."
        self._say(Text(hint, "dim"))

    def _solvers(self, result: ProblemResult) -> None:
        failed = [solver for solver in result.solvers if solver.verdict.is_failure]
        quiet = [solver for solver in failed if solver.as_expected and not solver.score]
        if result.search and len(quiet) == len(result.solvers):
            quiet = []  # the user asked for just these, to see what they get wrong
        rest = [solver for solver in result.solvers if not any(solver is other for other in quiet)]
        if rest and isinstance(result.search, Fuzzing | Exhaustion):
            result_tables.print_search_table(self._console, rest, result.search)
        elif result.benchmark and any(solver.timing for solver in rest):
            result_tables.print_ranking(self._console, rest, result.benchmark)
        elif rest:
            # One that has no toolchain gets a note below, and needs no row of dashes.
            rows = [solver for solver in rest if solver.setup or not solver.as_expected]
            if any(solver.score for solver in rows):
                print_score_tables(self._console, rows)
            else:
                result_tables.print_comparison(self._console, rows or rest)
        for solver in quiet:
            self._say(Text(escape_control(messages.expected_failure(solver, result)), "dim"))
        self._notes(rest, result.search)
        if isinstance(result.search, Exhaustion):
            for line in messages.coverage_lines(result.solvers, result.search):
                self._say(Text(escape_control(line)))
        print_unchecked_outputs(self._console, rest)
        failing = [solver for solver in rest if solver.counterexample or not solver.as_expected]
        self._failures(result.plan, failing)

    def _notes(self, solvers: Sequence[SolverResult], search: Search | None) -> None:
        noted: dict[str, list[SolverResult]] = {}
        for solver in solvers:
            for _, note in messages.notes(solver, search):
                noted.setdefault(note, []).append(solver)
        for note, alike in noted.items():
            is_many = len(alike) > _MAX_FAILURES_IN_FULL
            for group in [alike] if is_many else ([solver] for solver in alike):
                names = listing(group, 2 * self._console.width)
                self._say(Text(f"{names}: {escape_control(note)}", "yellow"))

    def _failures(self, plan: Plan, failing: Sequence[SolverResult]) -> None:
        is_many = len(failing) > _MAX_FAILURES_IN_FULL
        for first, *alike in with_one_cause(failing) if is_many else ([s] for s in failing):
            self._console.print()
            self._failure(plan, first)
            if alike:
                names = listing(alike, 10 * self._console.width)
                self._say(Text.assemble((f"{len(alike)} more with this cause: ", "bold"), names), 2)

    def _worst_inputs(self, result: ProblemResult) -> None:
        result_tables.print_worst_inputs(self._console, result.solvers)
        print_growth(self._console, result.solvers)
        self._notes(result.solvers, result.search)
        is_few = len(result.solvers) <= _MAX_FAILURES_IN_FULL
        for solver in result.solvers:
            if solver.worst and (is_few or not solver.as_expected):
                self._console.print()
                self._worst_input(result.plan, solver, solver.worst)
            elif solver.worst:
                line = f"{solver.solver.name}: {worst_inputs.shape(solver.worst)}"
                self._say(Text(escape_control(line), "dim"))
            elif not solver.as_expected:
                self._console.print()
                self._failure(result.plan, solver)

    def _worst_input(self, plan: Plan, result: SolverResult, worst: WorstInput) -> None:
        name = result.solver.name
        if example := result.counterexample:
            self._case(example.result, name + messages.instead_of(result))
        elif not result.as_expected:
            self._failure(plan, result)
        else:
            self._say(Text(escape_control(f"The worst input found for {name}"), "bold"))
        for sentence in worst_inputs.sentences(result):
            self._say(Text(escape_control(sentence)), indent=2)
        if example and (evidence := example.result.evidence):
            print_excerpt(self._console, "input", evidence.input)
            print_stderr(self._console, evidence.stderr)
            print_question(self._console, question_about(example))
        if worst.file:
            self._command(replay_command(self._options, plan, result.solver, worst.file, False))

    def _failure(self, plan: Plan, result: SolverResult) -> None:
        solver = result.solver
        instead = messages.instead_of(result)
        if result.verdict is Verdict.CE:
            self._headline(verdict_text(Verdict.CE), messages.not_built(solver))
            print_message(self._console, result.detail)
        elif case := result.first_unexpected:
            shown = result.counterexample.result if result.counterexample else case
            self._case(shown, f"{solver.name} on {case.name}{instead}")
            if result.counterexample:
                failure, count = result.counterexample.result, result.counterexample.tests
                tests = "the one test" if count == 1 else f"{count} tests together"
                self._say(Text(f"Cut down to {tests} to blame:"), indent=2)
                self._evidence(failure)
            else:
                self._evidence(case)
            self._command(repeat_command(self._options, plan, solver, case.name))
        elif example := result.counterexample:
            failure = example.result
            self._case(failure, solver.name + instead)
            self._evidence(failure)
            print_question(self._console, question_about(example))
            self._say(Text(escape_control(messages.provenance(example))), indent=2)
            if file := example.original.case_file if example.original else example.case_file:
                self._command(replay_command(self._options, plan, solver, file, failure.disputed))
        else:
            how = "" if result.verdict.is_failure or result.score else " never failed"
            self._headline(Text(result.verdict, "bold red"), f"{solver.name}{how}: {result.detail}")

    def _case(self, case: CaseResult, title: str) -> None:
        self._headline(_label(case), title)
        for line in escape_lines(case.detail):
            self._say(Text(line), indent=2)

    def _evidence(self, case: CaseResult) -> None:
        if case.evidence and case.verdict is not Verdict.JE:
            print_evidence(self._console, case.evidence, "other" if case.disputed else "expected")

    def _command(self, command: str | None) -> None:
        if command:
            self._console.print(Text("  repeat", "bold"))
            self._console.print(Text(f"    {escape_control(command)}"), soft_wrap=True)

    def _headline(self, label: Text, message: str) -> None:
        first, *rest = escape_lines(message)
        self._say(Text.assemble(label, " ", (first, "bold")))
        if rest:
            print_message(self._console, "\n".join(rest))

    def _say(self, text: Text, indent: int = 0) -> None:
        print_wrapped(self._console, text, indent)


def _label(case: CaseResult) -> Text:
    is_outvoted = case.disputed and case.verdict is Verdict.SKIP
    return Text("DIFFERS", "bold red") if is_outvoted else verdict_text(case.verdict)

"""Print the result of one problem. A command's view chooses among these parts."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from rich.console import Console
from rich.text import Text

from judge.model.options import Options
from judge.model.results import CaseResult, ProblemResult, SolverResult
from judge.model.search import SelfCheckKind
from judge.model.verdict import Verdict
from judge.reporting import messages
from judge.reporting.causes import with_one_cause
from judge.reporting.command_line import explain_command, repeat_command, replay_command
from judge.reporting.doubts import question_about
from judge.reporting.formatting import escape_control, escape_lines
from judge.reporting.rules import checker_advice
from judge.reporting.terminal import result_tables
from judge.reporting.terminal.failure import (
    print_evidence,
    print_message,
    print_question,
)
from judge.reporting.terminal.outputs import print_unchecked_outputs
from judge.reporting.terminal.score_tables import print_score_tables
from judge.reporting.terminal.style import print_wrapped, verdict_text
from judge.reporting.terminal.summary_table import listing, print_failure_groups, print_scores
from judge.reporting.terminal.table import Column, print_table, solver_column
from judge.reporting.view import AnyView

MAX_WARNINGS, MAX_FAILURES_IN_FULL = 10, 3
_MAX_ROWS = 40


class ResultPrinter:
    def __init__(self, console: Console, view: AnyView, options: Options) -> None:
        self.console, self.result = console, view.result
        self._view, self._options = view, options

    def print(self) -> None:
        result = self.result
        self._say(
            Text.assemble(
                (escape_control(result.problem.heading), "bold"), "  ", self._view.terms()
            )
        )
        for warning in result.warnings[:MAX_WARNINGS]:
            self._say(Text(f"warning: {escape_control(warning)}", "yellow"))
        if (more := len(result.warnings) - MAX_WARNINGS) > 0:
            self._say(Text(f"warning: and {more:,} more", "yellow"))
        for note in (*result.notes, *messages.timed_on(result)):
            self._say(Text(escape_control(note), "dim"))
        for title, text in messages.specs_used(result):
            self._say(Text(escape_control(title), "dim"))
            for line in filter(None, escape_lines(text)):
                rule, sign, comment = line.rpartition("# ") if "# " in line else (line, "", "")
                self._say(Text.assemble(rule, (sign + comment, "yellow")), indent=4)
        if result.error and any(solver.cases for solver in result.solvers):
            self.solvers(self.comparison)
            self.console.print()
            self._headline(
                verdict_text(Verdict.JE), f"the validators fail their tests\n{result.error}"
            )
        elif result.error:
            label = verdict_text(Verdict.JE) if result.solvers else Text("error:", "bold red")
            self._headline(label, result.error)
            self._failures([own for own in result.solvers if own.counterexample])
        elif self._view.terminal:
            import_module(self._view.terminal).print_result(self, self._view)
        else:
            self.solvers_on_cases()
        if advice := checker_advice(result, self._options):
            self.console.print()
            self.say(advice.words)
            self.console.print(Text(f"    {escape_control(advice.command)}"), soft_wrap=True)
        self.console.print()

    def _many_solvers(self, result: ProblemResult) -> None:
        print_scores(self.console, result.solvers)
        noted: dict[str, list[SolverResult]] = {}
        for solver in result.solvers:
            for note in dict.fromkeys(kind for kind, _ in self._view.notes(solver)):
                noted.setdefault(note, []).append(solver)
        for note, solvers in list(noted.items())[:MAX_WARNINGS]:
            self._say(Text(f"{listing(solvers, 40)}: {escape_control(note)}", "yellow"))
        surprising = [solver for solver in result.solvers if not solver.as_expected]
        if len(surprising) > MAX_FAILURES_IN_FULL:
            self.console.print()
            print_failure_groups(self.console, surprising)
        else:
            for solver in surprising:
                self.console.print()
                self.failure(solver)
        self.console.print()
        hint = "--solver NAME shows one solver in full; --csv and --html list them all."
        self._say(Text(hint, "dim"))

    def solvers_on_cases(self) -> None:
        if len(self.result.solvers) > _MAX_ROWS:
            self._many_solvers(self.result)
        else:
            self.solvers(self.comparison)

    def comparison(self, solvers: Sequence[SolverResult]) -> None:
        # One that has no toolchain gets a note below, and needs no row of dashes.
        rows = [solver for solver in solvers if solver.setup or not solver.as_expected]
        if any(solver.score for solver in rows):
            print_score_tables(self.console, rows)
        else:
            result_tables.print_comparison(self.console, rows or solvers)

    def table(
        self,
        solvers: Sequence[SolverResult],
        words: Sequence[str],
        cells: Mapping[str, Sequence[str]],
        optional: str = "",
    ) -> None:
        """`words` stand in place of a verdict. The `optional` column goes if there is no room."""
        verdicts = [
            Text(own, "green") if own else verdict_text(solver.verdict)
            for solver, own in zip(solvers, words, strict=True)
        ]
        columns = [Column("verdict", verdicts, align_right=False)]
        for title, texts in cells.items():
            shown = [Text(escape_control(text) or "-") for text in texts]
            columns.append(Column(title, shown, is_optional=title == optional))
        print_table(self.console, solver_column(solvers), columns)

    def solvers(
        self, print_rows: Callable[[Sequence[SolverResult]], None], lines: Sequence[str] = ()
    ) -> None:
        """A table of all but those that failed as expected, then these lines and the failures."""
        result = self.result
        failed = [solver for solver in result.solvers if solver.verdict.is_failure]
        quiet = [solver for solver in failed if solver.as_expected and not solver.score]
        if not self._view.has_cases and len(quiet) == len(result.solvers):
            quiet = []  # the user asked for just these, to see what they get wrong
        if rest := [own for own in result.solvers if not any(own is other for other in quiet)]:
            print_rows(rest)
        for solver in quiet:
            where = self._view.where_failed(solver)
            self.say(f"{solver.solver.name}: {solver.verdict} as expected, {where}", "dim")
        self.notes(rest)
        for line in lines:
            self.say(line)
        print_unchecked_outputs(self.console, rest)
        failing = [solver for solver in rest if solver.counterexample or not solver.as_expected]
        self._failures(failing)

    def notes(self, solvers: Sequence[SolverResult]) -> None:
        noted: dict[str, list[SolverResult]] = {}
        for solver in solvers:
            for _, note in self._view.notes(solver):
                noted.setdefault(note, []).append(solver)
        for note, alike in noted.items():
            is_many = len(alike) > MAX_FAILURES_IN_FULL
            for group in [alike] if is_many else ([solver] for solver in alike):
                names = listing(group, 2 * self.console.width)
                self._say(Text(f"{names}: {escape_control(note)}", "yellow"))

    def _failures(self, failing: Sequence[SolverResult]) -> None:
        is_many = len(failing) > MAX_FAILURES_IN_FULL
        for first, *alike in with_one_cause(failing) if is_many else ([s] for s in failing):
            self.console.print()
            self.failure(first)
            if alike:
                names = listing(alike, 10 * self.console.width)
                self._say(Text.assemble((f"{len(alike)} more with this cause: ", "bold"), names), 2)

    def failure(self, result: SolverResult) -> None:
        plan, solver = self.result.plan, result.solver
        instead = messages.instead_of(result)
        if result.verdict is Verdict.CE:
            self._headline(verdict_text(Verdict.CE), messages.not_built(solver))
            print_message(self.console, result.detail)
        elif case := result.first_unexpected:
            shown = result.counterexample.result if result.counterexample else case
            self.case(shown, f"{solver.name} on {case.name}{instead}")
            if result.counterexample:
                failure, count = result.counterexample.result, result.counterexample.tests
                tests = "the one test" if count == 1 else f"{count} tests together"
                self._say(Text(f"Cut down to {tests} to blame:"), indent=2)
                self._evidence(failure)
            else:
                self._evidence(case)
            self._command(repeat_command(self._options, plan, solver, case.name))
            self._offer_explain(result, case)
        elif example := result.counterexample:
            failure = example.result
            self.case(failure, solver.name + instead)
            self._evidence(failure)
            print_question(self.console, question_about(example))
            self._say(Text(escape_control(messages.provenance(example))), indent=2)
            original = None if example.self_check else example.original
            if file := original.case_file if original else example.case_file:
                self.replay(result, file, is_disputed=failure.disputed)
            self._offer_explain(result, failure)
        else:
            how = "" if result.verdict.is_failure or result.score else " never failed"
            self._headline(Text(result.verdict, "bold red"), f"{solver.name}{how}: {result.detail}")

    def case(self, case: CaseResult, title: str) -> None:
        self._headline(label_of(case), title)
        for line in escape_lines(case.detail):
            self._say(Text(line), indent=2)

    def _evidence(self, case: CaseResult) -> None:
        if case.evidence and case.verdict is not Verdict.JE:
            print_evidence(self.console, case.evidence)

    def replay(self, result: SolverResult, file: Path, *, is_disputed: bool) -> None:
        plan, options, example = self.result.plan, self._options, result.counterexample
        if example and example.is_undefined and example.self_check is SelfCheckKind.SANITIZER:
            options = options._replace(sanitize=True)
        self._command(replay_command(options, plan, result.solver, file, is_disputed))

    def say(self, words: str, style: str = "", indent: int = 0) -> None:
        self._say(Text(escape_control(words), style), indent)

    def _offer_explain(self, result: SolverResult, failure: CaseResult) -> None:
        from judge.mutation.syntax import DIALECTS  # only a failure needs the parser's import

        is_known_wrong = failure.verdict.is_failure and failure.verdict is not Verdict.JE
        is_known_wrong &= not (failure.disputed or failure.may_be_another_answer)
        can_be_edited = result.setup and result.setup.language in DIALECTS
        if self._options.command.leads_to_explain and is_known_wrong and can_be_edited:
            seconds = self._view.seconds_to_find(result)
            command = explain_command(self._options, self.result.plan, result.solver, seconds)
            self._command(command, "explain")

    def _command(self, command: str | None, title: str = "repeat") -> None:
        if command:
            self.console.print(Text(f"  {title}", "bold"))
            self.console.print(Text(f"    {escape_control(command)}"), soft_wrap=True)

    def _headline(self, label: Text, message: str) -> None:
        first, *rest = escape_lines(message)
        self._say(Text.assemble(label, " ", (first, "bold")))
        if rest:
            print_message(self.console, "\n".join(rest))

    def _say(self, text: Text, indent: int = 0) -> None:
        print_wrapped(self.console, text, indent)


def label_of(case: CaseResult) -> Text:
    is_outvoted = case.disputed and case.verdict is Verdict.SKIP
    return Text("DIFFERS", "bold red") if is_outvoted else verdict_text(case.verdict)

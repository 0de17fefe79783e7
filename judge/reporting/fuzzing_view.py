"""What the views of the commands that fuzz share."""

from collections.abc import Iterator
from typing import cast

from judge.model.results import SolverResult
from judge.model.search import SelfCheckKind
from judge.model.verdict import Verdict
from judge.reporting.formatting import pluralize
from judge.reporting.search_view import SearchView
from judge.reporting.view import Conclusion, Fields, Outcome, Totals, with_unjudged
from judge.workflows.fuzzing.result import Fuzzing

_SELF_CHECKS: dict[str, str] = {
    SelfCheckKind.SAMPLE: "known answers",
    SelfCheckKind.SANITIZER: "sanitizers",
    SelfCheckKind.RERUN: "second runs",
    SelfCheckKind.UNOPTIMIZED: "unoptimized build",
    SelfCheckKind.TEST_ORDER: "test order",
}


class FuzzingView(SearchView[Outcome]):
    @classmethod
    def fuzzing_of(cls, outcome: Outcome) -> Fuzzing:
        raise NotImplementedError

    @property
    def fuzzing(self) -> Fuzzing:
        return self.fuzzing_of(self.outcome)

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        outcomes = [cast(Outcome, result.outcome) for result in totals.finished.results]
        clean = sum(solver.verdict is Verdict.AC for solver in totals.solvers)
        are_unchecked = all(
            each is not None and not cls.fuzzing_of(each).answers_checked for each in outcomes
        )
        if totals.is_clean and are_unchecked:
            yield "No crash or broken limit found; answers were not checked.", "yellow"
        elif totals.is_clean and clean:
            failed = len(totals.solvers) - clean - totals.unjudged
            line = f"No failure found in {pluralize(clean, 'solver')}"
            yield with_unjudged(line + f"; {failed:,} failed as expected" * (failed > 0), totals)
        else:
            yield from [("Answers were not checked.", "yellow")] * bool(outcomes and are_unchecked)
            yield from super().conclusion(totals)

    def work(self) -> str:
        return f"fuzzed for {self.fuzzing.seconds:.1f} s, seed {self.fuzzing.seed}"

    def self_checks(self) -> list[str]:
        """A sentence on what else was tried, where a solver had no failure."""
        tried = self.fuzzing.self_checks.items()
        counts = [("guided mutations", self.fuzzing.guided_inputs)]
        counts += [(_SELF_CHECKS[kind], inputs) for kind, inputs in tried]
        parts = [f"{words} {inputs:,}" for words, inputs in counts if inputs]
        has_passed = any(
            solver.tried and not solver.counterexample for solver in self.result.solvers
        )
        return [f"Inputs in other checks: {'; '.join(parts)}."] * bool(parts and has_passed)

    def why_no_verdict(self, solver: SolverResult) -> str:
        if cause := super().why_no_verdict(solver):
            return cause
        if not self.fuzzing.answers_checked:
            return "answers were not checked; --against BRUTE_FORCE would do that"
        is_unrefuted = solver.verdict is Verdict.SKIP and solver.as_expected
        return "no fault seen, but it was not held against a reference" * is_unrefuted

    def in_place_of_verdict(self, solver: SolverResult) -> str:
        if not solver.tried or solver.tried.shortfall:
            return ""
        inputs = pluralize(solver.tried.inputs, "input")
        if solver.verdict is Verdict.SKIP and not self.fuzzing.answers_checked:
            return f"no crash in {inputs}"
        return f"no failure in {inputs}" * (solver.verdict is Verdict.AC)

    def seconds_to_find(self, solver: SolverResult) -> float:
        example = solver.counterexample
        is_a_case = example and example.case_file and not example.case_folder
        return 0.0 if is_a_case and self.result.plan.problem.folder else self.fuzzing.seconds

    def problem_fields(self) -> Fields:
        checks = self.fuzzing.self_checks.items()
        listed = [{"kind": kind, "inputs": inputs} for kind, inputs in checks]
        return self.fuzzing._asdict() | {"self_checks": listed}

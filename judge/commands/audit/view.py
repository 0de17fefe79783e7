"""How the reports show `audit`."""

from collections.abc import Iterator

from judge.commands.audit import messages
from judge.commands.audit.result import Audit, Edit, Gap
from judge.reporting.json_report import as_text
from judge.reporting.view import Conclusion, Fields, Finding, Totals, View
from judge.storage.files import display_path

_MAX_EDIT = 300


class AuditView(View[Audit]):
    template = "audit.html"
    terminal = "judge.commands.audit.terminal"
    csv_columns = ("gap", "edit", "closed_by")
    messages = messages  # for the template

    @classmethod
    def conclusion(cls, totals: Totals) -> Iterator[Conclusion]:
        outcomes = (result.outcome for result in totals.finished.results)
        if not (audits := [own for own in outcomes if isinstance(own, Audit)]):
            yield from super().conclusion(totals)
            return
        line, colour = messages.conclusion(audits, totals.finished.options.add)
        if colour == "red" or totals.is_clean:
            yield line, colour

    def work(self) -> str:
        audit = self.outcome
        return f"{super().work()}, audited for {audit.seconds:.1f} s, seed {audit.seed}"

    def problem_fields(self) -> Fields:
        return {"audit": _audit_fields(self.outcome)}

    def csv_rows(self) -> list[Fields]:
        return [
            {
                "detail": messages.headline(gap, self.outcome),
                "gap": gap.kind,
                "edit": gap.edit and gap.edit.after[:_MAX_EDIT],
                "closed_by": display_path(gap.closed_by) if gap.closed_by else None,
            }
            for gap in self.outcome.gaps
        ]

    def findings(self) -> list[Finding]:
        audit, findings = self.outcome, []
        for number, gap in enumerate(audit.gaps, 1):
            edit = (f"- {gap.edit.before}", f"+ {gap.edit.after}") if gap.edit else ()
            name, lines = f"{number}: {gap.summary}", (messages.headline(gap, audit), *edit)
            findings.append(Finding(name, gap.kind, lines, gap.evidence, gap in audit.open_gaps))
        return findings or [Finding("no gap is found", seconds=audit.seconds)]


def _audit_fields(audit: Audit) -> Fields:
    return {
        "seed": audit.seed,
        "seconds": audit.seconds,
        "inputs": audit.inputs,
        "gaps": [_gap_fields(gap, audit) for gap in audit.gaps],
        **{f"mutants_{name}": count for name, count in audit.mutants._asdict().items()},
        "unreached": audit.unreached,
        "cases": [case._asdict() for case in audit.cases],
        "smallest_set": audit.smallest_set,
        "is_worth_complete": audit.is_worth_complete,
        **audit.time_range._asdict(),
        "checker_probes": audit.checker_probes,
        "added": tuple(map(display_path, audit.added)),
        "held": tuple(map(display_path, audit.held)),
    }


def _gap_fields(gap: Gap, audit: Audit) -> Fields:
    return {
        "kind": gap.kind,
        "summary": gap.summary,
        "open": gap in audit.open_gaps,
        "confirmed": audit.is_certain(gap),
        "solver": gap.solver or None,
        **(gap.edit._asdict() if gap.edit else dict.fromkeys(Edit._fields)),
        "detail": gap.detail,
        "input": as_text(gap.input),
        "expected": None if gap.answer is None else as_text(gap.answer),
        "case_file": gap.closed_by and display_path(gap.closed_by),
        "held_file": gap.held_as and display_path(gap.held_as),
    }


VIEW = AuditView

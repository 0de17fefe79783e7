"""The names that `import judge` offers."""

from judge.api.functions import (
    audit,
    bench,
    exhaust,
    explain,
    export,
    fuzz,
    gen,
    run,
    slowest,
    spec,
)
from judge.api.results import (
    AuditReport,
    CaseReport,
    CaseWorthReport,
    Counterexample,
    FixReport,
    GapReport,
    GroupReport,
    ProblemReport,
    Report,
    SelfCheckReport,
    SolverReport,
    StartUpReport,
    SuspectReport,
    WorstInputReport,
)
from judge.api.session import Session
from judge.api.sources import Source
from judge.api.strategy import strategy
from judge.model.errors import JudgeError
from judge.model.verdict import Verdict

__all__ = [
    "AuditReport",
    "CaseReport",
    "CaseWorthReport",
    "Counterexample",
    "FixReport",
    "GapReport",
    "GroupReport",
    "JudgeError",
    "ProblemReport",
    "Report",
    "SelfCheckReport",
    "Session",
    "SolverReport",
    "Source",
    "StartUpReport",
    "SuspectReport",
    "Verdict",
    "WorstInputReport",
    "audit",
    "bench",
    "exhaust",
    "explain",
    "export",
    "fuzz",
    "gen",
    "run",
    "slowest",
    "spec",
    "strategy",
]

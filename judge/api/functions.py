"""The commands as functions, each with a session of its own."""

from typing import Unpack

from judge.api.keyword_types import (
    AuditKeywords,
    BenchKeywords,
    ExhaustKeywords,
    ExplainKeywords,
    ExportKeywords,
    FuzzKeywords,
    GenKeywords,
    PathLike,
    RunKeywords,
    SlowestKeywords,
    SpecKeywords,
    Targets,
)
from judge.api.results import Report
from judge.api.session import Session


def run(*targets: Targets, **keywords: Unpack[RunKeywords]) -> Report:
    """Judge solvers on cases, as `judge run` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.run(*targets, **keywords)


def fuzz(*targets: Targets, **keywords: Unpack[FuzzKeywords]) -> Report:
    """Find the smallest input that each solver fails, as `judge fuzz` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.fuzz(*targets, **keywords)


def explain(*targets: Targets, **keywords: Unpack[ExplainKeywords]) -> Report:
    """Name each failing solver's faulty line and try a fix, as `judge explain` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.explain(*targets, **keywords)


def exhaust(*targets: Targets, **keywords: Unpack[ExhaustKeywords]) -> Report:
    """Try every input of a finite space, as `judge exhaust` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.exhaust(*targets, **keywords)


def bench(*targets: Targets, **keywords: Unpack[BenchKeywords]) -> Report:
    """Rank the right solvers by their time, as `judge bench` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.bench(*targets, **keywords)


def slowest(*targets: Targets, **keywords: Unpack[SlowestKeywords]) -> Report:
    """Find the input that costs each solver most, as `judge slowest` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.slowest(*targets, **keywords)


def audit(*targets: Targets, **keywords: Unpack[AuditKeywords]) -> Report:
    """Find what a problem's cases would let through, as `judge audit` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.audit(*targets, **keywords)


def export(target: Targets, destination: PathLike, **keywords: Unpack[ExportKeywords]) -> Report:
    """Write a Kattis package, as `judge export` does."""
    with Session(jobs=keywords.get("jobs")) as session:
        return session.export(target, destination, **keywords)


def spec(*target: Targets, **keywords: Unpack[SpecKeywords]) -> str:
    """The spec of a problem's input, as `judge spec` prints it."""
    with Session() as session:
        return session.spec(*target, **keywords)


def gen(*target: Targets, **keywords: Unpack[GenKeywords]) -> str:
    """One legal input, as `judge gen` prints it."""
    with Session() as session:
        return session.gen(*target, **keywords)

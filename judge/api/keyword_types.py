"""The types of the API's keywords. `python -m tests.support.keyword_types` writes this file."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Literal, TypedDict

from judge.api.sources import Source

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PathLike = str | os.PathLike[str]
Program = PathLike | Source
Targets = Program | Iterable[Program]
Pair = tuple[str | bytes, str | bytes | None]  # an input and its answer
Record = Mapping[str, object] | Iterable[Mapping[str, object]]  # of a data set
Cases = PathLike | Iterable[Pair] | Mapping[str, Pair] | Record


class SessionKeywords(TypedDict, total=False):
    time_limit: float | None
    memory_limit: float | None
    output_limit: float | None
    compare: Literal["tokens", "lines", "exact", "unordered-tokens", "unordered-lines"] | None
    tolerance: float | None
    ignore_case: bool
    jobs: int | None
    cold: bool
    language: str | None
    flags: str | Sequence[str] | None
    sanitize: bool
    sandbox: bool
    cluster: str | None
    no_cache: bool


class CommonKeywords(SessionKeywords, total=False):
    problem: str | None
    solver: str | Sequence[str] | None
    cases: Cases | None
    function: str | None
    input_file: str | None
    output_file: str | None
    checker: Program | None
    interactor: Program | None
    protocol: Literal["testlib", "kattis", "oj"] | None
    objective: Literal["max", "min"] | None
    html: PathLike | None
    json: PathLike | None
    junit: PathLike | None
    csv: PathLike | None


class RunKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    case: str | Sequence[str] | None
    all_cases: bool
    fail_fast: bool


class FuzzKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    subtask: str | None
    against: Program | None
    time: float | None
    no_save: bool
    seed: int | None


class ExplainKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    subtask: str | None
    against: Program | None
    time: float | None
    no_save: bool
    seed: int | None
    patch: PathLike | None


class BenchKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    case: str | Sequence[str] | None
    time: float | None


class ExhaustKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    spec: PathLike | None
    validator: Program | None
    against: Program | None
    time: float | None
    no_save: bool


class SlowestKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    subtask: str | None
    time: float | None
    no_save: bool
    seed: int | None


class AuditKeywords(CommonKeywords, total=False):
    feedback: PathLike | None
    show_cases: bool
    statement: PathLike | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    subtask: str | None
    time: float | None
    add: bool
    seed: int | None


class ExportKeywords(CommonKeywords, total=False):
    spec: PathLike | None


class SpecKeywords(TypedDict, total=False):
    problem: str | None
    statement: PathLike | None
    cases: Cases | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    flags: str | Sequence[str] | None
    sources: bool


class GenKeywords(TypedDict, total=False):
    problem: str | None
    statement: PathLike | None
    cases: Cases | None
    spec: PathLike | None
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"
    validator: Program | None
    flags: str | Sequence[str] | None
    subtask: str | None
    seed: int | None
    size: int | Literal["max"] | None

"""The API's keyword arguments, and how they become Options. Each is a flag, spelt with `_`."""

import os
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from judge.api.cases import inline_cases
from judge.api.sources import InlinePrograms, Source
from judge.model.checking import Mode, Protocol
from judge.model.errors import JudgeError
from judge.model.limits import MAX_JOBS
from judge.model.options import Options
from judge.model.problem import Solver
from judge.reporting.writers import WRITERS
from judge.storage.schema import Table
from judge.workflows.planning.plans import load_languages

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PathLike = str | os.PathLike[str]
Program = PathLike | Source
Targets = Program | Iterable[Program]
Pair = tuple[str | bytes, str | bytes | None]  # an input and its answer
Record = Mapping[str, Sequence[str | bytes] | None]  # a list of inputs, and a list of outputs
Cases = PathLike | Iterable[Pair] | Mapping[str, Pair] | Record


class SessionKeywords(TypedDict, total=False):
    time_limit: float | None
    memory_limit: float | None
    output_limit: float | None
    compare: Literal["tokens", "lines", "exact"] | None
    tolerance: float | None
    ignore_case: bool
    flags: str | Sequence[str] | None
    language: str | None
    jobs: int | None
    cold: bool
    sanitize: bool
    sandbox: bool
    cluster: str | None
    no_cache: bool


class CommonKeywords(SessionKeywords, total=False):
    problem: str | None
    solver: str | Sequence[str] | None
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


class CaseKeywords(CommonKeywords, total=False):
    cases: Cases | None
    case: str | Sequence[str] | None


class RunKeywords(CaseKeywords, total=False):
    all_cases: bool
    fail_fast: bool


class BenchKeywords(CaseKeywords, total=False):
    time: float | None


class InputKeywords(TypedDict, total=False):
    cases: Cases | None
    spec: PathLike | None
    statement: PathLike | None
    validator: Program | None


class GeneratorKeywords(InputKeywords, total=False):
    gen: "Program | Callable[[Random], str] | SearchStrategy[str] | None"


class ExhaustKeywords(CommonKeywords, InputKeywords, total=False):
    against: Program | None
    time: float | None
    no_save: bool


class FuzzKeywords(ExhaustKeywords, GeneratorKeywords, total=False):
    seed: int | None


class SlowestKeywords(CommonKeywords, GeneratorKeywords, total=False):
    time: float | None
    seed: int | None
    no_save: bool


class AuditKeywords(CommonKeywords, GeneratorKeywords, total=False):
    time: float | None
    seed: int | None
    add: bool


class SpecKeywords(GeneratorKeywords, total=False):
    problem: str | None
    flags: str | Sequence[str] | None


class GenKeywords(SpecKeywords, total=False):
    seed: int | None
    size: int | Literal["max"] | None


KEYWORDS = {
    "spec": SpecKeywords.__optional_keys__,
    "gen": GenKeywords.__optional_keys__,
    "session": SessionKeywords.__optional_keys__,
    "run": RunKeywords.__optional_keys__,
    "fuzz": FuzzKeywords.__optional_keys__,
    "exhaust": ExhaustKeywords.__optional_keys__,
    "bench": BenchKeywords.__optional_keys__,
    "slowest": SlowestKeywords.__optional_keys__,
    "audit": AuditKeywords.__optional_keys__,
}
_NUMBERS = "time_limit", "memory_limit", "output_limit", "time"
_SWITCHES = (
    *("all_cases", "fail_fast", "ignore_case", "no_save", "add"),
    *("cold", "sanitize", "sandbox", "no_cache"),
)
_TEXTS = "problem", "cases", "spec", "statement", "input_file", "output_file", "language", "cluster"
_ROLES = {"against": "reference", "gen": "generator"}
_ROLES |= {role: role for role in ("checker", "interactor", "validator")}


def options_from(
    command: str,
    targets: tuple[object, ...],
    keywords: Mapping[str, object],
    defaults: Mapping[str, object] = {},
) -> Options:
    """Raises JudgeError for wrong usage. A keyword that is None counts as not given."""
    Table(keywords).allow_only(KEYWORDS[command])
    values = {**defaults}
    values |= {key: _plain(value) for key, value in keywords.items() if value is not None}
    given = _targets(targets)
    paths = tuple(target for target in given if isinstance(target, str))
    fields: dict[str, Any] = {"command": command, "targets": paths}
    if not isinstance(values.get("cases", ""), str):
        fields["inline_cases"] = tuple(inline_cases(values.pop("cases")))
    if not isinstance(values.get("gen", ""), str | Source):
        from judge.api.generator_module import generator_module  # it brings cloudpickle

        values["gen"], fields["gen_is_module"] = generator_module(values["gen"]), True
    table = Table(values)
    fields |= {key: table.number(key) for key in _NUMBERS}
    fields |= {key: table.flag(key) for key in _SWITCHES}
    fields |= {key: table.text(key) for key in _TEXTS}
    flags = values.get("flags")
    fields["flags"] = (
        (flags,) if isinstance(flags, str) else tuple(map(shlex.quote, table.words("flags")))
    )
    fields |= {key: table.get(key, (str, Source), "a path or a judge.Source") for key in _ROLES}
    fields |= _inline_programs([target for target in given if isinstance(target, Source)], fields)
    for key in ("solver", "case"):
        fields[key] = (values[key],) if isinstance(values.get(key), str) else table.words(key)
    return Options(
        compare=table.text("compare", (Mode.TOKENS, Mode.LINES, Mode.EXACT)),
        tolerance=table.number("tolerance", may_be_zero=True),
        protocol=table.text("protocol", list(Protocol)),
        objective=table.text("objective", ("max", "min")),
        seed=table.get("seed", int, "a whole number"),
        size="max" if values.get("size") == "max" else table.integer("size", minimum=1),
        jobs=table.integer("jobs", minimum=1, maximum=MAX_JOBS),
        reports={name: file for name in WRITERS if (file := table.text(name)) is not None},
        keeps_all_output=True,
        **fields,
    )


def _plain(value: object) -> object:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else value


def _targets(given: tuple[object, ...]) -> tuple[str | Source, ...]:
    targets = []
    for item in given:
        is_many = isinstance(item, Iterable) and not isinstance(item, str | bytes)
        for target in map(_plain, item if isinstance(item, Iterable) and is_many else [item]):
            if not isinstance(target, str | Source):
                raise JudgeError(f"a target must be a path or a judge.Source, not {target!r:.80}")
            if isinstance(target, str) and ("\n" in target or "\0" in target):
                raise JudgeError(
                    f"{target!r:.40} is not a path; give code as judge.Source(text, language)"
                )
            targets.append(target)
    if given and not targets:  # which must not come to mean the whole workspace
        raise JudgeError("the list of targets is empty")
    return tuple(targets)


def _inline_programs(solvers: list[Source], fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of Options that give each Source a path."""
    helpers = {key: fields[key] for key in _ROLES if isinstance(fields[key], Source)}
    if not solvers and not helpers:
        return {}
    languages = load_languages(Options(targets=fields["targets"], sandbox=fields["sandbox"]))
    programs, named = InlinePrograms(languages), dict[str, Solver]()
    for number, source in enumerate(solvers, start=1):
        name = source.name or (f"source-{number}" if solvers[1:] else "source")
        if name in named:
            raise JudgeError(f"two sources are called '{name}'; give each a name of its own")
        named[name] = Solver(name, programs.add(source, name, is_solver=True))
    paths = {
        key: str(programs.add(source, _ROLES[key], is_solver=False))
        for key, source in helpers.items()
    }
    return paths | {"inline_solvers": tuple(named.values()), "bundles": programs.bundles}

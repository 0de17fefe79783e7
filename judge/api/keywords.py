"""Turn the API's keyword arguments into Options. Each is a flag, spelt with `_`."""

import os
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from judge.api.cases import inline_problem, is_path
from judge.api.sources import InlinePrograms, Source
from judge.model.command import Command
from judge.model.errors import JudgeError
from judge.model.options import OPTIONS, Kind, Options, options_of
from judge.model.problem import Solver
from judge.reporting.writers import WRITERS, writers_of
from judge.storage.schema import Table
from judge.workflows.planning.plans import load_languages


def keywords_of(command: Command | None) -> list[str]:
    """Without a command, those of a session."""
    if command is None:
        return [name for name, option in OPTIONS.items() if option.is_session_default]
    names = [name for name, option in options_of(command).items() if option.is_keyword]
    return [*names, *writers_of(command)]


def options_from(
    command: Command | None,
    targets: tuple[object, ...],
    keywords: Mapping[str, object],
    defaults: Mapping[str, object] = {},
) -> Options:
    """Raises JudgeError for wrong usage. A keyword that is None counts as not given."""
    Table(keywords).allow_only(keywords_of(command))
    values = {**defaults}
    values |= {key: _plain(value) for key, value in keywords.items() if value is not None}
    given = _targets(targets)
    fields: dict[str, Any] = {"command": command} if command else {}
    fields["targets"] = tuple(target for target in given if isinstance(target, str))
    if not is_path(values.get("cases", "")):
        fields["inline_cases"] = inline_problem(values.pop("cases"))
    if not isinstance(values.get("gen", ""), str | Source):
        from judge.api.generator_module import generator_module  # it brings cloudpickle

        values["gen"], fields["gen_is_module"] = generator_module(values["gen"]), True
    table = Table(values)
    fields |= {key: _checked(table, key, values[key]) for key in OPTIONS if key in values}
    fields |= _inline_programs([target for target in given if isinstance(target, Source)], fields)
    reports = {name: file for name in WRITERS if (file := table.text(name)) is not None}
    return Options(reports=reports, keeps_all_output=True, **fields)


def _checked(table: Table, key: str, value: object) -> object:
    option = OPTIONS[key]
    match option.kind:
        case Kind.SWITCH:
            return table.flag(key)
        case Kind.NUMBER | Kind.NUMBER_OR_ZERO:
            return table.number(key, may_be_zero=option.kind is Kind.NUMBER_OR_ZERO)
        case Kind.INTEGER:
            return table.get(key, int, "a whole number")
        case Kind.SIZE if value == "max":
            return value
        case Kind.COUNT | Kind.SIZE:
            return table.integer(key, minimum=1, maximum=option.maximum)
        case Kind.PATTERNS | Kind.FLAGS if isinstance(value, str):
            return (value,)
        case Kind.PATTERNS:
            return table.words(key)
        case Kind.FLAGS:
            return tuple(map(shlex.quote, table.words(key)))
        case Kind.PROGRAM | Kind.GENERATOR:
            return table.get(key, (str, Source), "a path or a judge.Source")
    return table.text(key, option.choices)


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
    helpers = {key: value for key, value in fields.items() if isinstance(value, Source)}
    if not solvers and not helpers:
        return {}
    languages = load_languages(
        Options(targets=fields["targets"], sandbox=fields.get("sandbox", False))
    )
    programs, named = InlinePrograms(languages), dict[str, Solver]()
    for number, source in enumerate(solvers, start=1):
        name = source.name or (f"source-{number}" if solvers[1:] else "source")
        if name in named:
            raise JudgeError(f"two sources are called '{name}'; give each a name of its own")
        named[name] = Solver(name, programs.add(source, name, is_solver=True))
    paths = {
        key: str(programs.add(source, OPTIONS[key].role or key, is_solver=False))
        for key, source in helpers.items()
    }
    return paths | {"inline_solvers": tuple(named.values()), "bundles": programs.bundles}

"""Read a problem's folder: its cases, and its problem.toml, reference and inputs.py if any."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import text_of
from judge.checking.function import is_function
from judge.formats import subtasks
from judge.formats.case_files import check_case_count, find_cases
from judge.formats.cph import prob_files
from judge.formats.misnamed import PROBLEM_SETTINGS, misnamed_files
from judge.model.building import NamedFiles
from judge.model.checking import CHECK_FILE, Checking, Comparison, Mode, Protocol, Setting
from judge.model.functions import Function
from judge.model.limits import Allowance, Limits, Overrides
from judge.model.plan import Diagnostics
from judge.model.problem import Case, Generation, Group, Multitest, Problem, group_of, grouped
from judge.storage.files import FileError, display_path, is_ignored
from judge.storage.schema import Table, read_toml

_KEYS = (
    *("time_limit", "memory_limit", "output_limit", "helper_time_limit", "languages"),
    *("compare", "tolerance", "checker", "interactor", "protocol", "reference"),
    *("ignore_case", "input_file", "output_file", "generated", "multitest", "url", "function"),
    *subtasks.KEYS,
)
_LARGEST = 10**9  # a size that no limit is above


def read_problem(
    cases: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    """`cases` is the folder, or one case's file in it."""
    folder = cases if cases.is_dir() else cases.parent
    path = folder / PROBLEM_SETTINGS
    settings = read_toml(path) if path.exists() else Table({}, path)
    settings.allow_only(_KEYS)
    settings.text("url")
    found = find_cases(cases, solver_stems)
    diagnostics.warn(*misnamed_files(folder), *found.warnings)
    for file in prob_files(folder) if folder == cases else ():
        diagnostics.warn(f"{display_path(file)} is not used; name it with --cases")
    inputs, spec = folder / "inputs.py", folder / "input.spec"
    generated = tuple(_generated(settings, found.cases)) if folder == cases else ()
    for generation in filter(None, (group.generation for group in generated)):
        files = [spec] if generation.size else [inputs] if generation.function else [spec, inputs]
        if not any(map(Path.is_file, files)):
            names = " or ".join(map(display_path, files))
            settings.refuse("generated", f"needs {names}, which does not exist")
    limits = Overrides(*map(settings.number, ("time_limit", "memory_limit", "output_limit")))
    problem = Problem(
        name=folder.resolve().name,
        groups=grouped(found.cases) + generated,
        limits=limits.apply(Limits()),
        own_limits=limits,
        allowances=dict(_allowances(settings.table("languages"), languages)),
        helper_seconds=settings.number("helper_time_limit"),
        checking=Checking(
            comparison=_comparison(settings),
            checkers=tuple(
                filter(None, [settings.file("checker") or _default_checker(settings, folder)])
            ),
            interactor=settings.file("interactor"),
            protocol=Protocol(settings.text("protocol", list(Protocol)) or Protocol.TESTLIB),
            given=frozenset(own for own in Setting if own in settings.values),
        ),
        named_files=_named_files(settings),
        function=Function(name=settings.text("function") or ""),
        reference=settings.file("reference") or _default_reference(folder, languages),
        inputs=inputs if inputs.is_file() else None,
        spec=spec if spec.is_file() else None,
        statement=next(filter(Path.is_file, [folder / "README.md"]), None),
        multitest=_multitest(settings),
    )
    return subtasks.with_scores(problem, settings, has_all_cases=folder == cases)


def _comparison(settings: Table) -> Comparison:
    mode = Mode(
        settings.text("compare", [own for own in Mode if own is not Mode.KATTIS]) or Mode.TOKENS
    )
    tolerance = settings.number("tolerance", may_be_zero=True)
    if mode is Mode.EXACT and tolerance is not None:
        settings.refuse("tolerance", "cannot go with compare = 'exact'")
    return Comparison(mode, tolerance, bool(settings.get("ignore_case", bool, "true or false")))


def _default_checker(settings: Table, folder: Path) -> Path | None:
    path = folder / CHECK_FILE
    is_wanted = path.is_file() and not settings.file("interactor")
    return path if is_wanted and is_function(text_of(path)) else None


def _named_files(settings: Table) -> NamedFiles:
    names = NamedFiles(settings.text("input_file") or "", settings.text("output_file") or "")
    for key, known in (("input_file", names._replace(output="")), ("output_file", names)):
        if error := known.error():
            settings.refuse(key, f"is wrong: {error}")
    return names


def _multitest(settings: Table) -> Multitest | None:
    if "multitest" not in settings.values:
        return None
    table = settings.table("multitest")
    table.allow_only(("lines_per_test", "max_tests"))
    lines_per_test = table.integer("lines_per_test", minimum=1) or 1
    return Multitest(lines_per_test, table.integer("max_tests", minimum=1))


def _allowances(settings: Table, languages: Languages) -> Iterator[tuple[str, Allowance]]:
    settings.allow_only(languages.ids)
    for language, table in settings.tables():
        table.allow_only(("time_multiplier", "extra_memory"))
        extra_memory = table.number("extra_memory", may_be_zero=True)
        yield language, Allowance(table.number("time_multiplier") or 1.0, extra_memory or 0.0)


def _generated(settings: Table, stored: list[Case]) -> Iterator[Group]:
    stored_groups, count = {group_of(case.name) for case in stored}, len(stored)
    groups = settings.table("generated")
    for name, table in groups.tables():
        table.allow_only(("cases", "function", "seed", "size"))
        if not name or "/" in name:
            groups.refuse(name, "is no name for a group: it must be a word without '/'")
        if name in stored_groups:
            groups.refuse(name, "is also a folder of cases; rename one of them")
        cases_wanted = table.integer("cases", minimum=1) or 1
        check_case_count(count := count + cases_wanted, settings.path or Path())
        cases = tuple(Case(f"{name}/{number}", b"") for number in range(1, cases_wanted + 1))
        seed = table.integer("seed", minimum=0) or 0
        is_largest = table.values.get("size") == "max"
        size = _LARGEST if is_largest else table.integer("size", minimum=1, maximum=_LARGEST)
        if size and table.text("function"):
            table.refuse("size", "is for input.spec, so it cannot go with 'function'")
        yield Group(name, cases, Generation(table.text("function") or None, seed, size))


def _default_reference(folder: Path, languages: Languages) -> Path | None:
    named = (folder / name for name in sorted(os.listdir(folder)) if name.startswith("reference."))
    paths = (path for path in named if path.stem == "reference" and not is_ignored(path.name))
    found = list(filter(languages.of, paths))
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise FileError(folder, f"has {names}; choose with 'reference' in problem.toml")
    return found[0] if found else None

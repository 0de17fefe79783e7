"""Read each problem that a request names, and choose its solvers and cases."""

import os
from collections import Counter
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.case_files import find_cases
from judge.formats.registry import read_problem
from judge.formats.solver_files import FoundSolvers, find_solvers, isolated_bundles
from judge.formats.workspace import ProblemSource, find_config, is_package, package_of
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.plan import Diagnostics, Plan
from judge.model.problem import Groups, Problem, Solver, grouped
from judge.storage.files import FileError, display_path
from judge.workflows.planning.overrides import apply_options
from judge.workflows.planning.selection import select_cases, select_solvers
from judge.workflows.planning.targets import resolve_targets

_DEFAULT_SECONDS = 20

Planned = list[tuple[Plan, Diagnostics]]


def load_languages(options: Options) -> Languages:
    """With the judge.toml nearest to the current folder or, failing that, to a target."""
    # Its commands are trusted, so it must not come with an untrusted target.
    words = () if options.sandbox else options.targets
    starts = (Path(os.path.abspath(start)) for start in (".", *words))
    return Languages(next(filter(None, map(find_config, starts)), None))


def make_plans(options: Options, languages: Languages) -> Planned:
    targets = resolve_targets(options, languages)
    if len(targets) > 1 and (options.gen or options.against):
        raise JudgeError("--gen and --against are for one problem: name it, or name its solvers")
    planned: Planned = []
    for source, named in targets.items():
        plan = _plan(source, named, options, languages, diagnostics := Diagnostics())
        planned.append((apply_options(plan, options), diagnostics))
    for select, patterns in ((select_solvers, options.solver), (select_cases, options.case)):
        if patterns:
            plans, all_diagnostics = zip(*planned, strict=True)
            pairs = zip(select(plans, patterns), all_diagnostics, strict=True)
            planned = [(plan, diagnostics) for plan, diagnostics in pairs if plan]
    seconds = options.time / len(planned) if options.time else _DEFAULT_SECONDS
    return [(plan._replace(seconds=seconds), diagnostics) for plan, diagnostics in planned]


def _plan(
    source: ProblemSource | None,
    named: FoundSolvers,
    options: Options,
    languages: Languages,
    diagnostics: Diagnostics,
) -> Plan:
    stems = [solver.path.stem for solver in named.solvers]
    folder = options.cases_folder
    if source is None and folder:
        source = ProblemSource(folder)
        if package := package_of(folder):
            named.warnings.append(
                f"{display_path(folder)} is read as plain files; name "
                f"{display_path(package.folder)} to use that package's limits and validators"
            )
    is_elsewhere = bool(source and folder and folder.resolve() != source.folder.resolve())
    has_other_cases = is_elsewhere or options.inline_cases is not None
    if source is None:
        problem = Problem(Path(named.solvers[0].name).stem)
    else:
        # Warnings about cases that will not run are of no use.
        is_unused = has_other_cases and not is_package(source.folder)
        problem = _read(source, languages, Diagnostics() if is_unused else diagnostics, stems)
    groups = _other_cases(problem, options, stems, diagnostics) if has_other_cases else None
    found = _solvers(problem, source, named, languages)
    diagnostics.warn(*found.warnings)
    on_disk = [solver for solver in found.solvers if solver.path not in options.bundles]
    # The sandbox isolates each solver by itself, and more strictly.
    bundles = {} if options.sandbox else isolated_bundles(on_disk, languages)
    if problem.bundle_of:
        paths = (solver.path for solver in on_disk if solver.path not in problem.bundles)
        bundles |= {path: bundle for path in paths if (bundle := problem.bundle_of(path))}
        if options.inline_solvers:
            diagnostics.warn("the package's include/ is not added to a solver held as a string")
    return Plan(
        problem=problem,
        solvers=_distinct(found.solvers),
        groups=problem.groups if groups is None else groups,
        has_all_cases=not (has_other_cases and source),
        limits=problem.limits,
        checking=problem.checking,
        reference=problem.reference,
        bundles={**bundles, **problem.bundles, **options.bundles},
    )


def _read(
    source: ProblemSource, languages: Languages, diagnostics: Diagnostics, stems: list[str]
) -> Problem:
    folder, problem = source.folder, Problem("")
    if folder.is_dir():
        problem = read_problem(folder, languages, diagnostics, stems)
    if source.solutions is None:
        return problem
    return problem._replace(name=folder.name, folder=None if problem.package else folder)


def _other_cases(
    problem: Problem, options: Options, stems: list[str], diagnostics: Diagnostics
) -> Groups:
    cases, prefix = options.inline_cases or (), ""
    if folder := options.cases_folder:
        found = find_cases(folder, stems)
        diagnostics.warn(*found.warnings)
        cases = tuple(found.cases)
        prefix = f"{folder.name}/" if problem.package else ""  # apart from the package's own
    settings = problem.settings
    return grouped(case._replace(name=prefix + case.name, settings=settings) for case in cases)


def _solvers(
    problem: Problem, source: ProblemSource | None, named: FoundSolvers, languages: Languages
) -> FoundSolvers:
    """Those that were named, or else all of the problem's."""
    if named.solvers or named.submissions:
        found = FoundSolvers(_submissions_at(named.submissions, problem))
        found.add(named)
        return found
    found = FoundSolvers(list(problem.submissions))
    if source and source.solutions and source.solutions.is_dir():
        found.add(find_solvers(source.solutions, languages))
    return found


def _submissions_at(paths: list[Path], problem: Problem) -> list[Solver]:
    def lies_at(solver: Solver, path: Path) -> bool:
        return solver.path.is_relative_to(path) or path.is_relative_to(solver.path)

    solvers = problem.submissions
    for path in paths:
        if solvers and not any(lies_at(solver, path) for solver in solvers):
            cause = "the package has no submission that is judged there"
            raise FileError(path, f"{cause}")
    return [solver for solver in solvers if any(lies_at(solver, path) for path in paths)]


def _distinct(solvers: list[Solver]) -> tuple[Solver, ...]:
    """Each solver once, and under its path if another has the same file name."""
    once = dict.fromkeys(solvers)
    uses = Counter(solver.name for solver in once)
    return tuple(
        solver._replace(name=display_path(solver.path)) if uses[solver.name] > 1 else solver
        for solver in once
    )

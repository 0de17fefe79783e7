"""Read each problem that a request names, and choose its solvers and cases."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import text_of
from judge.checking.function import is_function
from judge.formats.case_files import find_cases
from judge.formats.misnamed import PROBLEM_SETTINGS, misnamed_files
from judge.formats.registry import is_cph, is_package, is_record, read_problem
from judge.formats.solver_files import FoundSolvers, find_solvers, isolated_bundles
from judge.formats.subtasks import with_objective
from judge.formats.workspace import CONFIG_NAME, ProblemSource, find_config, package_of
from judge.model.checking import CHECK_FILE, Comparison
from judge.model.errors import JudgeError
from judge.model.options import Options
from judge.model.plan import Diagnostics, Plan
from judge.model.problem import Bundle, Problem, Solver, cases_in, grouped
from judge.model.scoring import Objective
from judge.storage.files import FileError, display_path, is_unpacked
from judge.workflows.planning.compilers import with_flags, with_language
from judge.workflows.planning.functions import with_function
from judge.workflows.planning.overrides import apply_options
from judge.workflows.planning.selection import select_cases, select_solvers, with_expected_score
from judge.workflows.planning.statement import with_statement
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
    is_for_one = options.spec or options.statement or options.destination
    if len(targets) > 1 and (is_for_one or not options.needs_solvers):
        raise JudgeError("this is for one problem, and there are several: name it")
    if len(targets) > 1 and (options.gen or options.against):
        raise JudgeError("--gen and --against are for one problem: name it, or name its solvers")
    planned: Planned = []
    for source, named in targets.items():
        plan = _plan(source, named, options, languages, diagnostics := Diagnostics())
        plan = with_statement(apply_options(plan, options), options)
        diagnostics.warn(*_unused_checker(plan, options))
        planned.append((plan, diagnostics))
    for select, patterns in ((select_solvers, options.solver), (select_cases, options.case)):
        if patterns:
            plans, all_diagnostics = zip(*planned, strict=True)
            pairs = zip(select(plans, patterns), all_diagnostics, strict=True)
            planned = [(plan, diagnostics) for plan, diagnostics in pairs if plan]
    seconds = options.time / len(planned) if options.time else _DEFAULT_SECONDS
    ready = [plan._replace(seconds=seconds) for plan, _ in planned]
    if options.language:
        ready = with_language(ready, options.language, languages)
    ready = [with_function(plan, options, languages) for plan in ready]
    if options.flags:
        ready = with_flags(ready, options, languages)
        if ready[0].flags and not ready[0].flagged_languages:
            planned[0][1].warn("--flags has no effect: no program here has a compiler")
    planned[0][1].warn(*misnamed_files(Path.cwd(), CONFIG_NAME))
    return [(plan, diagnostics) for plan, (_, diagnostics) in zip(ready, planned, strict=True)]


def _plan(
    source: ProblemSource | None,
    named: FoundSolvers,
    options: Options,
    languages: Languages,
    diagnostics: Diagnostics,
) -> Plan:
    stems = [solver.path.stem for solver in named.solvers]
    folder = options.cases_path
    if source is None and folder:
        source = ProblemSource(folder)
    elif source and not source.solutions and not is_package(source.folder):
        diagnostics.notes.append(f"Took the cases in {display_path(source.folder)}.")
    if is_plain := source and not source.solutions and not is_package(source.folder):
        diagnostics.warn(*_unused_settings(source.folder))
    is_elsewhere = bool(source and folder and folder.resolve() != source.folder.resolve())
    has_other_cases = is_elsewhere or options.inline_cases is not None
    if source is None:
        first = next(iter(named.solvers), Solver(Path.cwd().name, Path.cwd() / "any"))
        title = "" if first.path in options.bundles else first.path.parent.name
        problem = Problem(Path(first.name).stem, title)
    else:
        # Warnings about cases that will not run are of no use.
        is_unused = has_other_cases and not is_package(source.folder)
        problem = _read(source, languages, Diagnostics() if is_unused else diagnostics, stems)
    if options.objective:
        problem = with_objective(problem, Objective(options.objective))
    groups, scoring, checking = problem.groups, problem.scoring, problem.checking
    function = problem.function
    if has_other_cases:
        other = _other_cases(problem, options, languages, stems, diagnostics)
        groups, function = other.groups, other.function if other.function.is_expected else function
        if checking.comparison == Comparison():
            checking = checking._replace(comparison=other.checking.comparison)
        objective = scoring and scoring.is_heuristic and scoring.objective
        scoring = (
            with_objective(problem._replace(groups=groups), objective).scoring
            if objective
            else None
        )
    found = _solvers(problem, source, named, languages)
    for pattern, score in problem.expected_scores.items() if not named.solvers else ():
        if all(with_expected_score(each, {pattern: score}) == each for each in found.solvers):
            diagnostics.warn(f"'{pattern}' in [expected_scores] matches no solver")
    found.solvers = [with_expected_score(each, problem.expected_scores) for each in found.solvers]
    diagnostics.warn(*found.all_warnings(languages))
    on_disk = [solver for solver in found.solvers if solver.path not in options.bundles]
    on_disk = [solver for solver in on_disk if not solver.defect]
    bundles = _bundles(on_disk, found, options, languages)
    if problem.bundle_of:
        paths = (solver.path for solver in on_disk if solver.path not in problem.bundles)
        bundles |= {path: bundle for path in paths if (bundle := problem.bundle_of(path))}
        if options.inline_solvers:
            diagnostics.warn("the package's include/ is not added to a solver held as a string")
    return Plan(
        problem=problem,
        solvers=_distinct(found.solvers),
        groups=groups,
        cases_path=folder or (source.folder if source and is_plain else None),
        named_files=problem.named_files,
        programs=found.bundles,
        has_all_cases=not (has_other_cases and source),
        limits=problem.limits,
        checking=checking,
        function=function,
        scoring=scoring,
        reference=problem.reference,
        bundles={**bundles, **problem.bundles, **options.bundles},
    )


def _unused_settings(cases: Path) -> Iterator[str]:
    """Of a folder that is read as plain files."""
    folder = cases if cases.is_dir() else cases.parent
    if package := package_of(folder):
        yield (
            f"{display_path(cases)} is read as plain files; name "
            f"{display_path(package.folder)} to use that package's limits and validators"
        )
    elif (above := folder.parent / PROBLEM_SETTINGS).is_file():
        yield f"{display_path(above)} is not used; only one in {display_path(folder)}/ would be"


def _unused_checker(plan: Plan, options: Options) -> Iterator[str]:
    """The folder of a solver may be that of several problems, so its check.py is not taken."""
    if plan.solvers and not (plan.checking.programs or plan.problem.package or options.compare):
        path = plan.solvers[0].path.with_name(CHECK_FILE)
        if path.is_file() and is_function(text_of(path)):
            yield f"{display_path(path)} is not used; give it as --checker, if it is this problem's"


def _bundles(
    solvers: list[Solver], found: FoundSolvers, options: Options, languages: Languages
) -> dict[Path, Bundle]:
    """A program runs where it lies, unless it needs a copy. The sandbox copies every one."""
    if options.sandbox:
        return dict(found.bundles)
    single = [solver for solver in solvers if solver.path not in found.bundles]
    linked = {path: bundle for path, bundle in found.bundles.items() if bundle.sources[1:]}
    return isolated_bundles(single, languages) | linked


def _read(
    source: ProblemSource, languages: Languages, diagnostics: Diagnostics, stems: list[str]
) -> Problem:
    folder, problem = source.folder, Problem("")
    if folder.exists():
        problem = read_problem(folder, languages, diagnostics, stems)
    if source.solutions is None:
        name = source.name or problem.name
        is_archive = is_unpacked(folder) and name.lower().endswith((".zip", ".kpp"))
        return problem._replace(name=name[:-4] if is_archive else name)
    return problem._replace(name=folder.name, folder=None if problem.package else folder)


def _other_cases(
    problem: Problem,
    options: Options,
    languages: Languages,
    stems: list[str],
    diagnostics: Diagnostics,
) -> Problem:
    """With the rules that a record has for them."""
    other, prefix = options.inline_cases or Problem(""), ""
    if (folder := options.cases_path) and (is_cph(folder) or is_record(folder)):
        other = read_problem(folder, languages, diagnostics, stems)
    elif folder:
        found = find_cases(folder, stems)
        diagnostics.warn(*found.warnings)
        other = other._replace(groups=grouped(found.cases))
        if problem.package:  # apart from the package's own
            prefix = f"{(folder if folder.is_dir() else folder.parent).name}/"
    settings, cases = problem.settings, cases_in(other.groups)
    renamed = (case._replace(name=prefix + case.name, settings=settings) for case in cases)
    return other._replace(groups=grouped(renamed))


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
    """Each solver once, and under its path if its file's name does not say whose it is."""
    once = dict.fromkeys(solvers)
    uses = Counter(solver.name for solver in once)
    is_class = any(uses[each.name] > 1 or each.defect for each in once if each.student_folder)

    def name_of(solver: Solver) -> str:
        needs_path = uses[solver.name] > 1 or (is_class and solver.student_folder)
        is_file = solver.path != solver.student_folder
        return display_path(solver.path) if needs_path and is_file else solver.name

    return tuple(solver._replace(name=name_of(solver)) for solver in once)

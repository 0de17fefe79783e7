"""Find the problem of a solver that was named without one: by its name, or by nearby cases."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from judge.formats.hand_ins import missing
from judge.formats.nearby_cases import cases_beside
from judge.formats.solver_files import FoundSolvers
from judge.formats.workspace import ProblemSource
from judge.model.problem import Solver
from judge.storage.files import display_path

# The solvers that were named for each problem. The key None holds those that have no problem.
Targets = defaultdict[ProblemSource | None, FoundSolvers]


class ProblemNames:
    """A workspace's problems, as files may be named after them: `Two_Sum.py` for `two-sum`."""

    def __init__(self, problems: Mapping[str, ProblemSource]) -> None:
        self._problems = {_plain(name): source for name, source in problems.items()}

    def of(self, path: Path) -> ProblemSource | None:
        names = path.name if path.is_dir() else path.stem, path.name.partition(".")[0]
        return next(filter(None, map(self._problems.get, map(_plain, names))), None)

    def of_solver(self, solver: Solver) -> ProblemSource | None:
        """In a student's folder, a subfolder may have the name, as in p1/main.py."""
        if solver.path == (student := solver.student_folder):
            return None
        inner = (up for up in solver.path.parents if student and student in up.parents)
        return next(filter(None, map(self.of, (solver.path, *inner))), None)


def assign_by_name(found: FoundSolvers, names: ProblemNames, targets: Targets) -> FoundSolvers:
    """Add to `targets`, and return what is left. If `targets` has problems, only those count."""
    asked = {source for source in targets if source}
    sources = {solver: names.of_solver(solver) for solver in found.solvers}
    students = dict.fromkeys(filter(None, (solver.student_folder for solver in found.solvers)))
    matched = [source for source in dict.fromkeys(sources.values()) if source]
    if not matched or (len(asked) == 1 and not students and len(matched) == 1):
        return found
    for source in (source for source in matched if not asked or source in asked):
        solvers = [solver for solver in found.solvers if sources[solver] == source]
        absent = students.keys() - {solver.student_folder for solver in solvers}
        cause = f"it has no file for {source.folder.name}"
        solvers = [solver._replace(name=display_path(solver.path)) for solver in solvers]
        solvers += [missing(folder, cause) for folder in students if folder in absent]
        targets[source].add(FoundSolvers(solvers, bundles=found.bundles))
    unmatched = [solver for solver in found.solvers if not sources[solver]]
    strays = [solver for solver in unmatched if solver.student_folder and not solver.defect]
    first = next(filter(None, targets), None)
    for solver in strays:
        cause = "is named after no problem, so it is not judged"
        targets[first].warnings.append(f"{display_path(solver.path)} {cause}")
    targets[first].others += found.others
    left = [solver for solver in unmatched if not solver.student_folder]
    return FoundSolvers(left, bundles=found.bundles)


def assign_by_place(found: FoundSolvers, targets: Targets) -> FoundSolvers:
    """Add to `targets` the solvers that have cases beside them, and return the others."""
    left = FoundSolvers()
    for solver in found.solvers:
        if not (places := cases_beside(solver.path)):
            left.solvers.append(solver)
            continue
        taken, *others = places
        unused = [f"{display_path(other.folder)} is not used; see --cases" for other in others]
        own = solver._replace(student_folder=None)
        targets[taken].add(FoundSolvers([own], unused, bundles=found.bundles))
    return left


def _plain(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.casefold())

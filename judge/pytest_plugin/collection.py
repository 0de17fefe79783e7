"""Make a test of each solver that pytest comes across."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from judge.api.results import Report
from judge.api.session import Session
from judge.formats.registry import submissions_folder
from judge.formats.workspace import ProblemSource, find_workspace, package_of, problem_dir_of
from judge.model.errors import JudgeError, describe_error
from judge.model.events import Finished
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Solver
from judge.model.verdict import Verdict
from judge.reporting.formatting import escape_control, escape_lines
from judge.workflows.planning.plans import load_languages, make_plans


class SolverCollection:
    """The hooks that `--judge` adds."""

    def __init__(self, config: pytest.Config) -> None:
        self._session = Session()
        self._plans: dict[ProblemSource, Plan] = {}
        config.add_cleanup(self._session.close)
        if config.args_source is not config.ArgsSource.ARGS:
            _add_solver_folders(config)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """A problem may be called `build` or `dist`, which pytest would pass over."""
        source = _source_of(collection_path)
        return False if source and collection_path == source.solutions else None

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> "_Folder | None":
        if found := self._solver_at(path):
            return _Folder.from_parent(parent, path=path, session_=self._session, found=found)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        """Other collectors are dropped: importing a solver as a test module would run it."""
        others = yield
        if found := self._solver_at(file_path):
            return [_File.from_parent(parent, path=file_path, session_=self._session, found=found)]
        return others

    def _solver_at(self, path: Path) -> tuple[Plan, Solver] | None:
        if (source := _source_of(path)) is None:
            return None
        if source not in self._plans:
            options = Options(targets=(str(source.folder),))
            try:
                ((self._plans[source], _),) = make_plans(options, load_languages(options))
            except (JudgeError, OSError) as error:
                message = "\n".join(escape_lines(describe_error(error)))
                raise pytest.Collector.CollectError(f"judge: {message}") from None
        plan = self._plans[source]
        return next(((plan, solver) for solver in plan.solvers if solver.path == path), None)


class _SolverCollector:
    def __init__(self, session_: Session, found: tuple[Plan, Solver], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._arguments = session_, *found

    def collect(self) -> Iterator["SolverTest"]:
        assert isinstance(self, pytest.Collector)
        yield SolverTest.from_parent(self, name="verdict", arguments=self._arguments)


class _File(_SolverCollector, pytest.File):
    pass


class _Folder(_SolverCollector, pytest.Directory):
    """A package's submission that has several files."""


class SolverTest(pytest.Item):
    """It passes if the solver does as its folder says, which may be to fail."""

    def __init__(self, arguments: tuple[Session, Plan, Solver], **others: Any) -> None:
        super().__init__(**others)
        self._session, self._plan, self._solver = arguments
        self.extra_keyword_matches |= {self._plan.problem.name, self._solver.name}

    def runtest(self) -> None:
        # Cases with no answer need the other solvers' outputs.
        solvers = self._plan.solvers if self._plan.differential_cases() else [self._solver]
        options = Options(targets=tuple(str(solver.path) for solver in solvers))
        try:
            *_, finished = self._session.events(options)
        except (JudgeError, OSError) as error:
            failure = "\n".join(escape_lines(describe_error(error)))
            raise pytest.fail.Exception(failure, pytrace=False) from None
        assert isinstance(finished, Finished)
        (problem,) = finished.results
        own = tuple(result for result in problem.solvers if result.solver.path == self.path)
        if not problem.error and own[0].as_expected:
            if own[0].verdict is Verdict.SKIP and not any(case.agreed for case in own[0].cases):
                skipped = (case.detail for case in own[0].cases if case.verdict is Verdict.SKIP)
                pytest.skip(escape_control(next(skipped, own[0].detail)))
            return
        finished = finished._replace(results=(problem._replace(solvers=own),))
        pytest.fail(str(Report.of(finished, options)).rstrip(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, escape_control(f"{self._plan.problem.name}: {self._solver.name}")


def _source_of(path: Path) -> ProblemSource | None:
    """The problem whose solvers may be at this path."""
    if (problem_dir := problem_dir_of(path)) and path.is_relative_to(problem_dir.solutions):
        return problem_dir.source
    package = package_of(path)
    return package if package and path.is_relative_to(submissions_folder(package.folder)) else None


def _add_solver_folders(config: pytest.Config) -> None:
    """With no paths given, take the whole workspace or package, whatever `testpaths` says."""
    here = config.invocation_params.dir
    if package := package_of(here):
        folder = submissions_folder(package.folder)
    elif root := find_workspace(here):
        folder = root / "solutions"
    else:
        return
    paths = [here / word for word in config.args]
    if not any(folder.is_relative_to(path) or path.is_relative_to(folder) for path in paths):
        config.args.append(str(folder))

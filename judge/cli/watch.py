"""`judge run --watch`: run again whenever a file is saved, with the last failures first."""

import os
import re
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import watchfiles

from judge.api.session import Session
from judge.build.languages import Languages
from judge.build.sources import HEADER_SUFFIXES
from judge.cli.events import print_events
from judge.cli.status import Status, print_error, stop_on_signals
from judge.formats.layouts import role_of
from judge.formats.workspace import find_config
from judge.model.errors import JudgeError
from judge.model.events import Event, Finished, Started
from judge.model.options import Options
from judge.model.plan import Plan
from judge.model.problem import Solver, cases_in
from judge.model.results import ProblemResult
from judge.storage.files import is_ignored, is_unpacked, require_shallow
from judge.workflows.planning.archives import with_archives_unpacked
from judge.workflows.planning.plans import load_languages, make_plans

# Beside sources and cases; a solver's own log must not start another run.
_SUFFIXES_THAT_MATTER = (".toml", ".yaml", ".xml", ".ctd", ".prob", *HEADER_SUFFIXES)


class _Superseded(Exception):
    """A file was saved during the run, so its results are out of date."""


class _Watcher:
    def __init__(self) -> None:
        self.changed = threading.Event()
        self.on_change: Callable[[], None] = lambda: None
        self.languages = Languages()
        self.case_files: set[Path | None] = set()  # whatever their names are
        self._folders: set[Path] = set()  # those that are being watched
        self._missing: set[Path] = set()  # those that were, until they were removed
        self._threads: list[threading.Thread] = []
        self._stop = threading.Event()

    def add(self, folders: Iterable[Path]) -> None:
        folders = (folder for folder in folders if not is_unpacked(folder))
        if fresh := {folder for folder in set(folders) - self._folders if folder.is_dir()}:
            self._folders |= fresh
            ready = threading.Event()
            self._threads.append(threading.Thread(target=self._listen, args=[fresh, ready]))
            self._threads[-1].start()
            ready.wait()

    def wait(self) -> None:
        """Until a file is saved, or a folder that was removed is there again."""
        while not self.changed.wait(0.2) and not any(map(Path.is_dir, self._missing.copy())):
            pass
        self.changed.clear()
        found = set(filter(Path.is_dir, self._missing.copy()))
        self._missing -= found
        self.add(found)

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _listen(self, folders: set[Path], ready: threading.Event) -> None:
        try:
            for changes in watchfiles.watch(
                *folders,
                watch_filter=self._matters,
                recursive=False,
                stop_event=self._stop,
                rust_timeout=50,
                yield_on_timeout=True,  # the first yield shows that it is listening
            ):
                ready.set()
                if changes:
                    gone = {Path(path) for kind, path in changes if kind is kind.deleted}
                    gone = {
                        own for own in self._folders.copy() if any(map(own.is_relative_to, gone))
                    }
                    self._missing |= gone
                    self._folders -= gone
                    self.changed.set()
                    self.on_change()
        except (OSError, RuntimeError) as error:
            print_error(f"cannot watch for changes: {error}")
        finally:
            ready.set()

    def _matters(self, _: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        roles = map(role_of, (path.name, re.sub(r"\d", "", path.parent.name)))
        is_hidden = is_ignored(path.name) and path.suffix != ".prob"
        return not is_hidden and bool(
            path.suffix.lower() in _SUFFIXES_THAT_MATTER
            or any(role and role.looks_like_a_case for role in roles)
            or path in self.case_files
            or path in self._folders
            or path.is_dir()
            or self.languages.of(path)
        )


def watch(options: Options) -> Status:
    stop_on_signals()
    with with_archives_unpacked(options) as unpacked:
        make_plans(unpacked, load_languages(options))  # at first, wrong usage ends the command
    failures: dict[Solver, str] = {}
    is_stopped = False

    def events(session: Session) -> Generator[Event, None, None]:
        with closing(session.events(options._replace(run_first=dict(failures)))) as stream:
            for event in stream:
                if isinstance(event, Started):
                    cases = (case for plan in event.plans for case in cases_in(plan.groups))
                    watcher.case_files = {case.origin for case in cases}
                    pages = (plan.statement for plan in event.plans)
                    watcher.case_files |= {page for page in pages if isinstance(page, Path)}
                    watcher.add(_folders(event.plans))
                elif isinstance(event, Finished):
                    watcher.add(file.parent for file in event.dependencies)
                if watcher.changed.is_set():
                    raise _Superseded
                for result in event.solvers if isinstance(event, ProblemResult) else ():
                    if case := result.first_unexpected:
                        failures[result.solver] = case.name
                    elif result.cases:
                        failures.pop(result.solver, None)
                yield event

    def stop() -> None:
        nonlocal is_stopped
        is_stopped = True
        watcher.on_change()

    with closing(_Watcher()) as watcher:
        while True:
            try:
                watcher.languages = load_languages(options)
                with Session(jobs=options.jobs) as session:
                    watcher.on_change = session.interrupt
                    print_events(events(session), options, stop)
            except _Superseded:
                pass
            except (JudgeError, OSError) as error:
                print_error(error)
            if is_stopped:
                return Status.INTERRUPTED
            if not watcher.changed.is_set():
                print("Watching for changes; Ctrl-C stops.\n", file=sys.stderr, flush=True)
            watcher.wait()


def _folders(plans: Sequence[Plan]) -> Iterator[Path]:
    config = find_config(Path.cwd())
    for plan in plans:
        problem = plan.problem
        files = [config, *plan.checking.programs, plan.reference]
        files += [plan.statement] if isinstance(plan.statement, Path) else []
        files += [solver.path for solver in plan.solvers]
        files += [plan.cases_path if plan.cases_path and plan.cases_path.is_file() else None]
        yield from (file.parent for file in files if file)
        trees = [problem.folder, problem.package, plan.cases_path]
        trees += [plan.cases_path / ".cph"] if plan.cases_path else []
        trees += [problem.folder.parents[1] / "solutions" / problem.name] if problem.folder else []
        for tree in filter(None, trees):
            for parent, folders, _ in os.walk(tree):
                require_shallow(Path(parent))
                folders[:] = [name for name in folders if not is_ignored(name)]
                yield Path(parent)

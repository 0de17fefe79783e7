"""`judge run --watch`: run again whenever a file is saved, with the last failures first."""

import os
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import watchfiles

from judge.build.languages import Languages
from judge.build.sources import HEADER_SUFFIXES
from judge.cli.conduct import conduct
from judge.cli.problems import load_languages, load_problems
from judge.cli.status import Status, complain, stop_on_signals
from judge.formats.layouts import FOLDER_PAIRS, role_of
from judge.formats.workspace import find_config
from judge.model.errors import JudgeError
from judge.model.problem import Problem, Solver
from judge.model.results import Event, ProblemResult
from judge.storage.files import is_ignored
from judge.workflows.context import Resources
from judge.workflows.run.workflow import run

# Beside sources and cases; a solver's own log must not start another run.
_SUFFIXES_THAT_MATTER = (".toml", ".yaml", *HEADER_SUFFIXES)


class _Superseded(Exception):
    """A file was saved during the run, so its results are out of date."""


class _Watcher:
    def __init__(self) -> None:
        self.changed = threading.Event()
        self.on_change: Callable[[], None] = lambda: None
        self.languages = Languages()
        self._folders: set[Path] = set()
        self._threads: list[threading.Thread] = []
        self._stop = threading.Event()

    def add(self, folders: Iterable[Path]) -> None:
        if fresh := {folder for folder in set(folders) - self._folders if folder.is_dir()}:
            self._folders |= fresh
            ready = threading.Event()
            self._threads.append(threading.Thread(target=self._listen, args=[fresh, ready]))
            self._threads[-1].start()
            ready.wait()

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
                    self._folders -= {Path(path) for _, path in changes}  # one may be made anew
                    self.changed.set()
                    self.on_change()
        except (OSError, RuntimeError) as error:
            complain(f"cannot watch for changes: {error}")
        finally:
            ready.set()

    def _matters(self, _: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        return not is_ignored(path.name) and bool(
            path.suffix.lower() in _SUFFIXES_THAT_MATTER
            or role_of(path.name)
            or path.parent.name.lower() in (*FOLDER_PAIRS, *FOLDER_PAIRS.values())
            or path.is_dir()
            or self.languages.of(path)
        )


def watch(arguments: Namespace) -> Status:
    stop_on_signals()
    languages = load_languages(arguments)
    problems = load_problems(arguments, languages)  # at first, wrong usage ends the command
    failures: dict[Solver, str] = {}

    def workflow(resources: Resources) -> Iterator[Event]:
        watcher.on_change = resources.pool.interrupt
        for event in run(problems, resources, all_cases=arguments.all_cases, first=dict(failures)):
            if watcher.changed.is_set():
                break
            if isinstance(event, ProblemResult):
                for result in event.solvers:
                    if case := result.first_unexpected:
                        failures[result.solver] = case.name
                    elif result.cases:
                        failures.pop(result.solver, None)
            yield event
        watcher.on_change = lambda: None
        builds = resources.builder.builds.values()
        watcher.add(Path(file).parent for build in builds for file in build.dependencies)
        if watcher.changed.is_set():
            raise _Superseded

    with closing(_Watcher()) as watcher:
        while True:
            watcher.changed.clear()
            try:
                watcher.languages = languages = load_languages(arguments)
                problems = load_problems(arguments, languages)
                watcher.add(_folders(problems, arguments))
                if conduct(workflow, arguments, languages) is Status.INTERRUPTED:
                    return Status.INTERRUPTED
            except _Superseded:
                continue
            except (JudgeError, OSError) as error:
                complain(error)
            print("Watching for changes; Ctrl-C stops.\n", file=sys.stderr, flush=True)
            watcher.changed.wait()


def _folders(problems: Sequence[Problem], arguments: Namespace) -> Iterator[Path]:
    config = find_config(Path.cwd())
    for problem in problems:
        files = [config, *problem.checkers, problem.interactor, problem.reference]
        files += [one.path for one in problem.solvers]
        yield from (file.parent for file in files if file)
        trees = [
            problem.folder,
            problem.package,
            arguments.cases and os.path.abspath(arguments.cases),
        ]
        trees += [problem.folder.parents[1] / "solutions" / problem.name] if problem.folder else []
        for tree in filter(None, trees):
            for parent, folders, _ in os.walk(tree):
                folders[:] = [name for name in folders if not is_ignored(name)]
                yield Path(parent)

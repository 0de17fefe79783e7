"""Carry out a workflow: feed its results to the reports, and turn them into an exit status."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from judge.build.languages import Languages
from judge.cli.outputs import destinations
from judge.cli.repeat import repeat_command
from judge.cli.status import Status
from judge.executors.threads import available_cores
from judge.model.errors import JudgeError
from judge.model.results import Event, ProblemResult, Progress, Recheck
from judge.reporting.terminal.report import TerminalReport
from judge.workflows.context import Resources, open_resources

Workflow = Callable[[Resources], Iterator[Event]]


def conduct(workflow: Workflow, arguments: Namespace, languages: Languages) -> Status:
    if arguments.cluster is not None and arguments.command not in ("run", "exhaust"):
        raise JudgeError(f"--cluster is for run and exhaust; {arguments.command} needs one machine")
    files = destinations(arguments)
    stream = sys.stderr if any(file.is_standard_output for file in files) else sys.stdout
    results: list[ProblemResult] = []
    with (
        closing(TerminalReport(stream, sys.stderr, partial(repeat_command, arguments))) as report,
        open_resources(
            languages,
            jobs=arguments.jobs or available_cores(),
            cold=arguments.cold,
            sanitize=arguments.sanitize,
            sandbox=arguments.sandbox,
            reuse=not arguments.no_cache,
        ) as local,
        _with_cluster(local, arguments.cluster) as resources,
        _on_interrupt(resources.pool.interrupt),
    ):
        for event in workflow(resources):
            if isinstance(event, Progress):
                report.progress(event)
            elif isinstance(event, Recheck):
                report.recheck(event)
            else:
                results.append(event)
                report.problem(event)
        interrupted = resources.pool.is_interrupted
        report.summary(results, interrupted=interrupted)
        for file in files:
            file.write(results, interrupted=interrupted)
    return Status.INTERRUPTED if interrupted else _status(results)


def _status(results: list[ProblemResult]) -> Status:
    if not all(result.was_judged for result in results):
        return Status.NOT_JUDGED
    if all(solver.as_expected for result in results for solver in result.solvers):
        return Status.AS_EXPECTED
    return Status.UNEXPECTED


@contextmanager
def _with_cluster(resources: Resources, address: str | None) -> Iterator[Resources]:
    if address is None:
        yield resources
        return
    try:
        from judge.executors.dask.executor import cluster_at
    except ModuleNotFoundError:
        raise JudgeError(
            "--cluster needs Dask: install the judge with its extra, as in pip install '.[cluster]'"
        ) from None
    with cluster_at(address, resources) as cluster:
        yield resources._replace(crew=cluster)


@contextmanager
def _on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """Stop the work without an exception, so that the workflow can still report what it knows."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

"""Serve requests: options go in, and events come out."""

import random
import time
from collections.abc import Generator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from judge.api import keyword_types as kw
from judge.api.cancellation import Cancellation
from judge.api.context import JobSlots, open_context
from judge.api.dispatch import execute_plans
from judge.api.keywords import options_from
from judge.commands.registry import COMMANDS
from judge.executors.threads import available_cores
from judge.model.errors import JudgeError, describe_error
from judge.model.events import Event, Finished, Started
from judge.model.options import Options
from judge.model.results import ProblemResult
from judge.reporting.files import report_files
from judge.runtime.worker_pool import WorkerPool
from judge.storage.cache import Cache
from judge.storage.memo import Memo
from judge.workflows.last_failures import remember_failures
from judge.workflows.planning.archives import with_archives_unpacked
from judge.workflows.planning.destination import with_destination
from judge.workflows.planning.plans import load_languages, make_plans

if TYPE_CHECKING:  # the command line has no use for these
    from concurrent.futures import ThreadPoolExecutor

    from judge.api.results import Report

_TRIM_EVERY_SECONDS = 60
_IDLE_WORKERS_PER_JOB, _AWAITED_CALLS_PER_JOB = 8, 4


class Session:
    """Any number of threads may share one. Its keywords are the defaults of every call.

    At most `jobs` programs run at once, over all the calls. Toolchains and the sandbox are checked
    once. Idle workers are kept for later calls, until it is closed.
    """

    def __init__(self, **defaults: Unpack[kw.SessionKeywords]) -> None:
        jobs = options_from(None, (), defaults).jobs
        self._defaults = defaults
        self._slots = JobSlots(jobs or available_cores())
        self._memo = Memo()
        self._pool = WorkerPool(_IDLE_WORKERS_PER_JOB * self._slots.count)
        self._running: set[Cancellation] = set()
        self._threads: ThreadPoolExecutor | None = None  # for the calls that are awaited
        self._is_closed = False
        self._untrimmed: Cache | None = None
        self._trimmed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, *targets: kw.Targets, **keywords: Unpack[kw.RunKeywords]) -> "Report":
        """Judge solvers on cases, as `judge run` does."""
        return self._report("run", targets, keywords)

    def fuzz(self, *targets: kw.Targets, **keywords: Unpack[kw.FuzzKeywords]) -> "Report":
        """Find the smallest input that each solver fails, as `judge fuzz` does."""
        return self._report("fuzz", targets, keywords)

    def explain(self, *targets: kw.Targets, **keywords: Unpack[kw.ExplainKeywords]) -> "Report":
        """Name each failing solver's faulty line and try a fix, as `judge explain` does."""
        return self._report("explain", targets, keywords)

    def exhaust(self, *targets: kw.Targets, **keywords: Unpack[kw.ExhaustKeywords]) -> "Report":
        """Try every input of a finite space, as `judge exhaust` does."""
        return self._report("exhaust", targets, keywords)

    def bench(self, *targets: kw.Targets, **keywords: Unpack[kw.BenchKeywords]) -> "Report":
        """Rank the right solvers by their time, as `judge bench` does."""
        return self._report("bench", targets, keywords)

    def slowest(self, *targets: kw.Targets, **keywords: Unpack[kw.SlowestKeywords]) -> "Report":
        """Find the input that costs each solver most, as `judge slowest` does."""
        return self._report("slowest", targets, keywords)

    def audit(self, *targets: kw.Targets, **keywords: Unpack[kw.AuditKeywords]) -> "Report":
        """Find what a problem's cases would let through, as `judge audit` does."""
        return self._report("audit", targets, keywords)

    def export(
        self, target: kw.Targets, destination: kw.PathLike, **keywords: Unpack[kw.ExportKeywords]
    ) -> "Report":
        """Write a Kattis package, as `judge export` does."""
        return self._report("export", (target, destination), keywords)

    def spec(self, *target: kw.Targets, **keywords: Unpack[kw.SpecKeywords]) -> str:
        """The spec of a problem's input, as `judge spec` prints it."""
        return self._text("spec", target, keywords)

    def gen(self, *target: kw.Targets, **keywords: Unpack[kw.GenKeywords]) -> str:
        """One legal input, as `judge gen` prints it."""
        return self._text("gen", target, keywords)

    async def run_async(self, *targets: kw.Targets, **keywords: Unpack[kw.RunKeywords]) -> "Report":
        """As `run`. Cancelling it stops its programs at once, and no others."""
        return await self._awaited("run", targets, keywords)

    async def fuzz_async(
        self, *targets: kw.Targets, **keywords: Unpack[kw.FuzzKeywords]
    ) -> "Report":
        """As `fuzz`. Cancelling it stops its programs at once, and no others."""
        return await self._awaited("fuzz", targets, keywords)

    async def explain_async(
        self, *targets: kw.Targets, **keywords: Unpack[kw.ExplainKeywords]
    ) -> "Report":
        """As `explain`. Cancelling it stops its programs at once, and no others."""
        return await self._awaited("explain", targets, keywords)

    def interrupt(self) -> None:
        """Make the calls that are under way return what they have. Safe in a signal handler."""
        for call in self._running.copy():
            call.cancel()

    def close(self) -> None:
        """Interrupt the calls that are under way, and refuse further ones."""
        self._is_closed = True
        self.interrupt()
        if not self._running:  # else the last call to end does it
            self._pool.close()
        self._trim_cache()

    def events(
        self, options: Options, call: Cancellation | None = None
    ) -> Generator[Event, None, None]:
        """Serve one request. This is internal: the command line and the plugin use it."""
        if self._is_closed:
            raise JudgeError("this session is closed")
        if options.command.has_destination:
            options = with_destination(options)
        if options.seed is None:
            options = options._replace(seed=random.SystemRandom().randrange(10_000))
        with with_archives_unpacked(options) as unpacked:
            try:
                yield from self._serve(options, unpacked, call or Cancellation())
            finally:
                if self._is_closed and not self._running:
                    self._pool.close()

    def _serve(
        self, options: Options, unpacked: Options, call: Cancellation
    ) -> Generator[Event, None, None]:
        languages = load_languages(options)
        planned = make_plans(unpacked, languages)
        if options.cluster is not None and not options.command.takes_cluster:
            *others, last = (name for name, command in COMMANDS.items() if command.takes_cluster)
            names = f"{', '.join(others)} and {last}"
            raise JudgeError(f"--cluster is for {names}; {options.command.name} needs one machine")
        files, feedback = report_files(options.reports), None
        if options.feedback is not None:
            from judge.reporting.html.feedback import FeedbackFolder  # it brings Jinja

            feedback = FeedbackFolder(options.feedback, [plan for plan, _ in planned])
        with open_context(unpacked, languages, self._slots, self._memo, self._pool) as context:
            call.attach(context.local)
            self._running.add(call)
            try:
                if self._is_closed:  # since the check above
                    call.cancel()
                yield Started(tuple(plan for plan, _ in planned), options)
                results = []
                for event in execute_plans(planned, context):
                    if isinstance(event, ProblemResult):
                        results.append(event)
                    yield event
                remember_failures(results, context.cache)
                builds = context.builder.builds.values()
                read = frozenset(Path(file) for build in builds for file in build.dependencies)
                finished = Finished(tuple(results), context.local.is_interrupted, read, options)
                yield finished
                for file in files:
                    file.write(finished)
                if feedback and not finished.interrupted:
                    feedback.write(finished)
            finally:
                self._running.discard(call)
                if context.cache.has_grown:
                    self._untrimmed = context.cache
                if time.monotonic() > self._trimmed_at + _TRIM_EVERY_SECONDS:
                    self._trim_cache()

    def text_of(self, options: Options) -> tuple[bytes, tuple[str, ...]]:
        """Serve a request whose result is a text, with its warnings. This is internal too."""
        with closing(self.events(options)) as events:
            results = [event for event in events if isinstance(event, ProblemResult)]
        if not results or not isinstance(text := results[0].outcome, bytes):
            raise JudgeError(results[0].error if results else "interrupted")
        return text, results[0].warnings

    def _text(
        self, command: str, targets: tuple[kw.Targets, ...], keywords: Mapping[str, object]
    ) -> str:
        try:
            text, _ = self.text_of(
                options_from(COMMANDS[command], targets, keywords, self._defaults)
            )
        except OSError as error:
            raise JudgeError(describe_error(error)) from error
        return text.decode(errors="replace")

    async def _awaited(
        self, command: str, targets: tuple[kw.Targets, ...], keywords: Mapping[str, object]
    ) -> "Report":
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        call, count = Cancellation(), _AWAITED_CALLS_PER_JOB * self._slots.count
        self._threads = self._threads or ThreadPoolExecutor(count)
        report = self._threads.submit(self._report, command, targets, keywords, call)
        try:
            return await asyncio.wrap_future(report)
        except asyncio.CancelledError:
            call.cancel()
            raise

    def _report(
        self,
        command: str,
        targets: tuple[kw.Targets, ...],
        keywords: Mapping[str, object],
        call: Cancellation | None = None,
    ) -> "Report":
        from judge.api.results import Report

        try:
            options = options_from(COMMANDS[command], targets, keywords, self._defaults)
            with closing(self.events(options, call)) as events:
                (finished,) = [event for event in events if isinstance(event, Finished)]
        except OSError as error:
            raise JudgeError(describe_error(error)) from error
        if finished.results and not any(result.solvers for result in finished.results):
            reasons = (f"{result.problem.name}: {result.error}" for result in finished.results)
            raise JudgeError("\n".join(reasons))
        return Report.of(finished, options)

    def _trim_cache(self) -> None:
        """Trimming lists the whole cache, which is too slow to do after every call."""
        cache, self._untrimmed, self._trimmed_at = self._untrimmed, None, time.monotonic()
        if cache:
            cache.trim()

"""Monitor one run: collect its output, stop it at a limit, and measure it."""

import errno
import os
import select
import time

from .channel import write_all
from .portable import UNTRACED, Portable, TreeSample, kill

_PIPE_BYTES = 65536
# How long small writes may gather in the pipe. Waking for each one would cost the program time.
_GATHER_SECONDS = 0.002
_STILL_PRINTING_SECONDS = 0.25

# CPU seconds, wall seconds, memory in KiB, and bytes of stdout and of stderr.
RawLimits = tuple[float, float, int, int, int]
# The path of the input, and the descriptors of the files that keep stdout and stderr.
Files = tuple[str, int, int]
# Exit code (negative for a signal), CPU seconds, wall seconds, peak KiB, bytes of stdout and of
# stderr, the limit that it was stopped at (or ""), and whether it was printing at that time.
Facts = tuple[int, float, float, int, int, int, str, bool]


class Output:
    """A pipe that empties into a file. A file alone would be cut by reopening /dev/stdout."""

    can_splice = hasattr(os, "splice")

    def __init__(self, file: int, limit: int) -> None:
        self.reader, self.writer = os.pipe()
        self.size = 0
        self._file = file
        self._limit = limit

    @property
    def is_over(self) -> bool:
        return self.size > self._limit

    def collect(self) -> int:
        """Move one pipeful into the file, and return its size."""
        # Spliced, it stays out of our memory, which the forks of later programs inherit.
        if self.can_splice and (room := self._limit - self.size) > 0:
            try:
                size = os.splice(self.reader, self._file, room, flags=os.SPLICE_F_NONBLOCK)
            except BlockingIOError:
                return 0
            except OSError as error:
                if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.EPERM):
                    raise
                Output.can_splice = False
            else:
                self.size += size
                return size
        if not select.select((self.reader,), (), (), 0)[0]:
            return 0
        data = os.read(self.reader, _PIPE_BYTES)
        write_all(self._file, data[: max(0, self._limit - self.size)])
        self.size += len(data)
        return len(data)

    def close(self) -> None:
        os.close(self.writer)
        while self.collect() and self.size <= self._limit:
            pass
        os.close(self.reader)


class Meter:
    """What the samples of a process tree add up to."""

    def __init__(self, started: float) -> None:
        self.cpu = 0.0
        self.peak_kib = 0
        self.sampled_at = started
        self._cpu_by_process: dict[int, float] = {}  # remembers those that nobody waits for
        self._runnable_seconds = 0.0
        self._last_kib = 0

    def add(self, sample: TreeSample, now: float) -> None:
        self._cpu_by_process.update(sample.cpu_by_process)
        alive = sum(sample.cpu_by_process.values()) + sample.reaped_cpu
        self.cpu = max(self.cpu, alive, sum(self._cpu_by_process.values()))
        # A sum over processes that fork and exit as we read can be off, so it must hold twice.
        alone = len(sample.cpu_by_process) == 1
        held_kib = sample.memory_kib if alone else min(sample.memory_kib, self._last_kib)
        self.peak_kib = max(self.peak_kib, held_kib)
        self._last_kib = sample.memory_kib
        if sample.runnable:
            self._runnable_seconds += now - self.sampled_at
        self.sampled_at = now

    def queued_seconds(self) -> float:
        """How long it was ready to run while the machine was busy with other things."""
        return max(0.0, self._runnable_seconds - self.cpu)


class Monitor:
    """One process, from its start to its end."""

    def __init__(self, system: Portable, pid: int, started: float, limits: RawLimits) -> None:
        self.exits = system.exit_descriptors(pid)
        self.stopped = ""  # why it is to be killed
        self.is_runnable = True  # at the last poll
        self.exempt_seconds = 0.0  # what does not count towards the wall limit
        self._system = system
        self._pid = pid
        self._started = started
        self._limits = limits
        self._meter = Meter(started)
        self._ended = 0

    def has_ended(self) -> bool:
        self._ended, self._status, self._usage = os.wait4(self._pid, os.WNOHANG)
        return self._ended != 0

    def poll(self, now: float) -> bool:
        """Check its limits, if a sample is due. Returns whether one was."""
        meter = self._meter
        if now - meter.sampled_at < self._system.sample_seconds - 0.001:
            return False
        sample = self._system.sample(self._pid)
        self.is_runnable = sample.runnable
        meter.add(sample, now)
        cpu_limit, wall_limit, memory_limit, *_ = self._limits
        if meter.peak_kib > memory_limit:
            self.stopped = "memory"
        elif meter.cpu > cpu_limit:
            self.stopped = "cpu"
        elif now - self._started - meter.queued_seconds() - self.exempt_seconds > wall_limit:
            self.stopped = "wall"
        return True

    def finish(self) -> tuple[int, float, float, int]:
        """Kill what is left. Returns the exit code, CPU seconds, wall seconds and peak KiB."""
        finished = time.monotonic()
        if not self._ended:
            kill(self._pid)
            self._ended, self._status, self._usage = os.wait4(self._pid, 0)
        usages = [self._usage, *self._system.kill_rest(self._pid)]
        for descriptor in self.exits:
            os.close(descriptor)
        cpu, peak_kib = 0.0, self._meter.peak_kib
        for usage in usages:
            cpu += usage.ru_utime + usage.ru_stime
            peak_kib = max(peak_kib, self._system.peak_kib(usage))
        code = os.waitstatus_to_exitcode(self._status)
        return code, max(self._meter.cpu, cpu), finished - self._started, peak_kib


class Supervisor:
    """Supervises one run of a program that reads a file. It is made before the program starts."""

    def __init__(self, system: Portable, judge: int, files: Files, limits: RawLimits) -> None:
        self._system = system
        self._judge = judge
        self._outputs = Output(files[1], limits[3]), Output(files[2], limits[4])
        stdout, stderr = self._outputs
        self.streams = os.open(files[0], os.O_RDONLY, dir_fd=UNTRACED), stdout.writer, stderr.writer

    def discard(self) -> None:
        """In place of `wait`, for a program that was never started."""
        os.close(self.streams[0])
        for output in self._outputs:
            output.close()

    def wait(self, monitor: Monitor) -> Facts:
        """Raises EOFError, after killing the program, if the judge goes away."""
        os.close(self.streams[0])
        outputs = stdout, stderr = self._outputs
        poll_seconds = self._system.exit_poll_seconds
        collected, printed_at = 0, 0.0
        try:
            while not monitor.stopped:
                if collected < _PIPE_BYTES // 2:
                    select.select(monitor.exits, (), (), min(_GATHER_SECONDS, poll_seconds))
                if monitor.has_ended():
                    break
                watched = [self._judge, stdout.reader, stderr.reader, *monitor.exits]
                ready = select.select(watched, (), (), poll_seconds - 0.001)[0]
                if self._judge in ready:
                    raise EOFError
                now = time.monotonic()
                collected = sum(output.collect() for output in outputs if output.reader in ready)
                if collected:
                    printed_at = now
                monitor.poll(now)
                if stdout.is_over or stderr.is_over:
                    monitor.stopped = "output"
        finally:
            was_printing = time.monotonic() - printed_at < _STILL_PRINTING_SECONDS
            usage = monitor.finish()
        stdout.close()
        stderr.close()
        was_printing &= bool(monitor.stopped)
        return *usage, stdout.size, stderr.size, monitor.stopped, was_printing

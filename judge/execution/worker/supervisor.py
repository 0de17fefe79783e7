"""Watch one run: collect its output, stop it at a limit, and measure it."""

import os
import select
import time

from .channel import write_all
from .portable import Portable, Sample, kill

_PIPE_BYTES = 65536
# How long small writes may gather in the pipe. Waking for each one would cost the program time.
_GATHER_SECONDS = 0.002
_STILL_PRINTING_SECONDS = 0.25

# CPU seconds, wall seconds, memory in KiB, and bytes of each output stream.
Limits = tuple[float, float, int, int]
# Exit code (negative for a signal), CPU seconds, wall seconds, peak KiB, bytes of stdout and of
# stderr, the limit that it was stopped at (or ""), and whether it was printing at that time.
Facts = tuple[int, float, float, int, int, int, str, bool]


class Output:
    """A pipe that empties into a file. A file alone would be cut by reopening /dev/stdout."""

    def __init__(self, file: int, limit: int) -> None:
        self.reader, self.writer = os.pipe()
        os.lseek(file, 0, os.SEEK_SET)
        self.size = 0
        self._file = file
        self._limit = limit

    def collect(self) -> int:
        """Move one pipeful into the file, and return its size."""
        if not select.select((self.reader,), (), (), 0)[0]:
            return 0
        data = os.read(self.reader, _PIPE_BYTES)
        write_all(self._file, data[: max(0, self._limit - self.size)])
        self.size += len(data)
        return len(data)

    def close(self) -> None:
        while self.collect() == _PIPE_BYTES and self.size <= self._limit:
            pass
        os.close(self.reader)
        os.close(self.writer)


class Meter:
    """What the samples of a process tree add up to."""

    def __init__(self, started: float) -> None:
        self.cpu = 0.0
        self.peak_kib = 0
        self.sampled_at = started
        self._cpu_by_process: dict[int, float] = {}  # remembers those that nobody waits for
        self._runnable_seconds = 0.0
        self._last_kib = 0

    def add(self, sample: Sample, now: float) -> None:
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


def supervise(
    system: Portable,
    pid: int,
    started: float,
    outputs: tuple[Output, Output],
    limits: Limits,
    judge: int,
) -> Facts:
    """See a process to its end. Raises EOFError, after killing it, if the judge goes away."""
    cpu_limit, wall_limit, memory_limit, output_limit = limits
    stdout, stderr = outputs
    exits = system.exit_descriptors(pid)
    meter = Meter(started)
    stopped, ended, collected, printed_at = "", 0, 0, 0.0
    try:
        while not stopped:
            if collected < _PIPE_BYTES // 2:
                select.select(exits, (), (), min(_GATHER_SECONDS, system.exit_poll_seconds))
            ended, status, usage = os.wait4(pid, os.WNOHANG)
            if ended:
                break
            watched = [judge, stdout.reader, stderr.reader, *exits]
            ready = select.select(watched, (), (), system.exit_poll_seconds - 0.001)[0]
            if judge in ready:
                raise EOFError
            now = time.monotonic()
            collected = sum(output.collect() for output in outputs if output.reader in ready)
            if collected:
                printed_at = now
            if now - meter.sampled_at >= system.sample_seconds - 0.001:
                meter.add(system.sample(pid), now)
            if stdout.size > output_limit or stderr.size > output_limit:
                stopped = "output"
            elif meter.peak_kib > memory_limit:
                stopped = "memory"
            elif meter.cpu > cpu_limit:
                stopped = "cpu"
            elif meter.sampled_at - started - meter.queued_seconds() > wall_limit:
                stopped = "wall"
    finally:
        finished = time.monotonic()
        if not ended:
            kill(pid)
            _, status, usage = os.wait4(pid, 0)
        usages = [usage, *system.kill_rest(pid)]
        for descriptor in exits:
            os.close(descriptor)
    stdout.close()
    stderr.close()
    cpu, peak_kib = 0.0, meter.peak_kib
    for usage in usages:
        cpu += usage.ru_utime + usage.ru_stime
        peak_kib = max(peak_kib, system.peak_kib(usage))
    return (
        os.waitstatus_to_exitcode(status),
        max(meter.cpu, cpu),
        finished - started,
        peak_kib,
        stdout.size,
        stderr.size,
        stopped,
        bool(stopped) and finished - printed_at < _STILL_PRINTING_SECONDS,
    )

import threading
import time
from contextlib import closing

import pytest

from judge.api.context import JobSlots
from judge.executors.threads import ThreadExecutor
from judge.model.errors import Interrupted
from judge.model.limits import Limits
from judge.runtime.program import Program
from tests.support.driver import is_running, pid_written_to


@pytest.fixture
def executor(tmp_path):
    with closing(ThreadExecutor(3, tmp_path, JobSlots(3))) as executor:
        yield executor


def test_map_keeps_the_order_of_the_units(executor):
    def work(number, _):
        time.sleep(0.01 * (5 - number))
        return number or None

    assert executor.map(work, range(5)) == [None, 1, 2, 3, 4]
    assert executor.map(work, []) == []


def test_units_run_at_once_each_on_its_own_runner(executor):
    barrier = threading.Barrier(3, timeout=60)
    runners = executor.map(lambda _, runner: (barrier.wait(), runner)[1], range(3))
    assert len(set(runners)) == 3


@pytest.mark.parametrize("failing", ["work", "record", "is_wanted"])
def test_a_stop_iteration_is_an_error_and_not_the_end_of_the_units(executor, failing):
    def step(name):
        return lambda unit, *_: next(iter(())) if (name, unit) == (failing, 2) else True

    with pytest.raises(RuntimeError) as raised:
        list(executor.map_unordered(step("work"), range(5), step("record"), step("is_wanted")))
    assert isinstance(raised.value.__cause__, StopIteration)


def test_an_error_ends_endless_work(executor):
    with pytest.raises(ZeroDivisionError):
        list(executor.map_unordered(lambda number, _: 1 / (number - 50), iter(range(10**12))))


def test_what_is_recorded_decides_what_is_wanted(executor):
    done = []
    ticks = executor.map_unordered(
        lambda number, _: number, range(1000), lambda _, n: done.append(n), lambda _: len(done) < 10
    )
    list(ticks)
    assert 10 <= len(done) <= 12 and sorted(done) == list(range(len(done)))


def test_an_interruption_kills_the_run_and_refuses_more(executor, tmp_path):
    program = Program(("sh", "-c", f"echo $$ > {tmp_path}/pid; exec sleep 60"))
    with pytest.raises(Interrupted):
        for _ in executor.map_unordered(lambda _, runner: runner.run(program, Limits(60)), [1]):
            pid = pid_written_to(tmp_path / "pid")
            executor.interrupt()
    with pytest.raises(Interrupted):
        executor.call(lambda runner: None)
    executor.close()
    assert not is_running(pid)


def test_endless_work_does_not_starve_another_executor(tmp_path):
    slots, done = JobSlots(1), []
    with (
        closing(ThreadExecutor(1, tmp_path, slots)) as busy,
        closing(ThreadExecutor(1, tmp_path, slots)) as other,
    ):
        next(busy.map_unordered(lambda n, _: (time.sleep(0.01), done.append(n)), iter(range(6000))))
        other.map(lambda n, _: n, range(5))
        assert len(done) < 6000

"""Many programs with few cases each, beside one with as many cases, in one sandboxed Session."""

import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import judge
from tests.benchmarks.harness import cost, playground
from tests.support.driver import ADD, REPOSITORY

PROGRAMS, CASES_EACH, ROUNDS = 1000, 10, 3


def measure():
    with playground() as folder:
        command = ["env", f"PYTHONPATH={REPOSITORY}", sys.executable, "-m", __name__]
        print(cost(command, folder).output, end="")


def sums(count):
    return [(f"{number} 1\n", f"{number + 1}\n") for number in range(count)]


def new_programs(count):
    """No two are alike, so that none was built or run before."""
    texts = (f"name = {os.urandom(8).hex()!r}\n{ADD}" for _ in range(count))
    return [judge.Source(text, "python", name=f"s{at}.py") for at, text in enumerate(texts)]


def one_program(session):
    return session.run(new_programs(1), cases=sums(PROGRAMS * CASES_EACH)).ok


def in_one_call(session):
    return session.run(new_programs(PROGRAMS), cases=sums(CASES_EACH)).ok


def a_call_each(session):
    return all(session.run(one, cases=sums(CASES_EACH)).ok for one in new_programs(PROGRAMS))


def a_call_each_from_two_threads(session):
    with ThreadPoolExecutor(2) as threads:
        return all(
            threads.map(
                lambda one: session.run(one, cases=sums(CASES_EACH)).ok, new_programs(PROGRAMS)
            )
        )


def seconds_of(work):
    started = time.perf_counter()
    with judge.Session(jobs=2, sandbox=True) as session:
        assert work(session)
    return time.perf_counter() - started


if __name__ == "__main__":
    works = one_program, in_one_call, a_call_each, a_call_each_from_two_threads
    turns = [list(map(seconds_of, works)) for _ in range(ROUNDS)]
    medians = list(map(statistics.median, zip(*turns, strict=True)))
    for work, seconds in zip(works, medians, strict=True):
        print(f"  {work.__name__.replace('_', ' ')}: {seconds:.1f} s, {seconds / medians[0]:.2f}x")

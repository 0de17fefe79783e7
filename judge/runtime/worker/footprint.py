"""Estimate how much less memory a fork shows than a fresh interpreter: it maps only what it runs.

The launcher imports this first, to see the interpreter before the rest of the worker is in it.
"""

import os


def resident_kib() -> int:
    """This process's resident size. Where the system does not say it is 0, as is the estimate."""
    try:
        with open("/proc/self/statm", "rb") as sizes:
            return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024
    except OSError:
        return 0


BARE_KIB = resident_kib()


def fork_undercount_kib(solver_kib: int) -> int:
    """`solver_kib` is what loading the solver and its imports added to this process."""
    pid = os.fork()
    if pid == 0:
        # Map the parts of the interpreter that any solver does.
        exec("class A:\n def f(self): yield sorted({f'{n / 3}' for n in range(9)})\n[*A().f()]", {})
        os._exit(0)
    fork_kib = os.wait4(pid, 0)[2].ru_maxrss
    return max(0, BARE_KIB + solver_kib - fork_kib) if BARE_KIB else 0

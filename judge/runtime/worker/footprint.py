"""Estimate how much less memory a fork shows than a fresh interpreter: it maps only what it runs.

The launcher imports this first, to see the interpreter before the rest of the worker is in it.
"""

import os


def resident_kib(*, without_files: bool = False) -> int:
    """This process's resident size. Where the system does not say it is 0, as is the estimate."""
    try:
        with open("/proc/self/statm", "rb") as sizes:
            _, pages, file_pages, *_ = map(int, sizes.read().split())
    except OSError:
        return 0
    return (pages - file_pages * without_files) * os.sysconf("SC_PAGE_SIZE") // 1024


BARE_KIB = resident_kib()


def fork_undercount_kib(imports_kib: int) -> int:
    """`imports_kib` is what the solver's imports added to this process. It may be negative."""
    pid = os.fork()
    if pid == 0:
        # Map the parts of the interpreter that any solver does.
        exec("class A:\n def f(self): yield sorted({f'{n / 3}' for n in range(9)})\n[*A().f()]", {})
        os._exit(0)
    fork_kib = os.wait4(pid, 0)[2].ru_maxrss
    return BARE_KIB + imports_kib - fork_kib if BARE_KIB else 0

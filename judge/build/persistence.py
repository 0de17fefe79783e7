"""Decide which programs may run in persistent mode, and for which of them it is exact."""

import re
import shutil
from pathlib import Path

from judge.runtime.program import PersistentMode, Program
from judge.storage.blobs import read_at

FORK_SERVER = "libjudge.so"  # its name among a binary's libraries
_HOST = Path(__file__).with_name("support") / "persistent_host.py"
# These only compute, or else what they keep is watched (see support/_judge_state.py).
_PERSISTENT_MODULES = {
    *("__future__", "abc", "argparse", "array", "atexit", "bisect", "builtins", "calendar"),
    *("cmath", "collections", "contextlib", "copy", "dataclasses", "datetime", "decimal", "enum"),
    *("fractions", "functools", "gc", "graphlib", "hashlib", "heapq", "io", "itertools", "json"),
    *("math", "numbers", "operator", "os", "pprint", "queue", "random", "re", "resource"),
    *("statistics", "string", "struct", "sys", "textwrap", "threading", "time", "types", "typing"),
    *("atcoder", "bitarray", "gmpy2", "more_itertools", "networkx", "numpy", "scipy"),
    *("sortedcontainers", "sympy"),
}
_NEEDS_A_PROCESS = {
    *("Thread", "Timer", "fork", "popen", "system", "chdir", "environ", "putenv", "__import__"),
}
# State that is not watched, and what shows how many runs have gone before.
_INEXACT = {
    *("random", "time", "setattr", "delattr", "__del__", "register", "getrefcount"),
    *("DefaultContext", "BasicContext", "ExtendedContext", "getallocatedblocks"),
    *("settrace", "setprofile", "addaudithook", "set_asyncgen_hooks"),
}
_NEEDS_A_JVM = re.compile(rb"FileDescriptor|getRuntime|/dev/std|Executors|System\s*\.console")
_UNSAFE_IN_A_PATH = re.compile(r"[\s:=]")  # for LD_PRELOAD and for env


def python_mode(
    program: Program, script: str, modules: list[str] | None, names: list[str]
) -> PersistentMode | None:
    """`modules` are those that the script imports, or None if some are the user's own. `names`
    are all that it uses."""
    packages = {name.partition(".")[0] for name in modules or ()}
    if modules is None or packages - _PERSISTENT_MODULES or _NEEDS_A_PROCESS.intersection(names):
        return None
    if script not in program.command:
        return None
    return PersistentMode(
        position=program.command.index(script),
        words=(str(_HOST), ",".join([*program.preload, *modules]), script),
        preload=("_judge_persistent", *program.preload, *modules),
        is_exact=program.is_harmless and _INEXACT.isdisjoint([*names, *packages]),
    )


def with_java_host(source: bytes) -> bytes:
    """A source that can then run in `java_mode`, unless it reaches past System's streams."""
    if _NEEDS_A_JVM.search(source):
        return source
    source = re.sub(rb"\bSystem\s*\.exit\b", b"JudgeHost_.exit", source)
    return source + _HOST.with_suffix(".java").read_bytes()


def java_mode(program: Program, source: bytes) -> PersistentMode | None:
    """The last word of its command must be its main class."""
    package, dot, _ = program.command[-1].rpartition(".")
    mode = PersistentMode(position=len(program.command) - 1, words=(f"{package}{dot}JudgeHost_",))
    return mode if b"class JudgeHost_" in source else None


def fork_server_mode(program: Program, library: Path) -> PersistentMode | None:
    """The binary must be one into which the library can be loaded."""
    if program.binary is None or not (env := shutil.which("env", path="/usr/bin:/bin")):
        return None
    start, own = read_at(program.binary, 0, 4096), read_at(library, 0, 20)
    is_alike = start[:6] == own[:6] and start[18:20] == own[18:20]  # its word size and processor
    if (
        not is_alike
        or b"/ld-" not in start
        or _UNSAFE_IN_A_PATH.search(f"{library}{program.binary}")
    ):
        return None
    # With LD_BIND_NOW, no fork has to look up the library functions that it calls.
    words = env, f"LD_PRELOAD={library}", "LD_BIND_NOW=1", "JUDGE_FORK_SERVER=1"
    return PersistentMode(position=0, words=words, readable=(str(library),), is_exact=True)

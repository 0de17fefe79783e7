"""The files that a sandboxed program may see: the system's and its toolchain's."""

import glob
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.build.drivers import SUPPORT
from judge.build.toolchain import Toolchain
from judge.runtime.environment import base_environment
from judge.storage.memo import Memo

_PACKAGE = Path(__file__).parents[1]
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/etc/alternatives"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/crypto-policies"),
)
# What a solver could find there is no part of a toolchain, even where it lies inside one.
ALWAYS_HIDDEN = (str(_PACKAGE / "scaffold"), "/usr/src", "/usr/local/src")
NEVER_HIDDEN = {"/", *SYSTEM, "/usr/bin", "/usr/lib", "/usr/local", "/usr/local/bin"}
_RUNTIMES_SETTINGS = ("/etc/java*", "/etc/python3*", "/etc/pypy*")
_OF_A_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")
_ASK_PYTHON = (
    "import site, sys; user = site.getusersitepackages() if site.ENABLE_USER_SITE else ''; "
    "print(sys.prefix, sys.base_prefix, user, sep='\\n')"
)
_MAX_LINKS = 40


def common_paths() -> list[str]:
    """What every worker needs."""
    settings = [path for pattern in _RUNTIMES_SETTINGS for path in glob.glob(pattern)]
    own_python = [*_python_paths(sys.base_prefix), *_links_from(os.path.realpath(sys.executable))]
    return [*SYSTEM, *settings, *own_python, str(_PACKAGE / "runtime"), str(SUPPORT)]


def without_launcher(toolchain: Toolchain) -> Toolchain:
    """rustup's `rustc` only finds the real one, by files in the user's home."""
    language = toolchain.language
    if language.compile and Path(language.compile[0]).with_name("rustup").exists():
        for sysroot in _ask(language.compile[0], "--print", "sysroot")[:1]:
            command = os.path.join(sysroot, "bin", "rustc"), *language.compile[1:]
            return toolchain._replace(language=language._replace(compile=command))
    return toolchain


def toolchain_paths(toolchain: Toolchain, private: Iterable[str], memo: Memo) -> Iterator[str]:
    language = toolchain.language
    programs = [one[0] for one in (language.compile, language.run) if one and "{" not in one[0]]
    links = [path for program in programs for path in _links_from(program)]
    yield from links
    if language.driver == "python":
        command = programs[0], "-c", _ASK_PYTHON
        *prefixes, user_packages = memo.get(command, lambda: _ask(*command)) or [""]
        yield from (path for prefix in prefixes for path in _python_paths(prefix))
        yield from filter(None, [user_packages])
        return
    shared = [f"{path}/" for path in (*private, os.path.expanduser("~/.local/share"), "/etc")]
    for folder in (Path(path).parent for path in links):
        root = folder.parent if folder.name == "bin" else folder
        if not any(path.startswith(os.path.join(root, "")) for path in shared):
            yield str(root)


def _python_paths(prefix: str) -> Iterator[str]:
    """Not the whole prefix: a virtual environment may be made in a project's own folder."""
    return (os.path.join(prefix, name) for name in _OF_A_PYTHON)


def _links_from(path: str) -> Iterator[str]:
    """The path, and each one that it leads to."""
    yield os.path.realpath(path)
    for _ in range(_MAX_LINKS):
        yield path
        if not os.path.islink(path):
            return
        path = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))


def _ask(*command: str) -> list[str]:
    answer = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, env=base_environment(), cwd="/",
        start_new_session=True,
    )  # fmt: skip
    return os.fsdecode(answer.stdout).splitlines() if answer.returncode == 0 else []

"""The files that a sandboxed program may see: the system's and its toolchain's."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.build.drivers import SUPPORT
from judge.build.toolchain import Toolchain, ask
from judge.storage.memo import Memo

_PACKAGE = Path(__file__).parents[1]
SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/etc/alternatives"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/crypto-policies"),
)
# What a solver could find there is no part of a toolchain, even where it lies inside one.
ALWAYS_HIDDEN = (str(_PACKAGE / "scaffold"), "/usr/src", "/usr/local/src")
NEVER_HIDDEN = {"/", *SYSTEM, "/usr/bin", "/usr/lib", "/usr/local", "/usr/local/bin"}
_RUNTIMES_SETTINGS = ("/etc/java*", "/etc/python3*", "/etc/pypy*", "/etc/mono", "/var/lib/ghc")
_OF_A_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")
_ASK_PYTHON = (
    "import site, sys; user = site.getusersitepackages() if site.ENABLE_USER_SITE else ''; "
    "print(user or '/nonexistent', sys.prefix, sys.base_prefix, sep='\\n')"
)
_MAX_LINKS = 40


def common_paths() -> list[str]:
    """What every worker needs."""
    settings = [path for pattern in _RUNTIMES_SETTINGS for path in glob.glob(pattern)]
    own_python = [*_python_paths(sys.base_prefix), *_links_from(os.path.realpath(sys.executable))]
    return [*SYSTEM, *settings, *own_python, str(_PACKAGE / "runtime"), str(SUPPORT)]


def toolchain_paths(toolchain: Toolchain, private: Iterable[str], memo: Memo) -> Iterator[str]:
    language = toolchain.language
    commands = filter(None, (language.compile, language.run))
    programs = [command[0] for command in commands if "{" not in command[0]]
    links = [path for program in programs for path in _links_from(program)]
    yield from links
    if language.driver == "python":
        command = programs[0], "-c", _ASK_PYTHON
        user_packages, *prefixes = memo.get(command, lambda: ask(command, language, cwd="/"))
        yield from (path for prefix in prefixes for path in _python_paths(prefix))
        yield user_packages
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

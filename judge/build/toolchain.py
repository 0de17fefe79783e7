"""Find the compiler or interpreter that a language's row names."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.build.languages import Language
from judge.runtime.environment import base_environment

_ASK_PYTHON = (
    "import importlib.util, sys; has_ctypes = bool(importlib.util.find_spec('_ctypes')); "
    "print(sys.executable); print(sys.implementation.name, has_ctypes, *sys.version_info[:3])"
)
_OLDEST_WARM_PYTHON = (3, 11)


class MissingToolchain(Exception):
    """Its message says what to install."""


class Toolchain(NamedTuple):
    language: Language  # with the programs in its commands as full paths
    version: str
    can_be_warm: bool = False
    stamp: tuple[int, ...] = ()  # changes when its program is replaced

    def without_launcher(self) -> "Toolchain":
        """rustup's `rustc` only finds the real one, by files in the user's home."""
        language, compiler = self.language, Path(*self.language.compile[:1])
        if compiler.name != "rustc" or not compiler.with_name("rustup").exists():
            return self
        sysroot = ask([str(compiler), "--print", "sysroot"], language, cwd="/")[0]
        command = os.path.join(sysroot, "bin", "rustc"), *language.compile[1:]
        return self._replace(language=language._replace(compile=command))


def find_toolchain(language: Language) -> Toolchain:
    if language.driver == "python":
        return _find_python(language)
    found = language._replace(
        compile=_located(language.compile, language), run=_located(language.run, language)
    )
    program = (found.compile or found.run)[0]
    version = ask([program, *language.version], language)[0] if language.version else ""
    status = None if "{" in program else os.stat(program)
    return Toolchain(found, version, stamp=(status.st_size, status.st_mtime_ns) if status else ())


def own_python(language: Language) -> Toolchain:
    """The interpreter that the judge itself runs on."""
    version = f"{sys.executable} ({sys.implementation.name} {sys.version.split()[0]})"
    return Toolchain(language._replace(run=(sys.executable, "{source}")), version, True)


def _find_python(language: Language) -> Toolchain:
    """Ask for the real interpreter once, since a shim in front of it can cost more than a run."""
    if language.run == ("python3", "{source}") and _is_absent_or_our_own(shutil.which("python3")):
        return own_python(language)
    program, *options = _located(language.run, language)
    *_, executable, identity = ask([program, "-I", "-S", "-c", _ASK_PYTHON], language)
    implementation, has_ctypes, *numbers = identity.split()  # a worker needs ctypes
    is_plain_cpython = implementation == "cpython" and set(options) <= {"{source}", "{flags}"}
    is_recent = tuple(map(int, numbers)) >= _OLDEST_WARM_PYTHON
    can_be_warm = is_plain_cpython and is_recent and has_ctypes == "True"
    version = f"{executable} ({implementation} {'.'.join(numbers)})"
    return Toolchain(language._replace(run=(executable, *options)), version, can_be_warm)


def _is_absent_or_our_own(python: str | None) -> bool:
    """The folder counts too: one interpreter has other packages in each virtual environment."""
    return python is None or (
        os.path.dirname(python) == os.path.dirname(sys.executable)
        and os.path.samefile(python, sys.executable)
    )


def _located(command: tuple[str, ...], language: Language) -> tuple[str, ...]:
    if not command or "{" in command[0]:
        return command
    if not (path := shutil.which(command[0])):
        raise MissingToolchain(f"{command[0]} was not found; install {language.install or 'it'}")
    return os.path.abspath(path), *command[1:]


def ask(command: Sequence[str], language: Language, cwd: str | None = None) -> list[str]:
    """The lines that a toolchain prints. One that fails is a stub for one not yet installed."""
    try:
        answer = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=base_environment(),
            cwd=cwd,
            timeout=60,
            start_new_session=True,  # or Ctrl-C would make it look broken
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        failure = str(error)
    else:
        lines = os.fsdecode(answer.stdout or answer.stderr).strip().splitlines() or [""]
        if answer.returncode == 0:
            return lines
        failure = lines[0] or f"exit code {answer.returncode}"
    remedy = f"install {language.install or 'it'}"
    raise MissingToolchain(f"{command[0]} does not work ({failure}); {remedy}")

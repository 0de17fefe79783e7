"""The environment variables that every program starts with."""

import os
import re
import sys

_SEARCH_PATHS = ("PYTHONPATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CLASSPATH")
# These say where Python's modules are. The other PYTHON... variables change how it behaves,
# and a verdict should not depend on the user's shell.
_KEPT_FOR_PYTHON = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE")
_DROPPED_PREFIXES = ("PYTHON", "LC_", "COVERAGE_", "COV_CORE_")  # coverage would trace solvers
_DROPPED = ("LANG", "LANGUAGE", "FORCE_COLOR", "CLICOLOR_FORCE", "PWD", "TMPDIR")
# A result is reused only with the same variables. These differ between one terminal or command and
# the next, and say nothing to a program that has no terminal.
_OF_THE_TERMINAL = re.compile(
    r"_|SHLVL|OLDPWD|COLUMNS|LINES|GPG_TTY|STY|WINDOW(ID)?|WSL_INTEROP|M(AKE)?FLAGS"
    r"|MAKE(LEVEL|OVERRIDES|_TERM\w+)|TMUX(_PANE)?|I?TERM_SESSION_ID|SSH_(CLIENT|CONNECTION|TTY)"
    r"|(PYTEST|XDG_SESSION|GNOME_TERMINAL|KONSOLE|KITTY|WEZTERM|ALACRITTY|VSCODE|WT)_\w+"
)


def search_paths() -> dict[str, list[str]]:
    """The folders that variables name for libraries, in full: programs run in another folder."""
    values = {name: os.environ[name] for name in _SEARCH_PATHS if os.environ.get(name)}
    return {name: [*map(os.path.abspath, text.split(os.pathsep))] for name, text in values.items()}


def base_environment() -> dict[str, str]:
    environment = dict(os.environ)
    for name in environment.keys() - _KEPT_FOR_PYTHON:
        if (
            name.startswith(_DROPPED_PREFIXES)
            or name in _DROPPED
            or _OF_THE_TERMINAL.fullmatch(name)
        ):
            del environment[name]
    environment |= {name: os.pathsep.join(folders) for name, folders in search_paths().items()}
    return environment | {
        "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        # Forks share their worker's hash seed, so fresh interpreters get a fixed one too.
        "PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0"),
    }


def program_environment(*, is_sandboxed: bool) -> dict[str, str]:
    if not is_sandboxed:
        return base_environment()
    from judge.runtime.sandbox.bubblewrap import sandbox_environment

    return sandbox_environment(base_environment())

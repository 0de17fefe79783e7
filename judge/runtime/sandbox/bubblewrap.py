"""Turn a SandboxPolicy into the command that starts a worker inside it."""

import os
import re
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.model.limits import MB
from judge.runtime.program import SANDBOXED_BUILD, SandboxPolicy

SCRATCH_MB = 256
_NAMESPACES = ("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts")
_DEVICES = ("null", "zero", "full", "random", "urandom")
_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/shm": "/tmp",
}
# Other variables may hold the user's secrets.
_KEPT_VARIABLES = ["PATH", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "JAVA_HOME", "GOROOT"]
_KEPT_VARIABLES += ["PYTHONUTF8", "PYTHONDONTWRITEBYTECODE", "PYTHONHASHSEED", "PYTHONNOUSERSITE"]


def sandbox_uid() -> int:
    """The user that a worker must become, or 0. RLIMIT_NPROC does not apply to root."""
    is_root = os.getuid() == 0 and Path("/proc/self/uid_map").read_text().split()[2] == "4294967295"
    return 2**30 + secrets.randbelow(2**29) if is_root else 0


def command_prefix(policy: SandboxPolicy, folder: Path, filter_file: int) -> list[str]:
    """`folder` is the worker's, and has the files that it may read."""
    inputs = [str(folder / name) for name in ("stdin", "files", "code")]
    words = [policy.bubblewrap, *_NAMESPACES, "--as-pid-1", "--new-session", "--cap-drop", "ALL"]
    as_root = "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"
    words += as_root if sandbox_uid() else ["--unshare-user"]
    words += ["--seccomp", str(filter_file), "--proc", "/proc", "--perms", "755", "--dir", "/dev"]
    words += ["--size", str(SCRATCH_MB * MB), "--perms", "1777", "--tmpfs", "/tmp"]
    for name in _DEVICES:
        words += ["--dev-bind", f"/dev/{name}", f"/dev/{name}"]
    for link, target in _LINKS.items():
        words += ["--symlink", target, link]
    words += ["--ro-bind", str(folder / "build"), SANDBOXED_BUILD]
    return [*words, *_mounts(policy, inputs), "--remount-ro", "/", "--chdir", "/", "--"]


def explained(error: str) -> str:
    """Add the remedy to an error of bubblewrap's that has a usual cause."""
    if "Unknown option" in error:
        return f"{error}; it needs bubblewrap 0.7 or newer"
    if re.search(r"uid map|RTM_NEWADDR|No permissions to creat|new namespace", error):
        return (
            f"{error}\nUser namespaces are not allowed here. On Ubuntu 23.10 and later, AppArmor "
            "forbids them: enable its profile bwrap-userns-restrict (apt install "
            "apparmor-profiles), or set kernel.apparmor_restrict_unprivileged_userns=0."
        )
    return error


def sandbox_environment(environment: Mapping[str, str]) -> dict[str, str]:
    kept = {name: environment[name] for name in _KEPT_VARIABLES if name in environment}
    user_packages = environment.get("PYTHONUSERBASE") or os.path.expanduser("~/.local")
    return kept | {"PYTHONUSERBASE": user_packages}


def _mounts(policy: SandboxPolicy, inputs: list[str]) -> Iterator[str]:
    """Outer paths come first, so the innermost mount decides what a file is."""
    kinds = dict.fromkeys(policy.readable, "--ro-bind") | dict.fromkeys(policy.hidden, "")
    kinds |= dict.fromkeys(inputs, "--ro-bind")
    if policy.may_write:
        kinds[policy.folder] = "--bind"
    made: dict[Path, str] = {}
    for name in sorted(filter(os.path.exists, kinds), key=lambda name: Path(name).parts):
        path, kind = Path(name), kinds[name]
        mounted = (made[parent] for parent in path.parents if made.get(parent, "--dir") != "--dir")
        around = next(mounted, "")
        if kind == around:
            continue
        for parent in () if around else reversed(path.parents[:-1]):
            if parent not in made and parent != Path("/tmp"):  # bubblewrap would make it private
                made[parent] = "--dir"
                yield from ("--perms", "755", "--dir", str(parent))
        made[path] = kind
        yield from (kind, name, name) if kind else ("--perms", "755", "--tmpfs", name)
    for path in (path for path, kind in made.items() if not kind):
        yield from ("--remount-ro", str(path))

"""The steps of a build that a row of data cannot describe."""

import importlib.util
import marshal
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.build.flags import is_library, linked_files
from judge.build.includes import include_candidates
from judge.build.java import file_and_main_class
from judge.build.persistence import python_mode
from judge.build.toolchain import MissingToolchain, Toolchain
from judge.model.limits import Limits
from judge.runtime.program import DEPFILE, SANDBOXED_BUILD, Program, fill
from judge.storage.blobs import read_at
from judge.storage.text import read_clean

SUPPORT = Path(__file__).with_name("support")
COMPILER_LIMITS = Limits(seconds=60, memory_mb=4096, output_mb=16)
BINARY = "program"  # within a build's folder
_STARTS_A_PROGRAM = re.compile(
    rb"\b(popen|dlopen|exec[lv]p?e?|posix_spawnp?) *\(|\bsystem *\((?! *\"(pause|cls)\")"
    rb"|ProcessBuilder|getRuntime\(\)\s*\.exec|os/exec|child_process|Command::new"
)


@dataclass
class Driver:
    """The plain driver: compile as the row says, and read dependencies from its depfile."""

    toolchain: Toolchain
    source: Path
    others: tuple[Path, ...] = ()  # the rest of a bundle's sources

    def copy_name(self) -> str:
        """The name that the compiler insists on, if it does."""
        return "" if self.others else self.toolchain.language.copy_as

    def main_class(self) -> str:
        return ""

    def compile_command(self) -> tuple[str, ...]:
        """-MMD would leave out the headers that are found through -isystem or a variable."""
        return tuple("-MD" if word == "-MMD" else word for word in self.toolchain.language.compile)

    def compiled_source(self, folder: Path) -> Path:
        return folder / name if (name := self.copy_name()) else self.source

    def command(
        self, template: tuple[str, ...], folder: Path, first: Sequence[str] = (), links: bool = True
    ) -> tuple[str, ...]:
        """Fill in one of the row's commands. `first` are flags to come before the row's."""
        places = {
            "source": self.compiled_source(folder),
            "build": folder,
            "binary": folder / BINARY,
            "depfile": folder / DEPFILE,
            "main": self.main_class(),
            "support": SUPPORT,
        }
        flags, libraries = fill(self.toolchain.language.flags, places), tuple[str, ...]()
        if "-MD" in template:
            flags = tuple(flag for flag in flags if links or not linked_files([flag]))
            libraries = ("-x", "none", *filter(is_library, flags)) * any(map(is_library, flags))
            flags = tuple(flag for flag in flags if not is_library(flag))
        sources = tuple(map(str, (places["source"], *self.others)))
        lists = {"{flags}": (*first, *flags), "{sources}": sources}
        words = (word for part in template for word in lists.get(part, fill([part], places)))
        return *words, *libraries

    def dependencies(self, depfile: Path) -> list[str]:
        """The files, present or not, on which the build depends."""
        if not depfile.exists():
            return []
        rule = os.fsdecode(depfile.read_bytes()).replace("\\\n", " ").partition("\n")[0]
        names = re.findall(r"(?:\\[ #]|\S)+", rule.partition(": ")[2])
        files = [re.sub(r"\\([ #])", r"\1", name).replace("$$", "$") for name in names]
        if "-MD" in self.compile_command():
            files += linked_files(self.toolchain.language.flags)
            files += list(include_candidates(files, self.toolchain))
        return files

    def finish(self, program: Program, depfile: Path, *, cold: bool) -> Program:
        if any(_STARTS_A_PROGRAM.search(file.read_bytes()) for file in (self.source, *self.others)):
            return program
        if depfile.exists() or self.copy_name():
            return program._replace(is_self_contained=True)
        pattern = self.toolchain.language.local_import.encode()
        has_no_import = bool(pattern) and not re.search(pattern, self.source.read_bytes())
        return program._replace(is_self_contained=has_no_import)


class JavaDriver(Driver):
    def copy_name(self) -> str:
        return self._names()[0]

    def main_class(self) -> str:
        return self._names()[1]

    def _names(self) -> tuple[str, str]:
        return file_and_main_class(read_clean(self.source).decode(errors="replace"))


class PythonDriver(Driver):
    def compile_command(self) -> tuple[str, ...]:
        python = self.toolchain.language.run[0]
        return python, "-S", str(SUPPORT / "scan_python.py"), "{source}"

    def scanner(self) -> Program:
        """What `compile_command` starts. It prints what others write to the depfile."""
        python, _, script, _ = self.compile_command()
        if self.toolchain.can_be_warm:
            modules: tuple[str, ...] = "ast", "functools", "importlib._bootstrap_external"
            if b"\njudge_call(" in self.source.read_bytes():
                modules += "_judge_names", "typing", "heapq", "bisect", "math"
            return Program((python, script), warm=True, preload=modules, imports=())
        return Program((python, "-S", script))

    def dependencies(self, depfile: Path) -> list[str]:
        scan = marshal.loads(depfile.read_bytes())
        files = *scan["dependencies"], *scan["bytecode"]
        return [file for file in files if not file.startswith(SANDBOXED_BUILD)]

    def finish(self, program: Program, depfile: Path, *, cold: bool) -> Program:
        scan = marshal.loads(depfile.read_bytes())
        program = program._replace(
            is_self_contained=not scan["reads_more"], is_harmless=scan["is_harmless"]
        )
        if scan["stale_bytecode"]:
            elsewhere = "PYTHONPYCACHEPREFIX", str(depfile.parent)
            program = program._replace(environment=(*program.environment, elsewhere))
        if scan["supplied"] is not None:
            program = self._hosted(program, scan)
        if cold:
            return program
        # A neighbour called heapq.py would be imported, and run, in the standard module's place.
        neighbours = {name.partition(".")[0] for name in os.listdir(self.source.resolve().parent)}
        if is_apart := neighbours.isdisjoint(sys.stdlib_module_names):
            mode = python_mode(program, str(self.source), scan["modules"], scan["names"])
            program = program._replace(persistent=mode)
        if not self.toolchain.can_be_warm or len(self.toolchain.language.run) != 2:
            return program
        preload = [*program.preload, *(scan["preload"] if is_apart else ())]
        imports = None if scan["imports"] is None else tuple(scan["imports"])
        compiled = (program.command[1], scan["code"]) if scan["code"] else ("", b"")
        return program._replace(
            warm=True, preload=tuple(preload), imports=imports, compiled=compiled
        )

    def _hosted(self, program: Program, scan: dict[str, Any]) -> Program:
        """A function solver runs in support/function_host.py."""
        names, policy = ",".join(scan["supplied"]), program.sandbox
        if "sortedcontainers" in (scan["modules"] or names) and (home := _sorted_containers()):
            names += f" {home.parent}"  # the site has it, and the solver's Python may not
            policy = policy and policy._replace(readable=(*policy.readable, str(home)))
        at = program.command.index(str(self.source))
        host = str(SUPPORT / "function_host.py"), names
        command = *program.command[:at], *host, *program.command[at:]
        return program._replace(command=command, preload=("_judge_function",), sandbox=policy)


def _sorted_containers() -> Path | None:
    found = importlib.util.find_spec("sortedcontainers")
    return Path(found.origin).parent if found and found.origin else None


class ExecutableDriver(Driver):
    def finish(self, program: Program, depfile: Path, *, cold: bool) -> Program:
        first_line = os.fsdecode(read_at(self.source, 0, 256).partition(b"\n")[0])
        if first_line.startswith("#!"):
            if first_line.endswith("\r"):
                raise MissingToolchain("its #! line ends with CRLF; save it with LF line ends")
            words = first_line[2:].split() or [""]
            asks_env = words[0].endswith("/env") and words[1:] and not words[1].startswith("-")
            if not shutil.which(interpreter := words[1] if asks_env else words[0]):
                raise MissingToolchain(f"{shlex.quote(interpreter)} was not found; install it")
            return program
        return program._replace(is_self_contained=True)


class ScriptsDriver(ExecutableDriver):
    """A package's folder with its own `run`, or a `build` that makes one."""

    def compile_command(self) -> tuple[str, ...]:
        check = "test -f run || { echo 'build made no file called run' >&2; exit 1; }"
        steps = f'cd "${{1%/run}}" && if test -f build; then ./build; fi && {{ {check}; }}'
        return "sh", "-c", f"{steps} && chmod +x run", "sh", "{source}"


def driver_for(toolchain: Toolchain, source: Path, *others: Path) -> Driver:
    kinds = {
        "java": JavaDriver,
        "python": PythonDriver,
        "executable": ExecutableDriver,
        "scripts": ScriptsDriver,
    }
    return kinds.get(toolchain.language.driver, Driver)(toolchain, source, others)

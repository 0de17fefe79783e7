"""The validators of a package. Each takes along the part of the judge that it needs (hosts/)."""

import io
import pickle
import py_compile
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from judge.build.includes import is_system_file
from judge.build.sources import alone
from judge.checking.checker import checkers_in
from judge.checking.function import HOST
from judge.commands.export.files import Files
from judge.model.building import C_FAMILY
from judge.model.checking import ErrorKind, Mode
from judge.model.plan import Plan
from judge.model.problem import Case
from judge.spec.loading import read_spec
from judge.spec.model import parse_spec
from judge.spec.strictness import FAULTS
from judge.storage.blobs import read_all
from judge.storage.files import new_folder
from judge.storage.text import read_clean
from judge.workflows.building.helpers import build_format, build_helper
from judge.workflows.context import Context
from judge.workflows.judging.all_cases import Judged

_HOSTS, _JUDGE = Path(__file__).with_name("hosts"), Path(__file__).parents[2]
_RUN = b'#!/bin/sh\nexec python3 "$(dirname "$0")/main.py" "$@"\n'
_COMPILERS = {"c": "gcc -std=gnu17", "cpp": "g++ -std=gnu++20"}
_INTEGER = re.compile(rb"(?<!\S)[-+]?(\d+)(?!\S)")
_TOLERANCES = {
    ErrorKind.EITHER: "float_tolerance",
    ErrorKind.ABSOLUTE: "float_absolute_tolerance",
    ErrorKind.RELATIVE: "float_relative_tolerance",
}


def default_flags(plan: Plan, cases: Sequence[Case]) -> list[str] | None:
    """Those with which the format's own validator judges as the problem does, if any do."""
    how = plan.checking.comparison
    if plan.checking.programs or how.mode not in (Mode.TOKENS, Mode.EXACT):
        return None
    for answer in (read_all(case.answer or b"") for case in cases):
        if how.ignores_case and not answer.isascii():
            return None
        # That validator would let a large integer be off by one.
        numbers = _INTEGER.findall(answer) if how.tolerance else ()
        if any(max(1, float(digits)) * (how.tolerance or 0) >= 1 for digits in numbers):
            return None
    flags = ["case_sensitive"] * (not how.ignores_case)
    flags += ["space_change_sensitive"] * (how.mode is Mode.EXACT)
    return flags + [_TOLERANCES[how.error_kind], repr(how.tolerance)] * (how.tolerance is not None)


def input_validator(plan: Plan, cases: Sequence[Case], context: Context) -> Files:
    files: Files = {}
    if plan.problem.inputs and "validate" in build_format(plan, context).names:
        files |= _python_files(plan.problem.inputs, "inputs.py")
    specs = {}
    if plan.spec:
        subtasks = enumerate(plan.scoring.listed if plan.scoring else ())
        narrowed = {f"subtask={at}": [each] for at, each in subtasks if each.rules}
        parsed = {flag: read_spec(plan.spec, each) for flag, each in narrowed.items()}
        parsed[""] = read_spec(plan.spec)
        specs = {flag: (spec.text, spec.lines) for flag, spec in parsed.items()}
        files["input.spec"] = parsed[""].text.encode()
    faults = [] if plan.spec else list(_absent_faults(cases, context))
    library = _library("validate_input.py", (specs, faults), ["spec"], context)
    return files | _scripts([]) | library


def output_validator(judged: Judged, context: Context) -> Files:
    plan, checkers, files = judged.plan, checkers_in(judged.check), dict[str, bytes | Path]()
    programs, builds, parts = [], [], ["checking"]
    for path, checker in zip(plan.checking.programs, checkers, strict=True):
        role = "interactor" if checker.interacts else "checker"
        function = None
        if checker.function:
            spec = parse_spec(text, needs_bounds=False) if (text := checker.function.spec) else None
            function = checker.function.parameters, spec and (spec.text, spec.lines)
            parts += ["spec"] * bool(spec)
        build = None if function else build_helper(role, path, plan, context)
        if build and (language := build.toolchain.language.id) in C_FAMILY:
            headers = (
                name
                for name in build.dependencies
                if not is_system_file(name, build.toolchain) or name.endswith("/testlib.h")
            )
            files |= {
                each.name: each for each in map(Path, headers) if each.is_file() and each != path
            }
            files[source := f"{role}.{language}"] = path
            builds.append(
                f"{_COMPILERS[language]} -O2 -idirafter . -o {role} {shlex.quote(source)} -lm"
            )
            programs.append((role, role, function))
        else:
            files |= _python_files(path, f"{role}.py")
            programs.append((role, f"{role}.py", function))
    settings = (
        programs,
        plan.checking.protocol,
        plan.checking.comparison,
        plan.problem.settings.points,
    )
    return files | _scripts(builds) | _library("validate_output.py", settings, parts, context)


def _absent_faults(cases: Sequence[Case], context: Context) -> Iterator[str]:
    """With no spec, what a case has may well belong to the format."""
    for name, pattern in FAULTS.items():
        if case := next((each for each in cases if pattern.search(read_all(each.input))), None):
            context.diagnostics.warn(f"{case.name} has {name}, so the input validator allows that")
        else:
            yield name


def _python_files(path: Path, name: str) -> Files:
    """With the modules beside it that it imports."""
    files = alone(path, "python", with_modules=True).files
    return {name if file == path else other: read_clean(file) for other, file in files}


def _scripts(build_commands: Sequence[str]) -> Files:
    build = "\n".join(["#!/bin/sh", "set -e", *build_commands, ""])
    return {"build": build.encode(), "run": _RUN, "main.py": _HOSTS / "launch.py"}


def _library(host: str, settings: object, parts: Sequence[str], context: Context) -> Files:
    """One file, since DOMjudge flattens a validator's folder. Its bytecode is for speed."""
    modules = {
        str(file.relative_to(_JUDGE.parent)): file
        for part in ("model", "storage", *parts)
        for file in sorted((_JUDGE / part).rglob("*.py"))
        if "hosts" not in file.relative_to(_JUDGE).parts
    }
    modules |= {"__main__.py": _HOSTS / host, "_judge_check.py": HOST.with_name("_judge_check.py")}
    compiled, stream = str(new_folder(context.scratch) / "compiled"), io.BytesIO()
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with ZipFile(stream, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("judge/__init__.py", "")
        archive.writestr("settings.pickle", pickle.dumps(settings, protocol=4))
        for name, file in modules.items():
            archive.write(file, name)
            py_compile.compile(str(file), compiled, name, doraise=True, invalidation_mode=unchecked)
            archive.write(compiled, f"{name}c")
    return {"validator.pyz": stream.getvalue()}

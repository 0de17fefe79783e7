"""A problem of Library Checker (info.toml). Its cases are made by its generators."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.bundles import bundle_with_headers, file_within, language_of
from judge.formats.case_files import check_case_count, checked
from judge.model.checking import Checking, Protocol
from judge.model.limits import Limits
from judge.model.plan import Diagnostics
from judge.model.problem import (
    Blob,
    Bundle,
    Case,
    GeneratorCall,
    Problem,
    Solver,
    grouped,
)
from judge.model.verdict import Expectation, Rule, Verdict
from judge.storage.files import FileError, display_path, walk_files
from judge.storage.schema import Table, read_settings, read_toml

_KEYS = ("title", "timelimit", "forum", "tests", "solutions", "params", "checker", "verifier")
_SOLUTION_KEYS = ("name", "expect", "allow_wa", "allow_re", "allow_tle", "function", "wrong")
_VERDICTS = {"WA": (Verdict.WA,), "RE": (Verdict.RE, Verdict.MLE), "TLE": (Verdict.TLE,)}
_MEMORY_MB, _OUTPUT_MB = 1024, 256  # a problem states neither
_COMMON = "_common"  # within a bundle


def read_problem(
    folder: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    return _Reader(folder, languages, diagnostics).problem()


class _Reader:
    def __init__(self, folder: Path, languages: Languages, diagnostics: Diagnostics) -> None:
        self._folder, self._languages, self._warn = folder, languages, diagnostics.warn
        self._info = read_toml(folder / "info.toml")
        self._bundles: dict[Path, Bundle] = {}
        self._headers: dict[str, Blob] = {
            str(file.relative_to(folder)): file for file in walk_files(folder)
        }
        self._headers["params.h"] = "".join(_defines(self._info.table("params"))).encode()
        homes = (home / "common" for home in (folder, *folder.resolve().parents))
        if common := next((path for path in homes if (path / "testlib.h").is_file()), None):
            files = walk_files(common)
            self._headers |= {f"{_COMMON}/{file.relative_to(common)}": file for file in files}

    def problem(self) -> Problem:
        info, folder = self._info, self._folder
        self._warn(*info.unknown(_KEYS))
        if (seconds := info.number("timelimit")) is None:
            info.refuse("timelimit", "is missing")
        checker = self._program(info.text("checker") or "checker.cpp")
        verifier = self._program(info.text("verifier") or "verifier.cpp")
        main = self._program("sol/correct.cpp")
        cases = list(self._cases())
        programs = dict.fromkeys(case.generator.program for case in cases if case.generator)
        listed = [solver for solver in self._solutions() if solver.path != main]
        statement = folder / "task.md"
        return Problem(
            name=folder.resolve().name,
            package=folder,
            submissions=(Solver(main.name, main), *listed),
            groups=grouped(cases),
            limits=Limits(seconds, _MEMORY_MB, _OUTPUT_MB),
            checking=Checking(checkers=(checker,), protocol=Protocol.OJ),  # any other exit is WA
            reference=main,
            statement=statement if statement.is_file() else None,
            expand_statement=partial(_expanded, info.table("params").values),
            input_validators=(verifier,),
            generators=tuple(GeneratorCall(program, ("{seed}",)) for program in programs),
            bundles=self._bundles,
        )

    def _cases(self) -> Iterator[Case]:
        checksums, count = self._checksums(), 0
        for test in self._info.listed_tables("tests"):
            name, number = test.text("name"), test.integer("number", minimum=0)
            if name is None or number is None:
                test.refuse("name" if name is None else "number", "is missing")
            check_case_count(count := count + number, self._folder / "info.toml")
            stem = Path(name).stem
            for index in range(number):
                own = f"{stem}_{index:02}"
                sums = checksums.text(f"{own}.in") or "", checksums.text(f"{own}.out") or ""
                case = Case(own, b"", checksums=sums)
                if name.endswith(".in"):
                    path = checked(self._path(f"gen/{own}.in"))
                    yield case._replace(input=path, origin=path)
                else:
                    call = GeneratorCall(self._program(f"gen/{name}"), (str(index),))
                    yield case._replace(generator=call)

    def _checksums(self) -> Table:
        path = self._folder / "hash.json"
        try:
            values = json.loads(read_settings(path)) if path.is_file() else {}
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            self._warn(f"{display_path(path)} is not a JSON object, so it is not compared")
        return Table(values if isinstance(values, dict) else {}, path, is_lenient=True)

    def _solutions(self) -> Iterator[Solver]:
        for table in self._info.listed_tables("solutions"):
            self._warn(*table.unknown(_SOLUTION_KEYS))
            name = table.text("name") or table.refuse("name", "is missing")
            required = _VERDICTS.get(table.text("expect", (*_VERDICTS, "AC")) or "", ())
            allowed = (_VERDICTS[word] for word in _VERDICTS if table.flag(f"allow_{word.lower()}"))
            permitted = Verdict.AC, *required, *(verdict for some in allowed for verdict in some)
            grader = ["grader/grader.cpp"] * table.flag("function")
            path = self._program(f"sol/{name}", *grader)
            yield Solver(name, path, Expectation((Rule(permitted, required),)))

    def _program(self, *names: str) -> Path:
        """A solution of one function is linked with the grader."""
        paths = list(map(self._path, names))
        for path in paths:
            if not path.is_file():
                raise FileError(path, "is missing, and the problem needs it")
        if paths[0] not in self._bundles:
            sources = {str(path.relative_to(self._folder)): path for path in paths}
            language = language_of(paths[0], self._languages)
            folders = _COMMON, *["grader"] * bool(names[1:])
            bundle = bundle_with_headers(sources, language, self._headers, *folders)
            flags = ("-std=c++17",) * (language == "cpp")
            self._bundles[paths[0]] = bundle._replace(flags=bundle.flags + flags)
        return paths[0]

    def _path(self, name: str) -> Path:
        return file_within(self._folder, name, self._folder / "info.toml")


def _defines(params: Table) -> Iterator[str]:
    for name in params.values:
        value = params.get(name, (int, float, str), "a number or a string")
        text = f'"{value}"' if isinstance(value, str) else str(value)
        yield f"#define {name} {'(long long)' * isinstance(value, int)}{text}\n"


def _expanded(params: Mapping[str, object], statement: str) -> str:
    """In English, with its headings and parameters."""

    def value(found: re.Match[str]) -> str:
        kind, name = found.groups()
        return name.title() if kind == "keyword" else str(params.get(name, "")) * (kind == "param")

    english = re.sub(r"(?s)@\{lang\.ja\}.*?(?=@\{lang\.|\Z)", "", statement)
    return re.sub(r"@\{(\w+)\.(\w+)\}", value, english)

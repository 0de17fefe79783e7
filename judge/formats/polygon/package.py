"""Read a package into a Problem, with a warning for each part that is not supported."""

import re
import shlex
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.build.languages import Languages
from judge.build.sources import text_of
from judge.formats.bundles import bundle_with_headers, file_within, language_of
from judge.formats.case_files import check_case_count, checked
from judge.formats.polygon.groups import points_rule, read_scoring
from judge.formats.polygon.source_types import PYTHONS, as_declared, caveat_of, differences_in
from judge.formats.polygon.xml_file import Node, read_xml
from judge.model.building import NamedFiles
from judge.model.checking import Checking
from judge.model.limits import MB, Limits
from judge.model.plan import Diagnostics
from judge.model.problem import (
    Bundle,
    Case,
    CaseSettings,
    GeneratorCall,
    Problem,
    Solver,
    grouped,
    is_flag,
)
from judge.model.verdict import RUN_VERDICTS, Expectation, Rule, Verdict
from judge.storage.files import FileError, display_path, list_folder

_EXPECTATIONS = {
    "main": Expectation(),
    "accepted": Expectation(),
    "wrong-answer": Expectation.to_fail(Verdict.WA),
    "presentation-error": Expectation.to_fail(Verdict.WA),
    "time-limit-exceeded": Expectation.to_fail(Verdict.TLE),
    "memory-limit-exceeded": Expectation.to_fail(Verdict.MLE),
    "time-limit-exceeded-or-accepted": Expectation((Rule((Verdict.AC, Verdict.TLE)),)),
    "time-limit-exceeded-or-memory-limit-exceeded": Expectation.to_fail(Verdict.TLE, Verdict.MLE),
    "rejected": Expectation.to_fail(*RUN_VERDICTS[1:]),
}
_GIVES_POINTS = re.compile(r"\b(quitp|_points|_pc)\b")
_OUTPUT_MB = 256  # a package states no limit


def read_problem(
    folder: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    return _Reader(folder, languages, diagnostics).problem()


def _is_pypy(kind: str) -> bool:
    return kind.startswith("python.pypy3")


class _Reader:
    def __init__(self, folder: Path, languages: Languages, diagnostics: Diagnostics) -> None:
        self._folder, self._languages, self._warn = folder, languages, diagnostics.warn
        self._root = read_xml(folder / "problem.xml")
        self._judging = self._root.one("judging")
        self._bundles: dict[Path, Bundle] = {}
        self._types: dict[Path, str] = {}
        # Polygon builds each program in one folder with all the resources.
        resources = [
            self._path(node.get("path")) for node in self._root.all("files/resources/file")
        ]
        files = filter(Path.is_file, (*list_folder(folder / "files"), *resources))
        self._resources = {file.name: file for file in files}
        self._generators = {
            Path(node.get("path")).stem: node
            for node in self._root.all("files/executables/executable/source")
        }

    def problem(self) -> Problem:
        problem = Problem(self._folder.resolve().name, package=self._folder)
        if reason := self._unsupported_reason():
            return problem._replace(unsupported_reason=reason)
        testset = self._testset()
        checking = self._checking()
        validators = tuple(map(self._program, self._root.all("assets/validators/*/source")))
        tests = list(self._tests(testset))
        gives_points = any(_GIVES_POINTS.search(text_of(path)) for path in checking.programs)
        scoring = read_scoring(testset, {case.name: test for case, test in tests}, gives_points)
        asks_group = any(
            re.search(r"\bchecker\.(group|testset)\(", text_of(path)) for path in checking.checkers
        )

        def settings(test: Node | None, group: str) -> CaseSettings:
            flags = "--testset", testset.get("name") or "tests", *("--group", group) * bool(group)
            return CaseSettings(
                validator_flags=(flags,) * len(validators),
                testlib_flags=flags * asks_group,  # older versions of testlib refuse them
                points=points_rule(self._judging, test, scoring) if scoring else None,
            )

        cases = [case._replace(settings=settings(test, test.get("group"))) for case, test in tests]
        solvers, main = self._solutions()
        if main is None and not checking.interactor and not all(case.answer for case in cases):
            self._root.refuse("lacks some answers, and has no main solution to make them")
        makers = {case.generator.program for case in cases if case.generator}
        self._warn(
            *self._differences(makers | {main for case in cases if main and not case.answer})
        )
        milliseconds = testset.one("time-limit").number(maximum=10**9)
        memory_bytes = testset.one("memory-limit").number(maximum=10**12)
        if not (milliseconds and memory_bytes):
            testset.refuse("needs a time-limit and a memory-limit above 0")
        return problem._replace(
            submissions=tuple(solvers),
            groups=grouped(cases),
            limits=Limits(milliseconds / 1000, memory_bytes / MB, _OUTPUT_MB),
            checking=checking,
            scoring=scoring,
            named_files=self._named_files(),
            reference=main,
            statement=self._statement(),
            input_validators=validators,
            generators=tuple(dict.fromkeys(self._seeded([test for _, test in tests]))),
            # The last group is most often the one with no further constraints.
            settings=settings(None, tests[-1][1].get("group") if tests else ""),
            bundles=self._bundles,
        )

    def _unsupported_reason(self) -> str:
        if (self._judging.number("run-count") or 1) > 1:
            return "Polygon problems that run a solution twice (run-count) are not supported"
        for resource in self._root.all("files/resources/file"):
            if resource.all("assets/asset[@name='solution']"):
                return f"graders that solutions link with are not supported: {resource.get('path')}"
        return ""

    def _testset(self) -> Node:
        named = self._judging.all("testset[@name='tests']")
        testset = named[0] if named else self._judging.one("testset")
        name = display_path(self._root.file)
        for other in self._judging.all("testset"):
            if other != testset and other.all("tests/test"):
                self._warn(f"{name}: the testset '{other.get('name')}' is not run")
        for kind in ("checker", "validators/validator"):
            if self._root.all(f"assets/{kind}/testset/tests/test"):
                self._warn(f"{name}: the tests of the {kind.rpartition('/')[2]} are not run")
        return testset

    def _checking(self) -> Checking:
        interactors = map(self._program, self._root.all("assets/interactor/source"))
        interactor = next(interactors, None)
        checkers = self._root.all("assets/checker/source")
        if not (checkers or interactor):
            self._root.refuse("has no <assets/checker/source>, so outputs cannot be judged")
        return Checking(checkers=tuple(map(self._program, checkers)), interactor=interactor)

    def _named_files(self) -> NamedFiles:
        given = map(self._judging.get, ("input-file", "output-file"))
        first, second = ("" if name in ("stdin", "stdout") else name for name in given)
        if error := (names := NamedFiles(first, second)).error():
            self._judging.refuse(f"is wrong: {error}")
        return names

    def _tests(self, testset: Node) -> Iterator[tuple[Case, Node]]:
        tests = testset.all("tests/test")
        check_case_count(len(tests), testset.file)
        for count in testset.all("test-count"):
            if count.number() != len(tests):
                count.refuse(f"is {count.text}, but {len(tests)} tests are listed")
        patterns = [testset.one(f"{kind}-path-pattern") for kind in ("input", "answer")]
        for number, test in enumerate(tests, start=1):
            given, answer = (self._numbered(pattern, number) for pattern in patterns)
            is_sample = test.get("sample") == "true"
            group = "sample" if is_sample else test.get("group").replace("/", "-") or "tests"
            name = f"{group}/{given.name if re.search('[0-9]', given.name) else number}"
            if given.exists():
                stored = checked(answer) if answer.exists() else None
                yield Case(name, checked(given), stored, origin=given), test
            elif test.get("cmd"):
                yield Case(name, b"", generator=self._call(test)), test
            else:
                raise FileError(given, "is missing, and problem.xml has no command that makes it")

    def _numbered(self, pattern: Node, number: int) -> Path:
        if not re.fullmatch(r"[^%]*%(0?\d)?d[^%]*", pattern.text):
            pattern.refuse(f"must have one number, as tests/%02d has, not {pattern.text!r:.60}")
        return self._path(pattern.text % number)

    def _call(self, test: Node) -> GeneratorCall:
        try:
            name, *arguments = shlex.split(test.get("cmd").replace("\\", "\\\\"))
        except ValueError:
            name, *arguments = test.get("cmd").split()
        if (source := self._generator(test)) is None:
            test.refuse(f"is made by '{name}', which is not among the executables")
        if error := NamedFiles(output=test.get("from-file")).error():
            test.refuse(f"has a wrong from-file: {error}")
        return GeneratorCall(self._program(source), tuple(arguments), test.get("from-file"))

    def _generator(self, test: Node) -> Node | None:
        name = test.get("cmd").partition(" ")[0]
        return self._generators.get(name) or self._generators.get(Path(name).stem)

    def _seeded(self, tests: list[Node]) -> Iterator[GeneratorCall]:
        """testlib takes its seed from all of the arguments, so one more gives another input."""
        for test in tests:
            if (source := self._generator(test)) and self._path(source.get("path")).is_file():
                call = self._call(test)
                words, end = call.arguments, len(call.arguments)
                while end and is_flag(words[end - 1]):
                    end -= 1
                yield call._replace(arguments=(*words[:end], "{seed}", *words[end:]))

    def _solutions(self) -> tuple[list[Solver], Path | None]:
        solvers, main = [], None
        for solution in self._root.all("assets/solutions/solution"):
            tag, source = solution.get("tag"), solution.one("source")
            if tag not in _EXPECTATIONS:
                self._warn(f"{source.get('path')} is not judged: it has the tag '{tag}'")
                continue
            if solution.all("extra-tags/*"):
                self._warn(f"{source.get('path')}: its tags for single groups are not checked")
            path, kind = self._program(source, is_needed=tag == "main"), source.get("type")
            is_slower = _is_pypy(kind) and self._bundles[path].language == "python"
            expectation = _EXPECTATIONS["time-limit-exceeded-or-accepted" if is_slower else tag]
            solvers.append(Solver(path.name, path, expectation, caveat=caveat_of(path, kind)))
            main = path if tag == "main" else main
        return solvers, main

    def _differences(self, makers: set[Path]) -> Iterator[str]:
        """No tag would show that a test or an answer has come out otherwise."""
        for path in sorted(makers):
            if found := differences_in(path, self._types[path]):
                where = f"Polygon builds it for Windows, where {'; '.join(found)}"
                yield f"{display_path(path)} may make other files here: {where}"

    def _program(self, source: Node, *, is_needed: bool = True) -> Path:
        path, kind = self._path(source.get("path")), source.get("type")
        if path in self._bundles:
            return path
        if not path.is_file():
            raise FileError(path, "is named in problem.xml, but is missing")
        language = language_of(path, self._languages)
        if language == "python":
            language = PYTHONS.get(kind.partition("-")[0], language)
        if language == "pypy" and is_needed and not shutil.which(self._languages["pypy"].run[0]):
            language = "python"
            self._warn(f"{display_path(path)} is run by CPython, as PyPy is not installed")
        bundle = bundle_with_headers({path.name: path}, language, self._resources, ".")
        if language in ("python", "pypy", "python2"):
            text = text_of(path)
            modules = {
                name: file
                for name, file in self._resources.items()
                if name != path.name and name.endswith(".py")
                if re.search(rf"\b(import|from) +{re.escape(file.stem)}\b", text)
            }
            bundle = bundle._replace(files=(*bundle.files, *modules.items()))
        self._bundles[path], self._types[path] = as_declared(bundle, kind), kind
        return path

    def _statement(self) -> Path | None:
        nodes = self._root.all("statements/statement[@type='application/x-tex']")
        nodes.sort(key=lambda node: node.get("language") != "english")
        return next(filter(Path.is_file, (self._path(node.get("path")) for node in nodes)), None)

    def _path(self, name: str) -> Path:
        return file_within(self._folder, name, self._root.file)

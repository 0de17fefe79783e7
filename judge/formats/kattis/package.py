"""Read a package into a Problem, with a warning for each part that is not supported."""

from collections.abc import Collection, Iterator
from pathlib import Path

from judge.build.languages import Languages
from judge.formats.kattis.data_folder import DataFolder
from judge.formats.kattis.domjudge import annotated_expectation, unsupported_programs
from judge.formats.kattis.expectations import Expectations, matches
from judge.formats.kattis.generators import seeded_calls
from judge.formats.kattis.metadata import read_metadata
from judge.formats.kattis.programs import Programs, has_legal_name
from judge.formats.kattis.scoring import read_scoring
from judge.model.checking import Checking, Comparison, Mode, Protocol
from judge.model.plan import Diagnostics
from judge.model.problem import Bundle, Problem, Solver, grouped, with_settings
from judge.model.verdict import EXPECTATION_BY_FOLDER
from judge.storage.files import FileError, display_path, list_folder


def read_problem(
    folder: Path, languages: Languages, diagnostics: Diagnostics, solver_stems: Collection[str]
) -> Problem:
    return _Reader(folder, languages, diagnostics).problem()


def _statement(folder: Path) -> Path | None:
    """In English, or in no stated language."""
    names = (f"problem{language}.{kind}" for language in (".en", "") for kind in ("tex", "md"))
    paths = (folder / home / name for name in names for home in ("statement", "problem_statement"))
    return next(filter(Path.is_file, paths), None)


class _Reader:
    def __init__(self, folder: Path, languages: Languages, diagnostics: Diagnostics) -> None:
        self._folder = folder
        self._metadata = read_metadata(folder)
        self._programs = Programs(folder, self._metadata, languages)
        self._languages = languages
        self._bundles: dict[Path, Bundle] = {}
        self._warn = diagnostics.warn
        self._unread_validators = 0

    def problem(self) -> Problem:
        metadata, folder = self._metadata, self._folder
        problem = Problem(folder.resolve().name, package=folder)
        if "submit-answer" in metadata.types:
            return problem._replace(unsupported_reason="submit-answer problems are not supported")
        self._warn(*self._unsupported(), *metadata.warnings)
        if not (checkers := self._checkers()) and (reasons := unsupported_programs(folder)):
            return problem._replace(unsupported_reason=reasons[0])
        validators = list(self._input_validators())
        data = DataFolder(folder / "data", metadata, validators, checkers)
        case_names = [case.name for case in data.cases]
        paths = list_folder(folder / "graders")
        graders = [path for path in paths if self._add(path, self._programs.helper(path))]
        scoring, rules = read_scoring(data, metadata, graders)
        if graders and not (scoring and scoring.grader):
            self._warn(f"{display_path(graders[0])} is not used: no group has 'grading: custom'")
        expectations = Expectations(folder / "submissions", metadata, case_names, scoring)
        solvers = list(self._submissions(expectations))
        lower_bounds = tuple(solver for solver in solvers if solver.expectation.bounds("lower"))
        is_interactive = "interactive" in metadata.types
        if (is_interactive or metadata.max_passes > 1) and len(checkers) > 1:
            kind = "an interactive" if is_interactive else "a multi-pass"
            raise FileError(checkers[0].parent, f"{kind} problem takes one program")
        calls = seeded_calls(folder, metadata)
        programs = dict.fromkeys(call.program for call in calls)
        generators = [path for path in programs if self._add(path, self._programs.helper(path))]
        self._warn(*data.warnings)
        file_writing = metadata.file.text("allow_file_writing") or ""
        return problem._replace(
            submissions=tuple(solvers),
            groups=with_settings(
                grouped(data.cases),
                lambda case: case.settings._replace(points=rules.get(case.name)),
            ),
            scoring=scoring,
            limits=metadata.limits,
            time_rule=metadata.time_rule._replace(lower_bound_submissions=lower_bounds),
            helper_seconds=metadata.validation_seconds,
            helper_memory_mb=metadata.validation_memory_mb,
            checking=Checking(
                comparison=Comparison(Mode.KATTIS),
                checkers=() if is_interactive else tuple(checkers),
                interactor=checkers[0] if is_interactive else None,
                protocol=Protocol.KATTIS,
                sees_submission=not metadata.is_legacy,
                max_passes=metadata.max_passes,
            ),
            reference=self._reference(solvers, expectations),
            statement=_statement(folder),
            input_validators=tuple(validators),
            unread_validators=self._unread_validators,
            validator_tests=tuple(data.validator_tests),
            generators=tuple(call for call in calls if call.program in generators),
            settings=data.settings._replace(points=rules.get("")),
            bundles=self._bundles,
            bundle_of=self._programs.submission if (folder / "include").is_dir() else None,
            forbids_file_writing=not metadata.is_legacy and file_writing.lower() != "true",
        )

    def _unsupported(self) -> Iterator[str]:
        if list_folder(folder := self._folder / "static_validator"):
            yield f"{display_path(folder)} is not run: static validators are not supported"

    def _checkers(self) -> list[Path]:
        """The new version's folder is one program. The legacy one holds several, as in drafts."""
        single, several = self._folder / "output_validator", self._folder / "output_validators"
        inner = list_folder(single)
        is_nested = len(inner) == 1 and inner[0].is_dir()
        paths = inner if is_nested else [single] if inner else list_folder(several)
        checkers = [path for path in paths if self._add(path, self._programs.helper(path))]
        if self._metadata.is_legacy and not self._metadata.declares_a_checker:
            cause = "is not used: 'validation' is not custom"
            self._warn(*(f"{display_path(path)} {cause}" for path in checkers))
            return []
        if not checkers and (paths or self._metadata.declares_a_checker):
            where = paths[0] if paths else several if self._metadata.is_legacy else single
            raise FileError(where, "the package needs an output validator, and none is here")
        return checkers

    def _input_validators(self) -> Iterator[Path]:
        for name in ("input_validators", "input_format_validators"):
            for path in list_folder(self._folder / name):
                if self._add(path, self._programs.helper(path)):
                    yield path
                    continue
                for file in list_folder(path) or [path]:
                    if file.suffix == ".ctd" and self._add(file, self._programs.helper(file)):
                        yield file
                    elif file.suffix == ".viva":
                        self._unread_validators += 1
                        reason = ".viva validators are not supported"
                        self._warn(f"{display_path(file)} is not run: {reason}")

    def _submissions(self, expectations: Expectations) -> Iterator[Solver]:
        root = self._folder / "submissions"
        paths = [path for group in list_folder(root) for path in list_folder(group) or [group]]
        names = {path: str(path.relative_to(root)) for path in paths}
        passed_over = []
        for path, name in names.items():
            if name == "submissions.yaml" or (path.is_dir() and not list_folder(path)):
                continue
            if not (has_legal_name(path) and has_legal_name(path.parent)):
                self._warn(f"{display_path(path)} is ignored, for its name")
                continue
            own_kind = EXPECTATION_BY_FOLDER.get(path.parent.name)
            own_kind = None if own_kind and own_kind.is_partial else own_kind  # as 2025-09 has it
            is_known = expectations.knows(name)
            code, entry = (expectations.setting(name, key) for key in ("language", "entrypoint"))
            bundle = self._programs.submission(path, code, entry)
            annotated = bundle and annotated_expectation(path, bundle)
            may_be_judged = is_known or own_kind or not self._metadata.is_legacy
            if (annotated or (path.parent != root and may_be_judged)) and self._add(path, bundle):
                expectation = expectations.of(name) if is_known or not own_kind else own_kind
                expectation = annotated or expectation
                self._warn(*self._programs.broken_rules(name, path, self._bundles[path].language))
                yield Solver(name, path, expectation)
            else:
                passed_over.append(name)
        if passed_over:
            more = f" and {len(passed_over) - 3} more" if passed_over[3:] else ""
            cause = f"being no program or in no known folder of {display_path(root)}"
            self._warn(f"not judged, {cause}: {', '.join(passed_over[:3])}{more}")
        for pattern in expectations.own_patterns:
            if not any(matches(pattern, name) for name in names.values()):
                file_name = display_path(root / "submissions.yaml")
                self._warn(f"{file_name}: '{pattern}' matches nothing")

    def _reference(self, solvers: list[Solver], expectations: Expectations) -> Path | None:
        """For inputs with no answer: the model solution, or else a likely quick accepted one."""
        preferred = ["cpp", "c", "python", *self._languages.ids]
        preferred.remove("python2")

        def rank(solver: Solver) -> tuple[bool, int]:
            is_model = expectations.setting(solver.name, "model_solution").lower() == "true"
            return not is_model, preferred.index(self._bundles[solver.path].language)

        able = [solver for solver in solvers if self._bundles[solver.path].language in preferred]
        accepted = [solver for solver in able if not solver.expectation.may_fail]
        best = min(accepted, key=rank, default=None)
        return best.path if best else None

    def _add(self, path: Path, bundle: Bundle | None) -> bool:
        if bundle:
            self._bundles[path] = bundle
        return bundle is not None

"""The cases under data/, each with the settings that it inherits from its groups."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.checking.kattis_flags import parse_flags
from judge.formats.case_files import check_case_count, checked
from judge.formats.kattis.metadata import Metadata
from judge.formats.kattis.programs import has_legal_name
from judge.formats.kattis.yaml_file import read_yaml
from judge.model.problem import Case, CaseSettings, ValidatorTest
from judge.storage.files import FileError, display_path, list_folder, walk_files
from judge.storage.schema import Table

_GROUPS = ("sample", "secret")
_VALIDATOR_TESTS = ("invalid_input", "invalid_output", "valid_output")  # drafts add an s
# Drafts between the two versions mix their names, so each is read in both.
_GROUP_FILES = ("testdata.yaml", "test_group.yaml")
_CHECK_KEYS = ("output_validator_args", "output_validator_flags")
_VALIDATOR_KEYS = ("input_validator_args", "input_validator_flags")
_KEYS = (
    *("args", *_CHECK_KEYS, *_VALIDATOR_KEYS, "description", "hint", "full_feedback"),
    *("input_visualizer_args", "output_visualizer_args", "static_validator_args", "max_score"),
    *("static_validation_score", "score_aggregation", "require_pass", "scoring", "on_reject"),
    *("grading", "grader_flags", "accept_score", "reject_score", "range"),
)

Layers = tuple[Table, ...]  # the nearest is last


class DataFolder:
    def __init__(
        self, data: Path, metadata: Metadata, validators: Sequence[Path], checkers: Sequence[Path]
    ) -> None:
        self.warnings: list[str] = []
        self.cases: list[Case] = []
        self.validator_tests: list[ValidatorTest] = []
        self.layers: dict[str, Layers] = {}  # by group
        self.folder = data
        self._metadata = metadata
        self._validators = validators
        self._checkers = checkers
        root = self._with_group((), data)
        self.settings = self._settings(root)
        for folder in (data / name for name in _GROUPS if (data / name).is_dir()):
            layers = self._with_group(root, folder)
            self.settings = self._settings(layers)  # so secret/ speaks for new inputs
            self.cases += self._cases(folder, layers, {folder.resolve()})
        check_case_count(len(self.cases), data)
        if metadata.is_scoring and self.cases and not any(self.settings.validator_flags):
            # Its validators may need flags, and the last subtask is most often the widest.
            flags = self.cases[-1].settings.validator_flags
            self.settings = self.settings._replace(validator_flags=flags)
        others = []
        for path in (path for path in _entries(data) if path.name not in _GROUPS):
            kind = path.name.removesuffix("s")
            is_alone = metadata.types.isdisjoint(("interactive", "multi-pass"))
            if path.is_dir() and kind in _VALIDATOR_TESTS[: None if is_alone else 1]:
                self.validator_tests += self._tests(kind, path, self._with_group(root, path))
            else:
                others.append(path)
        if others := list(filter(_holds_an_input, others)):
            names = ", ".join(path.name for path in others)
            folder_name = display_path(data)
            self.warnings.append(f"not supported in {folder_name}, and so not used: {names}")

    def own_files(self, group: str) -> list[Table]:
        """Its settings, without those that it inherits."""
        folder = self.folder / group
        return [file for file in self.layers[group] if file.path and file.path.parent == folder]

    def _tests(self, kind: str, folder: Path, layers: Layers) -> Iterator[ValidatorTest]:
        for path in _entries(folder):
            if path.is_dir() and not path.is_symlink() and path.suffix != ".files":
                yield from self._tests(kind, path, self._with_group(layers, path))
            elif path.suffix == ".in":
                settings = self._settings(self._with_file(layers, path.with_suffix(".yaml")))
                case = Case(self._name(path), checked(path), origin=path, settings=settings)
                if kind == "invalid_input":
                    yield ValidatorTest(case)
                    continue
                answer, output = map(path.with_suffix, (".ans", ".out"))
                for missing in (file for file in (answer, output) if not file.is_file()):
                    raise FileError(missing, f"is missing; each test in {kind} has one")
                yield ValidatorTest(case._replace(answer=answer), output, kind == "valid_output")

    def _name(self, path: Path) -> str:
        return str(path.relative_to(self.folder).with_suffix(""))

    def _cases(self, folder: Path, layers: Layers, above: set[Path]) -> Iterator[Case]:
        for path in _entries(folder):
            if not has_legal_name(path):
                if _holds_an_input(path):
                    self.warnings.append(f"{display_path(path)} is ignored, for its name")
            elif path.is_dir():
                if path.suffix != ".files" and (real := path.resolve()) not in above:
                    yield from self._cases(path, self._with_group(layers, path), above | {real})
            elif path.suffix == ".in":
                yield self._case(path, layers)
            elif path.suffix == ".ans" and not path.with_suffix(".in").exists():
                self.warnings.append(f"{display_path(path)} is an answer with no input")

    def _case(self, path: Path, layers: Layers) -> Case:
        answer, files = path.with_suffix(".ans"), path.with_suffix(".files")
        settings = self._settings(self._with_file(layers, path.with_suffix(".yaml")))
        has_answer = answer.exists() or answer.is_symlink()
        if not has_answer and self._metadata.types.isdisjoint(("interactive", "multi-pass")):
            name = display_path(answer)
            self.warnings.append(f"{name} is missing; an accepted submission answers it")
        return Case(
            name=self._name(path),
            input=checked(path),
            answer=checked(answer) if has_answer else None,
            origin=path,
            settings=settings._replace(files=files) if files.is_dir() else settings,
        )

    def _with_group(self, layers: Layers, folder: Path) -> Layers:
        for name in _GROUP_FILES:
            layers = self._with_file(layers, folder / name)
        self.layers["/".join(folder.relative_to(self.folder).parts)] = layers
        return layers

    def _with_file(self, layers: Layers, path: Path) -> Layers:
        if not path.is_file():
            return layers
        file = read_yaml(path, self._metadata.constants)
        self.warnings += file.unknown(_KEYS)
        return *layers, file

    def _settings(self, layers: Layers) -> CaseSettings:
        flags = self._metadata.file.words("validator_flags")
        file, key = nearest(layers, _CHECK_KEYS) or (self._metadata.file, "validator_flags")
        if key in _CHECK_KEYS:
            flags += _flags_for(file, key, self._checkers or [Path("default")])
        is_verbatim = False
        if not self._checkers:
            try:
                rules = parse_flags(flags)
            except ValueError as error:
                file.refuse(key, f"is wrong: {error}")
            if rules.repeats_a_tolerance and not self._metadata.is_legacy:
                file.refuse(key, "is wrong: it gives the absolute or the relative tolerance twice")
            is_verbatim = rules.space_change_sensitive
        arguments = nearest(layers, ["args"])
        return CaseSettings(
            check_flags=flags,
            validator_flags=tuple(_validator_flags(layers, path) for path in self._validators),
            arguments=arguments[0].words("args") if arguments else (),
            is_verbatim=is_verbatim,
            keeps_answer=bool(self._checkers),
        )


def _validator_flags(layers: Layers, validator: Path) -> tuple[str, ...]:
    found = nearest(layers, _VALIDATOR_KEYS)
    return _flags_for(*found, [validator]) if found else ()


def _flags_for(file: Table, key: str, programs: Sequence[Path]) -> tuple[str, ...]:
    """They are words, or a map from programs' names to words."""
    if not file.is_table(key):
        return file.words(key)
    table = file.table(key)
    names = [name for program in programs for name in (program.name, program.stem)]
    if "flags" in table.values and table.values.keys() <= {"name", "flags"}:  # a legacy form
        return table.words("flags") if table.text("name") in (None, *names) else ()
    return next(filter(None, map(table.words, names)), ())


def _holds_an_input(path: Path) -> bool:
    return any(file.suffix == ".in" for file in (walk_files(path) if path.is_dir() else [path]))


def nearest(layers: Layers, keys: Sequence[str]) -> tuple[Table, str] | None:
    found = ((file, key) for file in reversed(layers) for key in keys if key in file.values)
    return next(found, None)


def _entries(folder: Path) -> list[Path]:
    """In the format's order: that of the names' characters, without a case's ending."""
    return sorted(list_folder(folder), key=lambda path: path.name.removesuffix(".in"))

"""Tell a function solver from a program, and give it a main program.

That reads one JSON value a line, calls the function, and prints the result as JSON. What the
solver prints goes to stderr. Each language keeps the numbers of the user's lines.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from judge.build.compiling import CompileError
from judge.build.functions.entry import SOLUTION, Outline, choose_entry
from judge.build.languages import Language
from judge.build.sources import Sources, alone, text_of
from judge.build.toolchain import MissingToolchain
from judge.model.errors import JudgeError
from judge.model.functions import Entry, Function, Signature, Type
from judge.model.problem import Blob
from judge.storage.files import display_path
from judge.storage.text import read_clean

_MISFIT_STATUS = 87  # an adapter exits with this if the case does not fit the function
_SOLUTION = re.compile(r"\b(class|struct)\s+Solution\b")
_CLASS = re.compile(r"^[ \t]*(public\s+)?(class|struct)\s+\w", re.MULTILINE)
_PROGRAM_WORDS = re.compile(r"\b(main|stdin|stdout|input\s*\(|open\s*\(|include\s*\")")


class Dialect(Protocol):
    """What the module for each language has."""

    def outline(self, source: bytes) -> Outline: ...

    def adapted(
        self, source: bytes, name: str, path: Path, entry: Entry, function: Function
    ) -> dict[str, Blob]:
        """The new content of the file with that name, and any files that it needs."""


def with_entry(sources: Sources, language: Language) -> Sources:
    """With what is to be called, if it is a function solver. Raises CompileError or
    MissingToolchain."""
    function = sources.options.function
    if function is None or function.entry or not (outline := _outline(sources, language, function)):
        return sources
    try:
        entry = choose_entry(outline, function, display_path(sources.path))
    except (CompileError, MissingToolchain):
        if not outline.has_error:
            raise
        # Its compiler will say more.
        entry = Entry(SOLUTION, (Signature(function.name or "solve", (), Type()),))
    options = sources.options._replace(function=function._replace(entry=entry))
    return sources._replace(options=options)


def misfit_status(sources: Sources) -> int:
    """Zero where a solver is to blame if it does not fit the cases."""
    function = sources.options.function
    is_trusted = function and function.entry and function.is_expected
    return _MISFIT_STATUS if function and is_trusted and not function.is_from_record else 0


def is_function_solver(sources: Sources, language: Language) -> bool:
    """By its source alone."""
    return _outline(sources, language, Function()) is not None


def adapted(sources: Sources, language: Language) -> Sources:
    """As they are compiled. Raises CompileError."""
    function = sources.options.function
    if not (function and function.entry and (dialect := _dialect(language))):
        return sources
    try:
        bundle = sources.bundle or alone(sources.path, language.id, with_modules=True)
        files, name = dict(bundle.files), bundle.sources[0]
        source = read_clean(files[name], display_path(sources.path))
    except (OSError, JudgeError) as error:
        raise CompileError(str(error)) from None
    files |= dialect.adapted(source, name, sources.path, function.entry, function)
    return sources._replace(bundle=bundle._replace(files=tuple(files.items())))


def _outline(sources: Sources, language: Language, function: Function) -> Outline | None:
    bundle = sources.bundle
    has_others = bundle and len(bundle.sources) != 1 and language.driver != "java"
    if bundle and (bundle.is_complete or has_others or not bundle.sources):
        return None  # another of its files has the main program
    text = text_of(dict(bundle.files)[bundle.sources[0]] if bundle else sources.path)
    # Most programs are told by their words, which spares them the parser.
    is_a_class = _CLASS.search(text) and not _PROGRAM_WORDS.search(text)
    if not (function.is_expected or is_a_class or _SOLUTION.search(text)):
        return None
    if (dialect := _dialect(language)) is None:
        return None
    outline = dialect.outline(text.encode())
    return outline if outline.is_function_solver(function) else None


def _dialect(language: Language) -> Dialect | None:
    is_cpp = ".cpp" in language.extensions and language.run == ("{binary}",)
    name = "cpp" if is_cpp else language.driver
    if name not in ("python", "cpp", "java"):
        return None
    return cast(Dialect, import_module(f"judge.build.functions.{name}"))

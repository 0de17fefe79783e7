"""Programs that are held as strings, with no file."""

from dataclasses import dataclass
from pathlib import Path

from judge.build.languages import Languages
from judge.model.errors import JudgeError
from judge.model.problem import Bundle


@dataclass(frozen=True)
class Source:
    """A program held as a string, as in `Source("print(5)", "python")`.

    `language` is a language's id or one of its file endings. `name` is what reports call it.
    """

    text: str
    language: str
    name: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(part, str) for part in (self.text, self.language, self.name or "")):
            raise JudgeError("a Source's text, language and name must be strings")


class InlinePrograms:
    """The sources of one request, each under a path that exists nowhere: `<NAME>/main.py`."""

    def __init__(self, languages: Languages) -> None:
        self.bundles: dict[Path, Bundle] = {}
        self._languages = languages

    def add(self, source: Source, name: str, *, is_solver: bool) -> Path:
        """A helper's file has another name, so that it never has a solver's path."""
        language = self._languages.named(source.language)
        file_name = ("main" if is_solver else "program") + "".join(language.extensions[:1])
        content = source.text.encode(errors="replace")
        path = Path(f"<{name}>", file_name)
        self.bundles[path] = Bundle(((file_name, content),), language.id, (file_name,))
        return path

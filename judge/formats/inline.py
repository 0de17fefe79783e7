"""Programs that are held as strings, with no file."""

from pathlib import Path

from judge.build.languages import Languages
from judge.model.options import Source
from judge.model.problem import Bundle


def inline_program(source: Source, default_name: str, languages: Languages) -> tuple[Path, Bundle]:
    """The path exists nowhere. It identifies the program, and names it in messages."""
    language = languages.named(source.language)
    file_name = "main" + "".join(language.extensions[:1])
    content = source.text.encode(errors="replace")
    path = Path(f"<{source.name or default_name}>", file_name)
    return path, Bundle(((file_name, content),), language.id, (file_name,))

"""The JSON in which the Competitive Companion extension describes a problem."""

import json
from typing import NamedTuple

from judge.model.building import NamedFiles
from judge.model.limits import MAX_NUMBER
from judge.storage.schema import Table

_MAX_SAMPLES = 1000


class CompanionPayload(NamedTuple):
    title: str
    group: str
    url: str
    seconds: float | None
    memory_mb: float | None
    samples: list[tuple[bytes, bytes]]
    is_interactive: bool
    named_files: NamedFiles
    batch: str
    batch_size: int

    @staticmethod
    def parse(body: bytes) -> "CompanionPayload":
        """Raises ValueError with the reason."""
        try:
            fields = _table(json.loads(body))
        except (ValueError, RecursionError):
            raise ValueError("it is not JSON") from None
        title, tests = fields.text("name"), fields.get("tests", list)
        if title is None or tests is None:
            raise ValueError("it has no 'name' or no 'tests'")
        texts = [[_table(test).get(key, str) for key in ("input", "output")] for test in tests]
        if len(texts) > _MAX_SAMPLES or any(None in pair for pair in texts):
            raise ValueError(f"its 'tests' are not up to {_MAX_SAMPLES} inputs with outputs")
        milliseconds = fields.number("timeLimit", maximum=1000 * MAX_NUMBER)
        named_files = NamedFiles(_file_name(fields, "input"), _file_name(fields, "output"))
        is_interactive = fields.flag("interactive")
        # As in Meta Hacker Cup: the contestant downloads an input and uploads an output, and the
        # solver itself uses the standard streams.
        is_run_by_hand = fields.table("input").text("type") == "regex"
        uses_streams = is_interactive or is_run_by_hand or named_files.error()
        return CompanionPayload(
            title=title,
            group=fields.text("group") or "",
            url=one_line(fields.text("url") or ""),
            seconds=milliseconds and milliseconds / 1000,
            memory_mb=fields.number("memoryLimit"),
            samples=[(as_file(given), as_file(wanted)) for given, wanted in texts],
            is_interactive=is_interactive,
            named_files=NamedFiles() if uses_streams else named_files,
            batch=fields.table("batch").text("id") or "",
            batch_size=fields.table("batch").get("size", int) or 1,
        )


def one_line(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text).strip()


def as_file(text: str) -> bytes:
    text = text.replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode(errors="replace")


def _file_name(fields: Table, key: str) -> str:
    side = fields.table(key)
    return (side.text("type") in (None, "file") and side.text("fileName")) or ""


def _table(fields: object) -> Table:
    """Lenient, because a page that states no limit gives 0 or null."""
    return Table(fields if isinstance(fields, dict) else {}, is_lenient=True)

"""Turn what the Competitive Companion extension sends into a problem of the workspace."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.formats.workspace import ProblemDir
from judge.model.errors import JudgeError
from judge.model.limits import MAX_NUMBER
from judge.scaffold.names import folder_name
from judge.scaffold.workspaces import TEMPLATES, is_taken, make_workspace, write_problem
from judge.storage.schema import Table, read_toml

_MAX_SAMPLES = 1000


class CompanionPayload(NamedTuple):
    title: str
    group: str
    url: str
    seconds: float | None
    memory_mb: float | None
    samples: list[tuple[bytes, bytes]]
    is_interactive: bool
    file_names: list[str]  # which the site reads and writes in place of stdin and stdout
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
        names = [fields.table(side).text("fileName") for side in ("input", "output")]
        return CompanionPayload(
            title=title,
            group=fields.text("group") or "",
            url=_one_line(fields.text("url") or ""),
            seconds=milliseconds and milliseconds / 1000,
            memory_mb=fields.number("memoryLimit"),
            samples=[(_as_file(given), _as_file(wanted)) for given, wanted in texts],
            is_interactive=fields.flag("interactive"),
            file_names=list(filter(None, names)),
            batch=fields.table("batch").text("id") or "",
            batch_size=fields.table("batch").get("size", int) or 1,
        )


class Template(NamedTuple):
    name: str
    content: bytes


def store(payload: CompanionPayload, root: Path, template: Template) -> tuple[ProblemDir, bool]:
    """Returns where the problem is, and whether it is new. One that is there is left alone."""
    make_workspace(root)
    name = folder_name(payload.title)
    for number in count(1):
        problem_dir = ProblemDir(root, name if number == 1 else f"{name}-{number}")
        if not is_taken(problem_dir) or _url_of(problem_dir) == payload.url:
            break
    if is_taken(problem_dir):
        return problem_dir, False
    write_problem(problem_dir, _files(payload), {template.name: template.content})
    return problem_dir, True


def _files(payload: CompanionPayload) -> dict[str, bytes]:
    settings = [f"url = {json.dumps(payload.url, ensure_ascii=False)}"]
    settings += [f"time_limit = {payload.seconds:g}  # seconds"] if payload.seconds else []
    settings += [f"memory_limit = {payload.memory_mb:g}  # MB"] if payload.memory_mb else []
    paragraphs = map(_one_line, [f"# {payload.title}", payload.group, payload.url])
    statement = "\n\n".join(filter(None, paragraphs))
    files = {"README.md": _as_file(statement.replace("<", "&lt;"))}
    for number, (given, wanted) in enumerate(payload.samples, start=1):
        # An interactive sample is not a case: a right solver may send other queries.
        ends = ("said.txt", "heard.txt") if payload.is_interactive else ("ans", "in")
        files |= {f"sample/{number}.{ends[0]}": wanted, f"sample/{number}.{ends[1]}": given}
    if payload.is_interactive:
        settings.append('interactor = "interactor.py"')
        files["interactor.py"] = (TEMPLATES / "interactor.py").read_bytes()
        files["sample/1.in"] = b""
    return files | {"problem.toml": _as_file("\n".join(settings))}


def _url_of(problem_dir: ProblemDir) -> str | None:
    with suppress(JudgeError, OSError):
        return read_toml(problem_dir.cases / "problem.toml").text("url")
    return None


def _table(fields: object) -> Table:
    """Lenient, because a page that states no limit gives 0 or null."""
    return Table(fields if isinstance(fields, dict) else {}, is_lenient=True)


def _one_line(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text).strip()


def _as_file(text: str) -> bytes:
    text = text.replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode(errors="replace")

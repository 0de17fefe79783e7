"""Turn what the Competitive Companion extension sends into a problem of the workspace."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.formats.companion import CompanionPayload, as_file, one_line
from judge.formats.workspace import ProblemDir
from judge.model.errors import JudgeError
from judge.scaffold.names import folder_name
from judge.scaffold.workspaces import TEMPLATES, is_taken, make_workspace, write_problem
from judge.storage.schema import read_toml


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
    for key, name in zip(("input_file", "output_file"), payload.named_files[:2], strict=True):
        settings += [f"{key} = {json.dumps(name, ensure_ascii=False)}"] if name else []
    paragraphs = map(one_line, [f"# {payload.title}", payload.group, payload.url])
    statement = "\n\n".join(filter(None, paragraphs))
    files = {"README.md": as_file(statement.replace("<", "&lt;"))}
    for number, (given, wanted) in enumerate(payload.samples, start=1):
        # An interactive sample is not a case: a right solver may send other queries.
        ends = ("said.txt", "heard.txt") if payload.is_interactive else ("ans", "in")
        files |= {f"sample/{number}.{ends[0]}": wanted, f"sample/{number}.{ends[1]}": given}
    if payload.is_interactive:
        settings.append('interactor = "interactor.py"')
        files["interactor.py"] = (TEMPLATES / "interactor.py").read_bytes()
        files["sample/1.in"] = b""
    return files | {"problem.toml": as_file("\n".join(settings))}


def _url_of(problem_dir: ProblemDir) -> str | None:
    with suppress(JudgeError, OSError):
        return read_toml(problem_dir.cases / "problem.toml").text("url")
    return None

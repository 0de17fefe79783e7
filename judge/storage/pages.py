"""Read a saved page as text."""

import email
import re
from pathlib import Path

import webencodings

from judge.model.errors import JudgeError
from judge.model.limits import MB
from judge.model.problem import Blob
from judge.storage.blobs import read_all, size_of
from judge.storage.files import display_path
from judge.storage.text import encoding_fault, read_clean

MAX_PAGE_BYTES = 4 * MB
_ARCHIVE = re.compile(rb"(From|MIME-Version): .{0,2000}?multipart/related", re.DOTALL)
_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)


def page_name(source: Blob) -> str:
    return display_path(source) if isinstance(source, Path) else "the pasted statement"


def read_page(source: Blob) -> str:
    """A page may name its encoding. Any other text is UTF-8."""
    name = page_name(source)
    if size_of(source) > MAX_PAGE_BYTES:
        raise JudgeError(
            f"{name}: larger than {MAX_PAGE_BYTES // MB} MB, the limit for a statement"
        )
    content = read_all(source)
    if _ARCHIVE.match(content):  # what a browser saves as a "single file"
        parts = email.message_from_bytes(content).walk()
        pages = (
            own.get_payload(decode=True) for own in parts if own.get_content_type() == "text/html"
        )
        content = next((page for page in pages if isinstance(page, bytes)), b"")
    content = read_clean(content, name)
    if content.startswith(b"%PDF") or b"\0" in content:
        raise JudgeError(f"{name}: not text; copy its text, and give --statement - to paste it")
    if not (fault := encoding_fault(content)):
        return content.decode()
    if not (declared := _CHARSET.search(content)) or not webencodings.lookup(declared[1].decode()):
        raise JudgeError(f"{name}: {fault}")
    return str(webencodings.decode(content, declared[1].decode())[0])

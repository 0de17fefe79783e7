"""Names for a problem's folders."""

import re
import unicodedata

from judge.storage.files import is_ignored

_MAX_BYTES = 80
# No folder may have these names on Windows, where a workspace may be shared to.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


def folder_name(title: str) -> str:
    """Its letters and digits, of any script, in lower case and with hyphens between words."""
    signs = unicodedata.normalize("NFKC", title).lower()
    kept = "".join(sign if unicodedata.category(sign)[0] in "LNM" else " " for sign in signs)
    name = "-".join(kept.split()).encode()[:_MAX_BYTES].decode(errors="ignore").rstrip("-")
    if not name[:1].isalnum():
        return "problem"
    return f"{name}-problem" if _RESERVED.fullmatch(name) else name


def is_usable(name: str) -> bool:
    """Whether a name that the user typed can be a folder that the judge finds again."""
    is_plain = name.isprintable() and "/" not in name and not name.startswith("-")
    return is_plain and bool(name.strip()) and len(name.encode()) < 256 and not is_ignored(name)

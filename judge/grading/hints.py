"""Say what went wrong where a run's files or its bytes make it plain."""

import re
from functools import lru_cache
from pathlib import Path

from judge.runtime.program import Program, Run
from judge.storage.blobs import read_at
from judge.storage.text import encoding_fault, without_broken_end

# As Python, Node and Java report a file that is not there.
_NO_SUCH_FILE = re.compile(
    rb"no such file or directory(?::|, open) '([\w.-]+)'"
    rb"|(?:FileNotFound|NoSuchFile)Exception: ([\w.-]+)\s",
    re.IGNORECASE,
)
# In a binary, which holds only the names that are left after macros and #ifdef.
_NAME_OF_AN_INPUT = re.compile(rb"\0([\w-]{1,60}\.inp?|(?![\w-]*out)[\w-]{1,60}\.txt)(?=\0)", re.I)
_MAX_SEARCHED_BYTES = 4 * 2**20


def misdirected_output(run: Run, program: Program) -> str:
    """Two programs that both write to a file would otherwise agree on an empty output."""
    wanted, written = program.named_files.output, run.written_file
    if run.printed_instead:
        return f"it printed to standard output, but must write to {wanted}"
    if not written or read_at(run.stdout, 0, 4096).strip():
        return ""
    if wanted:
        return f"it wrote {written}, but must write to {wanted}"
    remedy = "it must write to standard output, or see --input-file and --output-file"
    return f"it printed nothing, but wrote {written}; {remedy}"


def file_hint(run: Run, program: Program) -> str:
    """The end of the detail of a wrong answer or a crash."""
    names = program.named_files
    if found := _NO_SUCH_FILE.search(run.stderr[-4096:]):
        name = (found[1] or found[2]).decode()
        hint = f"its input is {names.input}" if names.input else f"see --input-file {name}"
    elif run.exit_code:
        reads_stdin = names.input and re.search(rb"EOFError|NoSuchElementException", run.stderr)
        hint = f"its input is {names.input}, not stdin" if reads_stdin else ""
    elif not (hint := misdirected_output(run, program)):
        if names.output and not run.stdout_bytes:
            hint = f"it wrote nothing to {names.output}"
        elif run.written_file and not names.output:
            hint = f"it also wrote {run.written_file} (see --output-file)"
    hint = hint or _missing_input(run, program) or _legacy_encoding(run, program)
    return hint and f"; {hint}"


def _missing_input(run: Run, program: Program) -> str:
    """C and C++ go on in silence when freopen fails."""
    if run.stdout_bytes or not (name := _input_named_in(program.binary)):
        return ""
    if given := program.named_files.input:
        return f"it opens {name}, but its input is {given}" if name != given else ""
    return f"it printed nothing, and may be reading {name}; see --input-file {name}"


@lru_cache(maxsize=64)
def _input_named_in(binary: Path | None) -> str:
    found = binary and _NAME_OF_AN_INPUT.search(read_at(binary, 0, _MAX_SEARCHED_BYTES))
    return found[1].decode() if found else ""


def _legacy_encoding(run: Run, program: Program) -> str:
    printed = read_at(run.stdout, 0, 65536) if program.encoding_fault else b""
    return program.encoding_fault if encoding_fault(without_broken_end(printed)) else ""

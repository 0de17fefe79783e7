"""Say what went wrong where a run's files make it plain."""

import re

from judge.runtime.program import Program, Run
from judge.storage.blobs import read_at

# As Python, Node and Java report a file that is not there.
_NO_SUCH_FILE = re.compile(
    rb"no such file or directory(?::|, open) '([\w.-]+)'"
    rb"|(?:FileNotFound|NoSuchFile)Exception: ([\w.-]+)\s",
    re.IGNORECASE,
)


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
    return hint and f"; {hint}"

"""Run a Python script on many inputs: `persistent_host.py MODULES SOURCE SCRIPT [ARGUMENT...]`.

Each run gets fresh globals and fresh streams. MODULES are those that SOURCE imports;
SCRIPT is SOURCE, or a host that runs it. runtime/persistent.py describes the request and the reply.
This may run on an old Python, so annotations are strings.
"""

import _signal  # type: ignore[import-not-found]
import marshal
import os
import struct
import sys
import time

from _judge_state import InterpreterState, names_in
from _judge_streams import Streams, spare, streams_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

_MAGIC = b"\0judge\0\1"
_HEADER, _SIZES, _RECORD = struct.Struct("=5I"), struct.Struct("=2I"), struct.Struct("=i5I")
_STATE_SURVIVED, _TOO_MUCH_OUTPUT = -1000, -1001
_MAX_REPLY_BYTES = 2**20


def _compile(script: str, source: str, has_coverage: bool) -> bytes:
    """The script's code, and the names that the source uses."""
    with open(source, "rb") as stream:
        names = names_in(compile(stream.read(), source, "exec", dont_inherit=True))
    with open(script, "rb") as stream:
        text = stream.read()
    if not has_coverage:
        return marshal.dumps((compile(text, script, "exec", dont_inherit=True), names, 0))
    from _judge_coverage import instrumented

    tree, blocks = instrumented(text)
    return marshal.dumps((compile(tree, script, "exec", dont_inherit=True), names, blocks))


def _inputs(request: bytes, at: int) -> "Iterator[tuple[list[str], bytes]]":
    while at < len(request):
        argument_bytes, text_bytes = _SIZES.unpack_from(request, at)
        start = at + _SIZES.size + argument_bytes
        arguments = request[start - argument_bytes : start].decode().split("\0")[:-1]
        at = start + text_bytes
        yield arguments, request[start:at]


def _run(code: "CodeType", names: "dict[str, Any]", streams: Streams) -> int:
    """Returns the exit code."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    namespace = vars(module)
    namespace.update(names)
    try:
        exec(code, namespace)
    except SystemExit as ending:
        return ending.code & 255 if isinstance(ending.code, int) else int(ending.code is not None)
    except BaseException:
        return 1
    finally:
        streams.flush()
        namespace.clear()  # which closes the files that it left open, as a shutdown does
        vars(sys.modules["__main__"]).clear()  # a host has put another module there
        streams.flush()
    return 0


def main() -> None:
    imported, source, *argv = sys.argv[1:]
    modules = list(filter(None, imported.split(",")))
    request, host = sys.stdin.buffer.read(), sys.modules["__main__"]
    batch_micros, run_micros, max_output, has_coverage, size = _HEADER.unpack_from(request)
    given = request[_HEADER.size : _HEADER.size + size]
    compiled = b"" if given else _compile(argv[0], source, has_coverage)
    code, used_names, blocks = marshal.loads(given or compiled)
    names = {"__file__": argv[0], "__builtins__": host.__builtins__, "__annotations__": {}}
    coverage = None
    if has_coverage:
        from _judge_coverage import Coverage

        names.update((coverage := Coverage(blocks)).probes)
    folders = (os.path.dirname(os.path.realpath(path)) for path in (source, argv[0]))
    sys.path[:1] = dict.fromkeys(folders)
    state = InterpreterState(modules, used_names)
    with open(spare(os.dup(1)), "wb") as reply:
        reply.write(_MAGIC + struct.pack("=I", len(compiled)) + compiled)
        streams, replied = streams_for(modules, used_names, max_output), 0
        until = time.monotonic() + batch_micros / 10**6
        _signal.setitimer(_signal.ITIMER_REAL, (batch_micros + 4 * run_micros) / 10**6)
        for arguments, text in _inputs(request, _HEADER.size + size):
            reply.flush()  # a run may end this process
            sys.argv = [*argv, *arguments]
            streams.open(text)
            _signal.setitimer(_signal.ITIMER_PROF, run_micros / 10**6)
            started = time.monotonic()
            exit_code = _run(code, names, streams)
            ended = time.monotonic()
            stdout, stderr = streams.take(1), streams.take(2)
            names["__annotations__"] = {}
            if cause := state.restore():
                exit_code, stdout, stderr = _STATE_SURVIVED, b"", cause.encode()
            elif stdout is None or stderr is None:
                exit_code, stdout, stderr = _TOO_MUCH_OUTPUT, b"", b""
            steps, features = coverage.take() if coverage else (0, b"")
            sizes = len(stdout), len(stderr), len(features)
            record = _RECORD.pack(exit_code, int((ended - started) * 10**6), steps, *sizes)
            replied += reply.write(record + stdout + stderr + features)
            if cause or ended > until or replied > _MAX_REPLY_BYTES:
                break
    os._exit(0)

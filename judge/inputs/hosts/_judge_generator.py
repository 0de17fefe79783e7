"""Run an unchanged Python generator and record its choices: `generator_host.py GENERATOR`.

Standard input says which run to make, and has a marker. The choices are printed between two of
those markers.
"""

import marshal
import os
import sys
from functools import lru_cache

from _judge_choices import Recorder, install

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

install(Recorder(0))  # before persistent mode notes what the `random` module holds


@lru_cache(1)
def _load(generator: str) -> "tuple[CodeType, str]":
    with open(generator, "rb") as stream:
        code = compile(stream.read(), generator, "exec", dont_inherit=True)
    return code, os.path.dirname(os.path.realpath(generator))


def main() -> None:
    marker, arguments, seed, pattern, replay = marshal.loads(sys.stdin.buffer.read())
    generator, stdout = sys.argv[1], os.dup(1)  # it may close its own
    code, sys.path[0] = _load(generator)
    sys.argv[:] = [generator, *arguments]
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = generator
    recorder = Recorder(seed, pattern, replay)
    install(recorder)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)  # or every fork would draw the same numbers
    try:
        try:
            exec(code, vars(module))
        except SystemExit as ending:
            if ending.code:
                raise
        except Exception as error:
            traceback = error.__traceback__ and error.__traceback__.tb_next  # the user's alone
            sys.excepthook(type(error), error.with_traceback(traceback), traceback)
            sys.exit(1)
        choices = memoryview(marker + marshal.dumps(recorder.made, 2) + marker)
        while choices:
            choices = choices[os.write(stdout, choices) :]
    finally:
        os.close(stdout)

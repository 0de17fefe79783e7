"""Run an unchanged Python generator and record its choices: `generator_host.py GENERATOR FILE`.

The file says which runs to make; each run's choices are appended to it. Their outputs are printed
with a separator between them. Only a script with no side effects is given several runs.
"""

import marshal
import os
import sys
import time

from _judge_choices import Recorder, install

_MAX_SECONDS = 0.1


def main(generator: str, choices_file: str) -> None:
    with open(generator, "rb") as stream:
        code = compile(stream.read(), generator, "exec", dont_inherit=True)
    sys.path[0] = os.path.dirname(os.path.realpath(generator))
    started = time.monotonic()
    with open(choices_file, "r+b") as choices:
        separator, runs = marshal.loads(choices.read())
        for number, (arguments, seed, pattern, replay) in enumerate(runs):
            if number:
                if time.monotonic() - started > _MAX_SECONDS or sys.stdout.closed:
                    return
                sys.stdout.flush()
                os.write(1, separator)
            sys.argv[:] = [generator, *arguments]
            module = sys.modules["__main__"] = type(sys)("__main__")
            module.__file__ = generator
            recorder = Recorder(seed, pattern, replay)
            install(recorder)
            if numpy_random := sys.modules.get("numpy.random"):
                numpy_random.seed(seed)  # or every fork would draw the same numbers
            try:
                exec(code, vars(module))
            except SystemExit as ending:
                if ending.code:
                    raise
            except Exception as error:
                traceback = error.__traceback__ and error.__traceback__.tb_next  # the user's alone
                sys.excepthook(type(error), error.with_traceback(traceback), traceback)
                sys.exit(1)
            choices.write(marshal.dumps(marshal.dumps(recorder.made, 2), 2))


if __name__ == "__main__":
    main(*sys.argv[1:])

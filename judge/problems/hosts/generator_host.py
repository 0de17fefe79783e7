"""Run an unchanged Python generator on a tape: `generator_host.py GENERATOR SEED TAPE_FILE`.

The file holds how to steer the run, and afterwards the choices that it made.
"""

import marshal
import os
import sys

from _judge_choices import Tape, play


def main(generator: str, seed: str, tape_file: str) -> None:
    with open(tape_file, "rb") as stream:
        tape = Tape(int(seed), *marshal.loads(stream.read()))
    with open(generator, "rb") as stream:
        code = compile(stream.read(), generator, "exec", dont_inherit=True)
    sys.argv[:] = [generator, seed]
    sys.path[0] = os.path.dirname(os.path.realpath(generator))
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = generator
    play(tape)
    try:
        exec(code, vars(module))
    except Exception as error:
        traceback = error.__traceback__ and error.__traceback__.tb_next  # the user's frames alone
        sys.excepthook(type(error), error.with_traceback(traceback), traceback)
        sys.exit(1)
    finally:
        with open(tape_file, "r+b") as stream:
            stream.write(marshal.dumps(tape.made, 2))


if __name__ == "__main__":
    main(*sys.argv[1:])

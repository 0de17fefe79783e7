"""Run a script in pdb: `pdb_host.py INPUT START SCRIPT [ARGUMENT...]`.

START is the FILE:LINE to stop at first; if it is empty, that is the script's first line.
The script reads the input, even from descriptor 0, and the debugger reads the terminal.
"""

import os
import pdb
import sys
import traceback


def main() -> None:
    _, given, start, *sys.argv[:] = sys.argv
    script, terminal = sys.argv[0], os.fdopen(os.dup(0))
    os.dup2(os.open(given, os.O_RDONLY), 0)
    with open(script, "rb") as stream:
        code = compile(stream.read(), script, "exec", dont_inherit=True)
    debugger = pdb.Pdb(stdin=terminal, stdout=os.fdopen(os.dup(1), "w", buffering=1))
    debugger.rcLines += [f"tbreak {start}", "continue"] if start else []
    sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    host, module = sys.modules["__main__"], type(sys)("__main__")
    sys.modules.update({"__main__": module, "_judge_host": host})
    module.__file__ = script
    try:
        debugger.run(code, vars(module))
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code is not code:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        debugger.reset()
        debugger.interaction(None, trace)


main()

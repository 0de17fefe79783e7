"""Start the module ENTRY as a part of this folder's package, so that it may import by `from .`."""

import os
import runpy
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

ENTRY = "@ENTRY@"

folder = os.path.dirname(os.path.abspath(__file__))
package = sys.modules["program"] = module_from_spec(ModuleSpec("program", None, is_package=True))
package.__path__.append(folder)
if os.path.isfile(initialiser := os.path.join(folder, "__init__.py")):
    with open(initialiser, "rb") as stream:
        exec(compile(stream.read(), initialiser, "exec"), vars(package))
runpy.run_module(f"program.{ENTRY}", run_name="__main__", alter_sys=True)

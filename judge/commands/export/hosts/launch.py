"""Start validator.pyz, which `judge export` wrote. It needs only Python 3.11 or newer."""

import os
import runpy
import shutil
import sys

library = os.path.join(os.path.dirname(os.path.abspath(__file__)), "validator.pyz")
if sys.version_info >= (3, 11):  # noqa: UP036
    runpy.run_path(library, run_name="__main__")
for name in [*(f"python3.{minor}" for minor in range(20, 10, -1)), "python3"]:
    if python := shutil.which(name):
        os.execv(python, [python, library, *sys.argv[1:]])
sys.exit("this validator needs Python 3.11 or newer")

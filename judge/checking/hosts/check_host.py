"""A warm worker imports the module once, so that a run has only this to do.

Persistent mode gives an argument, which keeps the process alive.
"""

import os
import sys

from _judge_check import main

main()
if not sys.argv[1:]:
    os._exit(0)

"""Run the .ctd file beside this one as a Kattis input validator."""

import os
import sys

from checktestdata.pyctd import main

sys.argv[1:] = [os.path.join(os.path.dirname(__file__), "validator.ctd")]
main()  # it exits with another code if the input is illegal
sys.exit(42)

"""The other side of the conversation: `interactor.py INPUT OUTPUT ANSWER`.

Read the secret from the file INPUT, which is a case's .in file. What the solver prints arrives
on stdin, and what this prints goes to the solver, so flush after each line. Exit with 0 to accept.
Exit with 1 to reject, with the reason on stderr.
"""

import sys

print(f"write the interactor in {__file__}, and a secret in sample/1.in", file=sys.stderr)
sys.exit(3)  # neither verdict: the problem is not ready

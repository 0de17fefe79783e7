"""A problem with scores: a solver echoes a number, and most are right only up to some size."""


def right_up_to(limit, otherwise="print(-1)"):
    return f"n = int(input())\nif n <= {limit}: print(n)\nelse: {otherwise}\n"


def cases(folder, **groups):
    """Each group is a list of numbers. `a__b` stands for a/b."""
    return {
        f"{folder}/{name.replace('__', '/')}/{at}.{suffix}": f"{number}\n"
        for name, numbers in groups.items()
        for at, number in enumerate(numbers, start=1)
        for suffix in ("in", "ans")
    }


ECHO = right_up_to(10**9)
# Each passes on what the solver printed: a testlib message, or the files of a Kattis checker.
TESTLIB_PARROT = """
import sys
code, message = open(sys.argv[2]).read().split(maxsplit=1)
print(message.strip(), file=sys.stderr)
sys.exit(int(code))
"""
KATTIS_PARROT = """
import sys
code, *files = sys.stdin.read().split()
for name, text in zip(files[::2], files[1::2]):
    open(sys.argv[3] + name, "w").write(text)
sys.exit(int(code))
"""

"""An interactive problem: guess a number from 1 to 1000 in ten questions."""

_GAME = """
import sys
def play():
    secret = int(open(sys.argv[1]).read())
    for _ in range(10):
        words = sys.stdin.readline().split()
        if len(words) != 1 or not words[0].isdigit():
            return f"not a guess: {words}"
        guess = int(words[0])
        print("higher" if guess < secret else "lower" if guess > secret else "yes", flush=True)
        if guess == secret:
            return None
    return "too many guesses"
fault = play()
"""
INTERACTORS = {
    "testlib": _GAME + "sys.exit(fault)",
    "oj": _GAME.replace("int(open(sys.argv[1]).read())", "777") + "assert not fault, fault",
    "kattis": _GAME
    + "open(sys.argv[3] + 'judgemessage.txt', 'w').write(fault or '')\nsys.exit(43 if fault else 42)",
}
SEARCH = """
low, high = 1, 1000
while True:
    print(middle := (low + high) // 2, flush=True)
    reply = input()
    if reply == "yes": break
    low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)
"""
STUBBORN = "while True:\n    print(1, flush=True)\n    input()"

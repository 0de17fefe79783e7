"""Generate and shrink large inputs by a spec, beside a script that only prints one."""

import json

from tests.benchmarks.harness import JUDGE, cost, playground, side_by_side

SPEC = "n\na[n]\n1 <= n <= {}\n1 <= a <= 10^9\n"
PLAIN = "import random\nprint(200000)\nprint(*[random.randint(1, 10**9) for _ in range(200000)])"
HUGE = """import random
a = [random.randrange(1, 10**6) for _ in range(10**6)]
a[random.randrange(10**6)] = 777777777
print(len(a))
print(*a)
"""
COUNT = "print(len(open(0).read().split()))"
WRONG = "words = open(0).read().split()\nprint(len(words) + ('777777777' in words))"


def measure():
    with playground() as folder:
        files = {"a.spec": SPEC.format(200_000), "huge.spec": SPEC.format("10^6")}
        files |= {"plain.py": PLAIN, "huge.py": HUGE, "count.py": COUNT, "wrong.py": WRONG}
        for name, text in files.items():
            (folder / name).write_text(text)
        generate = [JUDGE, "gen", "--spec", "a.spec", "--size", "max", "--seed", "1"]
        own, plain = side_by_side(folder, 5, generate, ["python", "plain.py"])
        print(f"  200,000 numbers: {own:.2f} s, {own / plain:.1f}x a plain script")
        words = "fuzz wrong.py --against count.py --gen huge.py --spec huge.spec --time 120"
        shrinking = cost([JUDGE, *words.split(), "--json", "found.json"], folder, status=1)
        (problem,) = json.loads((folder / "found.json").read_text())["problems"]
        assert problem["solvers"][0]["counterexample"]["input"] == "1\n777777777\n"
        ratio = shrinking.seconds / cost(["python", "huge.py"], folder).seconds
        print(f"  10^6 numbers, found and shrunk: {shrinking.seconds:.1f} s, {ratio:.0f}x printing")

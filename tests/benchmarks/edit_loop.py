"""`judge run` after an edit of a C++ file, and on the bundled workspace."""

import shutil
import statistics

from tests.benchmarks.harness import JUDGE, cost, playground, write_sums
from tests.support.driver import REPOSITORY

_SUM = "long long a, b; cin >> a >> b; cout << a + b << endl;"
_CONTAINERS = """long long a, b; cin >> a >> b; vector<long long> v{a, b}; sort(v.begin(), v.end());
    map<long long, int> seen; for (auto x : v) seen[x]++; cout << v[0] + v[1] << endl;"""
_SOLVERS = {
    "a + b": ("", _SUM),
    "sort and map": ("", _CONTAINERS),
    "the same, with a #pragma": ('#pragma GCC optimize("O3,unroll-loops")', _CONTAINERS),
}


def measure_cpp():
    """From saving a C++ file to its verdict on three samples, beside a plain compilation."""
    for name, (above, body) in _SOLVERS.items():
        text = f"{above}\n#include <bits/stdc++.h>\nusing namespace std;\nint main() {{ {body} }}\n"
        with playground() as folder:
            write_sums(folder / "test", 3)
            turns = []
            for edit in range(12):
                (folder / "a.cpp").write_text(f"{text}int edit = {edit};\n")
                commands = [JUDGE, "run", "a.cpp"], ["g++", "-O2", "a.cpp"]
                turns.append([cost(command, folder).seconds for command in commands])
        own, plain = map(statistics.median, zip(*turns[1:], strict=True))
        figures = f"judge {own:.2f} s, g++ -O2 {plain:.2f} s: {plain / own:.1f}x"
        print(f"  {name}: {figures}; the first run {turns[0][0]:.1f} s")


def measure():
    with playground() as folder:
        for name in ("cases", "solutions"):
            shutil.copytree(REPOSITORY / name, folder / name)
        first = cost([JUDGE, "run"], folder).seconds
        afresh = cost([JUDGE, "run", "--no-cache"], folder).seconds
        unchanged = statistics.median(cost([JUDGE, "run"], folder).seconds for _ in range(5))
    print(f"  first {first:.1f} s; with --no-cache {afresh:.1f} s; unchanged {unchanged:.2f} s")

"""Classic slow solvers. Each is its good twin with one part changed, as «slow¦good»."""

import re
from typing import NamedTuple

LIST = "n\na[n]\n1 <= n <= 2*10^5\n1 <= a <= 10^9\n"
RANGES = "n q\na[n]\nq lines: l r\n1 <= n, q <= 2*10^5\n1 <= a <= 10^9\n1 <= l <= r <= n\n"
TREE = "n\nn-1 lines: u v\n2 <= n <= 10^5\nu v is a tree\n"
CPP = "#include <bits/stdc++.h>\nusing namespace std;\n"
START = "int main() { ios::sync_with_stdio(0); cin.tie(0);\n"
READ_LIST = "int n; cin >> n; vector<int> a(n); for (int &x : a) cin >> x;\n"
PY_LIST = "n = int(input())\na = list(map(int, input().split()))\n"
PY_TREE = """import sys
n, *ends = map(int, sys.stdin.buffer.read().split())
near = [[] for _ in range(n + 1)]
for u, v in zip(ends[::2], ends[1::2]):
    near[u].append(v)
    near[v].append(u)
"""


class Twins(NamedTuple):
    suffix: str
    spec: str
    text: str

    def source(self, *, is_slow):
        return re.sub("«(.*?)¦(.*?)»", r"\1" if is_slow else r"\2", self.text, flags=re.DOTALL)

    def write(self, folder):
        """Returns the slow solver, its twin and the spec."""
        files = {f"slow{self.suffix}": self.source(is_slow=True)}
        files |= {f"good{self.suffix}": self.source(is_slow=False), "input.spec": self.spec}
        for name, text in files.items():
            (folder / name).write_text(text)
        return [folder / name for name in files]


TWINS = {
    "search in a list": Twins(
        ".py",
        LIST,
        PY_LIST
        + "seen = «[]¦set()»\nfor x in map(str, a):\n    if x not in seen:\n        seen.«append¦add»(x)\nprint(len(seen))\n",
    ),
    "quicksort on sorted values": Twins(
        ".cpp",
        LIST,
        CPP
        + """void qs(int *l, int *r) { if (r - l < 2) return; int p = «*l¦l[rand() % (r - l)]»;
int *i = stable_partition(l, r, [&](int x) { return x < p; });
qs(l, i); qs(stable_partition(i, r, [&](int x) { return x == p; }), r); }
"""
        + START
        + READ_LIST
        + "qs(a.data(), a.data() + n); cout << a[n / 2]; }\n",
    ),
    "quicksort on equal values": Twins(
        ".cpp",
        LIST,
        CPP
        + """void qs(int *l, int *r) { if (r - l < 2) return; swap(r[-1], l[rand() % (r - l)]);
int *m = l; for (int *i = l; i < r - 1; i++) if (*i < r[-1]«¦ || (*i == r[-1] && rand() % 2)») swap(*i, *m++);
swap(*m, r[-1]); qs(l, m); qs(m + 1, r); }
"""
        + START
        + READ_LIST
        + "qs(a.data(), a.data() + n); cout << a[n / 2]; }\n",
    ),
    "an unbalanced search tree": Twins(
        ".cpp",
        LIST,
        CPP
        + "int kid[200005][2];\n"
        + START
        + READ_LIST
        + """«¦shuffle(a.begin(), a.end(), mt19937(1));» int size = 1;
for (int i = 1; i < n; i++) for (int at = 0; a[at] != a[i];) { int &next = kid[at][a[i] > a[at]]; if (!next) next = i, size++; at = next; }
cout << size; }
""",
    ),
    "unordered_map": Twins(
        ".cpp",
        LIST,
        CPP
        + START
        + READ_LIST
        + "«unordered_map¦map»<int, int> seen; for (int x : a) seen[x]++; cout << seen.size(); }\n",
    ),
    "a dict of integers": Twins(
        ".py",
        LIST,
        PY_LIST
        + "seen = {}\nfor x in «a¦map(str, a)»:\n    seen[x] = seen.get(x, 0) + 1\nprint(len(seen))\n",
    ),
    "a set of integers": Twins(".py", LIST, PY_LIST + "print(len(set(«a¦map(str, a)»)))\n"),
    "the next greater value by scanning": Twins(
        ".py",
        LIST,
        PY_LIST
        + "after = [n] * n\nfor i in range(n - 2, -1, -1):\n    j = i + 1\n    while j < n and a[j] <= a[i]:\n"
        "        j = «j + 1¦after[j]»\n    after[i] = j\nprint(sum(after))\n",
    ),
    "sums of ranges by a loop": Twins(
        ".cpp",
        RANGES,
        CPP
        + START
        + """int n, q; cin >> n >> q; vector<long long> a(n + 1), p(n + 1);
for (int i = 1; i <= n; i++) cin >> a[i], p[i] = p[i - 1] + a[i];
while (q--) { int l, r; cin >> l >> r; cout << «accumulate(&a[l], &a[r] + 1, 0LL)¦p[r] - p[l - 1]» << '\\n'; } }
""",
    ),
    "union-find with no compression": Twins(
        ".cpp",
        "n m\nm lines: u v\n1 <= n, m <= 2*10^5\n1 <= u, v <= n\n",
        CPP
        + "int up[200005]; int find(int v) { while (up[v] != v) v = «¦up[v] = up[up[v]], v = »up[v]; return v; }\n"
        + START
        + "int n, m; cin >> n >> m; iota(up, up + n + 1, 0); while (m--) { int u, v; cin >> u >> v; up[find(u)] = find(v); }\n"
        "int roots = 0; for (int v = 1; v <= n; v++) roots += find(v) == v; cout << roots; }\n",
    ),
    "deep recursion": Twins(
        ".py",
        TREE,
        PY_TREE
        + "«¦sys.setrecursionlimit(10**6)»\ndef height(v, up):\n    best = 0\n    for w in near[v]:\n        if w != up:\n"
        "            best = max(best, 1 + height(w, v))\n    return best\nprint(height(1, 0))\n",
    ),
    "pairs of neighbours": Twins(
        ".py",
        TREE,
        PY_TREE
        + "print(sum(«sum(1 for a in own for b in own if a < b)¦len(own) * (len(own) - 1) // 2» for own in near))\n",
    ),
    "Bellman-Ford": Twins(
        ".cpp",
        "n m\nm lines: u v w\n2 <= n <= 10^5\nm <= 2*10^5\n1 <= u, v <= n\nu v is a simple connected graph\n1 <= w <= 10^9\n",
        CPP
        + START
        + """int n, m; cin >> n >> m; vector<vector<pair<int, int>>> near(n + 1); vector<long long> d(n + 1, 1e18); d[1] = 0;
while (m--) { int u, v, w; cin >> u >> v >> w; near[u].push_back({v, w}); near[v].push_back({u, w}); }
«for (bool more = true; exchange(more, false);) for (int u = 1; u <= n; u++) for (auto [v, w] : near[u]) if (d[u] + w < d[v]) d[v] = d[u] + w, more = true;¦set<pair<long long, int>> open{{0, 1}};
while (!open.empty()) { int u = open.begin()->second; open.erase(open.begin());
for (auto [v, w] : near[u]) if (d[u] + w < d[v]) open.erase({d[v], v}), open.insert({d[v] = d[u] + w, v}); }»
cout << d[n]; }
""",
    ),
    "clearing a whole table for each test": Twins(
        ".cpp",
        "t\nt tests:\n    n\n    a[n]\n1 <= t <= 10^5\n1 <= n <= 2*10^5\nsum(n) <= 2*10^5\n1 <= a <= 10^6\n",
        CPP
        + "int seen[1000001];\n"
        + START
        + "int t; cin >> t; while (t--) {\n"
        + READ_LIST
        + "int best = 0; for (int x : a) best = max(best, ++seen[x]); cout << best << '\\n';\n«memset(seen, 0, sizeof seen);¦for (int x : a) seen[x] = 0;» } }\n",
    ),
    "the Z function with no window": Twins(
        ".py",
        "s\ns in [a-z]\n1 <= |s| <= 2*10^5\n",
        "s = input()\nz, l, r = [0] * len(s), 0, 0\nfor i in range(1, len(s)):\n    k = «0¦max(0, min(r - i, z[i - l]))»\n"
        "    while i + k < len(s) and s[k] == s[i + k]:\n        k += 1\n    z[i] = k\n    if i + k > r:\n        l, r = i, i + k\nprint(sum(z))\n",
    ),
    "trial division up to n": Twins(
        ".py",
        "n\n2 <= n <= 10^12\n",
        "n, d = int(input()), 2\nwhile «d < n¦d * d <= n» and n % d:\n    d += 1\nprint(n if d * d > n else d)\n",
    ),
    "a search of a grid that marks too late": Twins(
        ".py",
        "h w\nh lines: s\n1 <= h, w <= 500\ns in [.#]\n|s| = w\n",
        """h, w = map(int, input().split())
free = [[c == "." for c in input()] + [False] for _ in range(h)] + [[False] * (w + 1)]
queue = [(0, 0)]
for y, x in queue:
    «free[y][x] = False¦pass»
    for b, a in ((y + 1, x), (y, x + 1), (y - 1, x), (y, x - 1)):
        if free[b][a]:
            «pass¦free[b][a] = False»
            queue.append((b, a))
print(free[h - 1][w - 1])
""",
    ),
    "a whole table for a common subsequence": Twins(
        ".cpp",
        "s\nt\ns in [a-z]\nt in [a-z]\n1 <= |s|, |t| <= 10^4\n",
        CPP
        + START
        + """string s, t; cin >> s >> t; int rows = «s.size() + 1¦2»; vector<vector<int>> best(rows, vector<int>(t.size() + 1));
for (size_t i = 1; i <= s.size(); i++) { auto &now = best[i % rows], &last = best[(i - 1) % rows];
for (size_t j = 1; j <= t.size(); j++) now[j] = max({last[j], now[j - 1], last[j - 1] + (s[i - 1] == t[j - 1])}); }
cout << best[s.size() % rows].back(); }
""",
    ),
}

"""Descriptions that use every part of the language between them."""

import textwrap

_SPECS = {
    "ranges": """
        n q
        a[n]
        q lines: l r

        1 <= n, q <= 2*10^5
        0 <= a < 2^30
        1 <= l <= r <= n
    """,
    "suit": """
        tile[13]
        1 <= tile <= 9
        tile repeats at most 4 times
    """,
    "grid": """
        h w
        h lines: row   # a comment
        1 <= h, w <= 1000
        h * w <= 2*10^5
        row in [.#]
        |row| = w
    """,
    "ragged": """
        n m
        n lines: k b[k]
        1 <= n, m <= 1e5
        0 <= k <= m
        sum(k) <= 2e5
        1 <= b <= m
        b is increasing
    """,
    "queries": """
        n q
        q lines: 1 x y | 2 x | "say" word
        2 <= n, q <= 10^5
        1 <= x, y <= n
        x != y
        word in {yes, no}
    """,
    "tests": """
        t
        t tests:
            n
            p[n]
        1 <= t <= 10^4
        1 <= n <= 2*10^5
        sum(n) <= 2*10^5
        p is a permutation
    """,
    "tree": """
        n
        n-1 lines: u v w
        2 <= n <= 10^5
        u v is a tree
        -5 <= w <= 5
    """,
    "parents": """
        n
        p[n-1]
        1 <= n <= 2*10^5
        p is a tree
    """,
    "graph": """
        n m
        m lines: u v
        1 <= n <= 10^5
        m <= 10^5
        1 <= u < v <= n
        u v is a simple connected graph
    """,
    "dag": """
        n m
        m lines: u v
        1 <= n, m <= 10^5
        0 <= u, v < n
        u v is a simple acyclic graph
    """,
    "points": """
        n
        n lines: x y
        1 <= n <= 1000
        -10.00 <= x <= 10.00
        |y| <= 10^30
        (x, y) are distinct
    """,
    "triangle": """
        n k
        n-1 lines: d[n-i]
        2 <= k <= n <= 500
        n % 2 = 0
        1 <= d <= 9
    """,
    "sums": """
        n s
        a[n]
        1 <= n <= 100
        n <= s <= 10^9
        a >= 1
        sum(a) = s
    """,
    "maze": """
        h w
        h lines: s
        2 <= h, w <= 50
        s in [.#S]
        |s| = w
        sum(count(s, "S")) = 1
        s[h][w] = "."
    """,
    "cases": """
        n
        n lines: t x
        1 <= n <= 100
        0 <= t <= 1
        -1 <= x <= 50
        if t = 0 then x = -1 or x > 10
        count(t = 1) >= 1
    """,
    "neighbours": """
        n
        a[n]
        b[n]
        s
        1 <= n <= 100
        1 <= a <= b <= 1000
        a[1] = 1
        a[i] != a[i+1]
        s in [a-z]
        |s| <= 26
        distinct(s) = |s|
    """,
    "disjoint": """
        n m
        a[n]
        b[m]
        1 <= n, m <= 100
        1 <= a, b <= 300
        b not in a
    """,
    "huge": """
        x s
        0 <= x < 10^5000
        s in [a-z0-9]
        1 <= |s| <= 2*10^5
    """,
}
SPECS = {name: textwrap.dedent(text).strip() + "\n" for name, text in _SPECS.items()}

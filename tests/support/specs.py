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
    "until-eof": """
        t tests until EOF:
            n
            a[n]
        t <= 50
        1 <= n, a <= 1000
    """,
    "sentinel": """
        t tests until 0 0:
            n m
            m lines: x
        t <= 50
        0 <= n, m, x <= 1000
    """,
    "words": """
        w[k] until EOL
        b[m] until 0
        text
        k <= 100
        0 <= m <= 100
        -5 <= b <= 5
        w in [a-z]
        |w| <= 10
        text in [a-z. ]
        |text| <= 1000
    """,
    "any-root": """
        n r
        p[n]
        q[n-1]
        1 <= n <= 10^5
        p is a tree with -1 at the root
        q is a tree rooted at r
        q repeats at most 2 times
    """,
    "degrees": """
        n m
        n-1 lines: a b
        m lines: u v
        4 <= n <= 10^5
        m <= 10^5
        1 <= u, v <= n
        a b is a tree
        a b has degree at most 3
        u v is a simple graph
        u v has degree at least 1 and at most 4
    """,
    "brackets": """
        n
        s
        1 <= n <= 10^5
        s in [()[]]
        |s| = n
        s is balanced
    """,
    "rearranged": """
        n m
        a[n]
        b[n]
        c[m]
        s t
        1 <= n, m <= 10^5
        1 <= a <= 10^9
        b is a permutation of a
        c is a subset of a
        s, t in [a-z]
        |s| <= 100
        t is a permutation of s
    """,
    "numbers": """
        n d
        a[n]
        p[n]
        1 <= n, d <= 20000
        n % d = 0
        1 <= a, p <= 10^9
        sum(a) is even
        p is prime
        p is distinct
    """,
    "plane": """
        n m
        n lines: x y
        m lines: u v
        1 <= n <= 500
        m <= 20000
        -10^9 <= x, y, u, v <= 10^9
        (x, y) has no three on a line
        (u, v) is a convex polygon, counterclockwise
    """,
    "multiset": """
        n q
        a[n]
        q lines: 1 x | 2 y | 3 z | "min"
        1 <= n, q <= 10^5
        1 <= a, x, y, z <= 10^9
        x is a multiset, filled by a, removed by y, read by z, "min"
    """,
    "set": """
        n q
        q lines: - y | + x
        1 <= n, q <= 10^5
        1 <= x, y <= n
        x is a set, removed by y
    """,
    "symmetric": """
        n
        n lines: a[n]
        1 <= n <= 300
        0 <= a <= 9
        a[i][j] = a[j][i]
        a[i][i] = 0
    """,
    "huge": """
        x s
        0 <= x < 10^5000
        s in [a-z0-9]
        1 <= |s| <= 2*10^5
    """,
}
SPECS = {name: textwrap.dedent(text).strip() + "\n" for name, text in _SPECS.items()}

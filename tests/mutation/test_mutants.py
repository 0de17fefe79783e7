import ast
import subprocess
from random import Random

import pytest

from judge.mutation.mutants import mutants_of
from tests.support.driver import needs

PYTHON = """import sys
sys.setrecursionlimit(10**6)
for _ in range(int(input())):
    total = 0
    best = 10**18
    a = sorted(map(int, input().split()))
    for x in a:
        if x <= 3 and total:  # é
            continue
        total = (total + x // 2) % 998244353
        best = min(best, abs(x))
    print(total, best, "%d" % 1)
if __name__ == "__main__":
    pass
"""
C = """#include <stdio.h>
#include <string.h>
#define INF 1e18
int seen[100005];
int main() {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        long long total = 0;
        memset(seen, 0, sizeof seen);
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            if (i == 7) break;
            total += 1LL * i * n / 2;
            total %= 1000000007;
        }
        printf("%lld\\n", total > INF ? 0 : total);
    }
    return 0;
}
"""
JAVA = """public class Main {
    static long total;
    public static void main(String[] args) {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 9; i++) {
            total = 0;
            if (i > 2 || best < 0) total = (total + i / 2) % 7;
        }
    }
}
"""
OF_C = [
    ("a wrong comparison", "for (int i = 0; i <= n; i++) {"),
    ("off by one", "for (int i = 1; i < n; i++) {"),
    ("a dropped modulus", ";"),
    ("a small INF or size", "#define INF 1000000000"),
    ("a small INF or size", "int seen[10000];"),
    ("a 32-bit type", "int total = 0;"),
    ("a 32-bit type", "total += 1 * i * n / 2;"),
    ("a missed reset", "static long long total = 0;"),
    ("a missed reset", ";"),
    ("a dropped branch", "if (i == 7) ;"),
    ("float division", "total += 1.0 * 1LL * i * n / 2;"),
]
EXPECTED = {
    "python": [
        ("a wrong comparison", "if x < 3 and total:  # é"),
        ("off by one", "for _ in range(int(input()) - 1):"),
        ("a dropped modulus", "total = (total + x // 2)"),
        ("a small INF or size", "best = 1000000000"),
        ("a missed reset", "total = locals().get('total', 0)"),
        ("a dropped branch", "if False:  # é"),
        ("a dropped branch", "if total:  # é"),
        ("float division", "total = (total + int(x / 2)) % 998244353"),
        ("a dropped call", "best = min(best, x)"),
        ("a dropped call", "a = list(map(int, input().split()))"),
    ],
    "c": [*OF_C, ("a dropped branch", "if (0) break;")],
    "cpp": [*OF_C, ("a dropped branch", "if (false) break;")],
    "java": [
        ("a wrong comparison", "for (int i = 0; i <= 9; i++) {"),
        ("off by one", "for (int i = 0; i < 8; i++) {"),
        ("a dropped modulus", "if (i > 2 || best < 0) total = (total + i / 2);"),
        ("a small INF or size", "long best = 1000000000;"),
        ("a 32-bit type", "static int total;"),
        ("a missed reset", ";"),
        ("a dropped branch", "if (i > 2) total = (total + i / 2) % 7;"),
    ],
}
SOURCES = {"python": PYTHON, "c": C, "cpp": C, "java": JAVA}


def mutants(language):
    return mutants_of(SOURCES[language].encode(), language, Random(1))


@pytest.mark.parametrize("language", SOURCES)
def test_each_slip_is_made(language):
    made = {(mutant.mutation, mutant.lines[1]) for mutant in mutants(language)}
    assert set(EXPECTED[language]) - made == set()


@pytest.mark.parametrize("language", SOURCES)
def test_a_mutant_differs_in_just_the_line_that_it_names(language):
    for mutant in mutants(language):
        pairs = zip(SOURCES[language].split("\n"), mutant.source.decode().split("\n"), strict=True)
        assert [at for at, (a, b) in enumerate(pairs, 1) if a != b] == [mutant.line]


def test_python_mutants_parse_and_leave_the_set_up_alone():
    for mutant in mutants("python"):
        ast.parse(mutant.source)
        assert not any(word in mutant.lines[0] for word in ("recursion", "__name__"))


@needs("gcc")
def test_c_mutants_compile(tmp_path):
    for number, mutant in enumerate(mutants("c")):
        (tmp_path / f"{number}.c").write_bytes(mutant.source)
    subprocess.run(["gcc", "-fsyntax-only", "-w", *tmp_path.iterdir()], check=True)


def test_the_first_few_have_different_slips():
    mutations = [mutant.mutation for mutant in mutants("c")]
    assert len(set(mutations[:8])) == 8

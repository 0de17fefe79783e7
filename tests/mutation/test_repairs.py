import re
import subprocess
from itertools import chain

import pytest

from judge.build.diagnostics import refused_lines
from judge.build.drivers import SUPPORT
from judge.mutation.mutants import repairs_of
from judge.mutation.schemata import Schemata
from tests.support.driver import needs

PYTHON = """import sys
sys.setrecursionlimit(10**6)
def f(a, n):
    seen, total = [False] * n, 0
    for i in range(n - 1):
        if a[i] < total or i == 3:  # é
            seen[i]
            continue
        total = min(total, a[i] * 2) + n
    print(total)
    print("yes")
if __name__ == "__main__":
    f([1], 1)
"""
C = """#include <stdio.h>
#define N 100
int a[N];
int main(void) {
    int n = 4, sum;
    for (int i = 0; i < n; i++) {
        int j = i * n;
        if (j > 3) continue; else a[i] = j;
    }
    sum += a[1];
    if (n) printf("sum: %d\\n", a[1] + n);
    return 0;
}
"""
WANTED = {
    "python": [
        "for i in range(n):",
        "for i in reversed(range(n - 1)):",
        "if a[i] <= total or i == 3:  # é",
        "if a[i] < total and i == 3:  # é",
        "if i != 0 and (a[i] < total or i == 3):  # é",
        "seen[i] = True",
        "break",
        "total = max(total, a[i] * 2) + n",
        "total = min(total, a[i + 1] * 2) + n",
        "total = min(total, a[i] * 2) + i",
        "total += min(total, a[i] * 2) + n",
        "print(total % 998244353)",
        'print("Yes")',
    ],
    "c": [
        "#define N 1000",
        "int a[200005];",
        "long long n = 4, sum;",
        "int n = 4, sum = 0;",
        "for (int i = 1; i < n; i++) {",
        "int j = (long long) i * n;",
        "if (j > 3) continue; else { a[i] = j; break; }",
        'if (n) printf("%d\\n", a[1] + n);',
    ],
}
SOURCES = {"python": PYTHON.encode(), "c": C.encode()}


def repairs(language, lines=range(99), source=None):
    return list(chain(*repairs_of(source or SOURCES[language], language, lines, [b"Yes\n"])))


@pytest.mark.parametrize("language", SOURCES)
def test_common_repairs_are_made_once_and_within_their_lines(language):
    made = repairs(language)
    assert set(WANTED[language]) - {each.lines[1] for each in made} == set()
    assert len({each.source for each in made}) == len(made)
    assert [each.cost for each in made] == sorted(each.cost for each in made)
    for mutant in made:
        pairs = zip(SOURCES[language].split(b"\n"), mutant.source.split(b"\n"), strict=True)
        assert [at for at, (a, b) in enumerate(pairs, 1) if a != b] == [mutant.line]
        assert not re.search("import|recursion|__name__|include", mutant.lines[0])


def test_only_the_given_lines_are_edited_and_a_statement_may_change_its_block():
    made = repairs("python", {10})
    assert {each.line for each in made} == {10}
    assert b"        print(total)" in {each.whole_lines[1] for each in made}


@pytest.mark.parametrize("language", ["python", "c", "cpp", "java"])
def test_a_source_that_is_cut_anywhere_gives_no_error(language):
    source = SOURCES["python" if language == "python" else "c"]
    counts = [len(repairs(language, source=source[:end] + b"\n")) for end in range(5, 330, 27)]
    assert counts[-1] > 50


@needs("gcc")
def test_a_schema_runs_each_mutant_as_its_own_build_would(tmp_path):
    def build(text):
        (tmp_path / "a.c").write_bytes(text)
        return subprocess.run(["gcc", f"-I{SUPPORT}", "a.c"], cwd=tmp_path, capture_output=True)

    def output(*words):
        return subprocess.run([tmp_path / "a.out", *words], capture_output=True).stdout

    schemata = Schemata(SOURCES["c"], "c")
    assert not any(map(schemata.can_switch, repairs("c", {2, 3})))
    mutants = [each for each in repairs("c", {8, 11}) if schemata.can_switch(each)]
    mutants = [
        each
        for each in mutants
        if not re.search(r"\[.*[^\w\]].*\]|sum\b[^:]|while|%.*[/%]", each.lines[1])
    ][::12]
    mutants.append(mutants[0]._replace(replacement=b"no_such_name"))
    rewriting = schemata.rewriting(mutants)
    while (done := build(rewriting.text())).returncode:
        assert rewriting.drop(refused_lines(done.stderr, "a.c"))
    numbers = [number for wrapper in rewriting.wrappers for number in wrapper.variants]
    assert len(numbers) > 10 and len(mutants) not in numbers
    assert output("0") == b"sum: 4\n"
    switched = {number: output(str(number)) for number in numbers}
    assert len(set(switched.values())) > 2
    for number, printed in switched.items():
        build(mutants[number - 1].source)
        assert output() == printed, mutants[number - 1].lines

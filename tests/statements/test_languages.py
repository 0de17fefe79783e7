"""The statements here were written for these tests."""

import pytest

from judge.statements.lexicon.lexicon import lexicons
from judge.statements.statement import read_statement
from tests.support.statements import lines_of

LUOGU = r"""# 书架
## 题目描述
书架上有 $n$ 本书，求最厚的一本。
## 输入格式
第一行一个正整数 $n$，表示书的数量。

第二行 $n$ 个互不相同的整数 $a_1,a_2,\dots,a_n$。
## 输出格式
一个整数。
## 输入输出样例
### 输入 #1
```
3
5 1 4
```
### 输出 #1
```
5
```
## 说明/提示
"""
ALL_DATA = r"对于 $100\%$ 的数据，$1\le n \le 10^{6}$，$0\le a_i\le 10^9$。"
PAGES = {
    "luogu": LUOGU + r"对于 $30\%$ 的数据，$n\le 10$。" + "\n\n" + ALL_DATA,
    "subtasks alone": LUOGU
    + r"""- 对于 $30\%$ 的数据，$1\le n\le 10$，$0\le a_i\le 10^9$。
- 对于另外 $70\%$ 的数据，$1\le n \le 10^{6}$，$0\le a_i\le 5$。""",
    "nowcoder": """时间限制：C/C++ 1秒，其他语言2秒
空间限制：C/C++ 262144K，其他语言524288K
题目描述
求最厚的一本书。
输入描述:
第一行输入一个整数 n（1≤n≤10^6）。
第二行输入 n 个互不相同的整数 a_i（0≤a_i≤10^9）。
输出描述:
输出一个整数。
示例1
输入
复制
3
5 1 4
输出
复制
5
""",
    "atcoder": r"""<p>実行時間制限: 1 sec / メモリ制限: 256 MB</p>
<h3>問題文</h3><p>最も厚い本を求めてください。</p>
<h3>制約</h3><ul><li><var>1 \leq n \leq 10^6</var></li><li><var>0 \leq a_i \leq 10^9</var></li>
<li><var>a_i</var> は相異なる</li><li>入力はすべて整数</li></ul>
<h3>入力</h3><p>入力は以下の形式で標準入力から与えられる。</p>
<pre><var>n</var>
<var>a_1</var> <var>\ldots</var> <var>a_n</var></pre>
<h3>出力</h3><p>答えを出力せよ。</p>
<h3>入力例 1</h3><pre>3
5 1 4</pre><h3>出力例 1</h3><pre>5</pre>""",
    "hdu": """Time Limit: 2000/1000 MS (Java/Others)    Memory Limit: 524288/262144 K (Java/Others)
Problem Description
Find the thickest book.
Input
第一行一个整数n(1<=n<=10^6)，第二行n个互不相同的整数ai(0<=ai<=10^9)。
Output
输出一个整数。
Sample Input
3
5 1 4
Sample Output
5
Author
""",
}
BOOKS = {"n", "a[n]", "a is distinct"}


@pytest.mark.parametrize("site", PAGES)
def test_each_site_gives_the_same_problem(site):
    assert read_statement(PAGES[site]).samples == [(b"3\n5 1 4\n", b"5\n")]
    lines = set(lines_of(PAGES[site]))
    assert lines - BOOKS in (
        {"1 <= n <= 10^6", "0 <= a <= 10^9"},
        {"1 <= n", "n <= 10^6", "0 <= a", "a <= 10^9"},
    )
    assert lines > BOOKS


@pytest.mark.parametrize("site", ["nowcoder", "atcoder", "hdu"])
def test_each_site_gives_its_limits(site):
    statement = read_statement(PAGES[site])
    assert (statement.seconds, statement.memory_mb) == (1, 256)


@pytest.mark.parametrize(
    ("site", "promise", "denial"),
    [
        ("luogu", "互不相同的整数", "整数（不一定互不相同）"),
        ("atcoder", "は相異なる", "は相異なるとは限らない"),
    ],
)
def test_a_denied_promise_gives_no_rule(site, promise, denial):
    assert "a is distinct" not in lines_of(PAGES[site].replace(promise, denial))


def test_a_chinese_promise_that_no_rule_says_is_quoted():
    assert lines_of(LUOGU + ALL_DATA + "数据保证有解。")[-1].startswith(
        "# not understood: 数据保证有解"
    )


def test_formulas_count_in_a_language_with_no_lexicon():
    page = r"""## Входные данные
В первой строке дано целое число $n$ ($1 \le n \le 70$).
Во второй строке даны $n$ чисел $a_1, \ldots, a_n$ ($2 \le a_i \le 900$), и все они различны.
## Выходные данные
Выведите ответ."""
    lines = lines_of(page, "3\n5 2 4", "1\n7")
    assert {"n", "a[n]", "n <= 70", "2 <= a", "a <= 900"} <= set(lines)
    assert lines[0] == "# The format is guessed from the samples."


@pytest.mark.parametrize("lexicon", lexicons(), ids=lambda own: own.name)
def test_a_lexicon_has_the_words_and_headings_that_the_reader_asks_for(lexicon):
    assert lexicon.phrases and lexicon.headings.keys() == lexicons()[0].headings.keys()
    asked = """time_limit memory_limit stream copy footer abbreviation article ordinary and or joint point
    aggregate size several_strings promise restriction predicate hedge example follows adjective line_noun
    told_guarantee told_distinct
    told_permutation told_promise print judged_answer error stability absolute_error relative_error
    least_digits any_case not_any_case any_order not_any_order is_chosen witness optimal every_one rows within_rows
    rows_and_within any_of_several any_answer need_not_be_best tie_break unique_answer several_tests
    each_query each_item output_condition no_answer printed_text printed_optimum printed_count
    optimised_count task later_line"""
    assert all(lexicon.word(name).pattern for name in asked.split())

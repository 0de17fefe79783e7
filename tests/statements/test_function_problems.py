"""Statements whose examples are calls."""

import re

import pytest

from judge.spec.reading import why_illegal
from judge.statements.statement import read_statement
from tests.support.functions import CONSTRAINTS, EXAMPLES, PAGE, RIGHT, STORY, page
from tests.support.statements import spec_of

SPEC = [
    "arguments:",
    "nums[n]",
    "fee",
    "1 <= n <= 10^4",
    "-10^9 <= nums <= 10^9",
    "0 <= fee <= 100",
]
COPIED = re.sub(r"<.*?>|&nbsp;", "", PAGE.replace("<sup>", "^")).replace("&lt;", "<")
CHINESE = PAGE.replace(
    STORY[:14], "给你一个整数数组，请你返回其中最大的元素减去手续费之后得到的结果。"
)
for english, chinese in (
    ("Example", "示例"),
    ("Input:", "输入："),
    ("Output:", "输出："),
    ("Constraints", "提示"),
):
    CHINESE = CHINESE.replace(english, chinese)


@pytest.mark.parametrize("text", [PAGE, COPIED, CHINESE], ids=["saved", "copied", "Chinese"])
def test_the_examples_are_cases_and_the_constraints_a_spec(text):
    samples = read_statement(text).samples
    assert list(map(tuple, samples)) == [(b"[2,7]\n3\n", b"4\n"), (b"[5,-1,0]\n0\n", b"5\n")]
    assert list(filter(None, spec_of(text).text.splitlines())) == SPEC


@pytest.mark.parametrize(
    ("story", "example", "constraints", "legal", "illegal"),
    [
        (
            "Given an `m x n` matrix `grid`, count its ones.",
            "grid = [[0,1,1],[1,0,0]]",
            [
                "`m == grid.length`",
                "`n == grid[i].length`",
                "`1 <= m, n <= 3`",
                "`grid[i][j]` is `0` or `1`.",
            ],
            ["[[0]]", "[[1,1],[0,0],[0,1]]"],
            ["[[0],[0,1]]", "[[2]]", "[]", "[[0,0,0,0]]"],
        ),
        (
            "Given a string `s`, count its vowels.",
            's = "abc"',
            ["`0 <= s.length <= 4`", "`s` consists of lowercase English letters."],
            ['""', '"zzzz"'],
            ['"A"', '"a b"', '"aaaaa"'],
        ),
        (
            "You are given an array of strings `w`, all of the same length. Count them.",
            'w = ["ab","cd"]',
            ["`1 <= w.length, w[i].length <= 4`", "`w[i]` consists of lowercase English letters."],
            ['["a","b"]'],
            ['["a","bb"]'],
        ),
        (
            "There are `n` towns, and `roads[i] = [a_i, b_i]` joins two. Count the roads.",
            "n = 3, roads = [[0,1],[1,2]]",
            [
                "`2 <= n <= 9`",
                "`1 <= roads.length <= 5`",
                "`roads[i].length == 2`",
                "`0 <= a_i, b_i < n`",
                "`a_i != b_i`",
            ],
            ["2\n[[1,0]]"],
            ["2\n[[1,1]]", "2\n[[0,2]]", "3\n[[0,1,2]]"],
        ),
        (
            "Given the `root` of a binary search tree, count its leaves.",
            "root = [2,1,3]",
            ["The number of nodes in the tree is in the range `[0, 3]`.", "`0 <= Node.val <= 9`"],
            ["[]", "[1,null,2,null,9]"],
            ["[1,2]", "[10]", "[1,null,2,null,3,null,4]"],
        ),
        (
            "Implement `Tally`: `void add(int x)` adds a value, and `int get()` returns the sum.",
            '\n["Tally", "add", "get"]\n[[], [4], []]',
            ["`1 <= x <= 5`", "At most `3` calls will be made to `add` and `get`."],
            ['["Tally","get"]\n[[],[]]'],
            ['["Tally","add"]\n[[],[6]]', '["Tally","get","get","get","get"]\n[[],[],[],[],[]]'],
        ),
    ],
    ids=["grid", "string", "one length", "rows", "tree", "design"],
)
def test_what_the_constraints_mean(story, example, constraints, legal, illegal):
    spec = spec_of(page(story, [(example, "1")], constraints))
    assert "# " not in spec.text, spec.text
    assert [text for text in legal if why_illegal(spec, text.encode())] == [], spec.text
    assert [text for text in illegal if not why_illegal(spec, text.encode())] == [], spec.text


@pytest.mark.parametrize(
    ("story", "example", "constraint"),
    [
        ("You are given a matrix `a` with the following properties:", "[[1,2],[3,4]]", ""),
        ("Given an array of distinct lists `a`, count them.", "[[1,2],[3,4]]", ""),
        ("There is a tree of nodes, and `a` has their children.", "[[1,2],[3,4]]", ""),
        ("Given a matrix `a`, sum it.", "[[1,2],[3,4]]", "All integers in `a` are unique."),
    ],
)
def test_a_promise_that_no_rule_states_is_not_dropped(story, example, constraint):
    bounds = ["`1 <= a.length, a[i].length <= 9`", "`0 <= a[i][j] <= 99`", constraint]
    assert (
        "# " not in spec_of(page("Given `a`, sum it.", [(f"a = {example}", "1")], bounds[:2])).text
    )
    assert "# " in spec_of(page(story, [(f"a = {example}", "1")], bounds)).text


def test_a_promise_that_is_not_understood_is_quoted():
    text = spec_of(page(STORY, EXAMPLES, [*CONSTRAINTS, "Only one valid answer exists."])).text
    assert "# not understood: Only one valid answer exists" in text


@pytest.mark.parametrize(
    ("story", "answer", "returned", "verdict"),
    [
        ("Return the pair.", "[2,7]", "nums[::-1]", "WA"),
        ("Return the pair. You can return the answer in any order.", "[2,7]", "nums[::-1]", "AC"),
        ("Return the pair. You can return the answer in any order.", "[2,7]", "[2, 2]", "WA"),
        ("Return an item. If there are multiple answers, return any of them.", "2", "7", "DIFF"),
        ("Return the ratio.", "0.28571", "2 / 7", "AC"),
        ("Return the ratio.", "0.28571", "0.2858", "WA"),
        ("Keep the even items, and return their number.", "1, nums = [2,_]", "1", "AC"),
        ("Keep the even items, and return their number.", "1, nums = [2,_]", "2", "WA"),
    ],
)
def test_the_rules_for_the_answer(api, judge, story, answer, returned, verdict):
    statement = page(story, [(EXAMPLES[0][0], answer)], CONSTRAINTS)
    judge.write({"page.html": statement, "a.py": RIGHT.replace("max(nums) - fee", returned)})
    assert api("run", "a.py", statement="page.html").solver["verdict"] == verdict

"""A function solver is judged unchanged, and each language gives the same values."""

import json

import pytest

from judge import Source, run
from tests.support.driver import needs
from tests.support.functions import RIGHT

LANGUAGES = [
    "py",
    pytest.param("cpp", marks=needs("g++")),
    pytest.param("java", marks=needs("javac")),
]
# One design problem takes every type through a single build.
EVERY_TYPE = {
    "py": """
class Echo:
    def __init__(self, total: int): self.total = total
    def add(self, x: int) -> None: self.total += x; print("noise")
    def get(self) -> int: return self.total
    def half(self, x: float) -> float: return x / 2
    def flip(self, x: bool) -> bool: return not x
    def first(self, grid: List[List[str]]) -> str: return grid[0][0]
    def words(self, s: str, more: List[str]) -> List[str]: return [s] + more
    def rows(self, a: List[List[int]]) -> List[List[int]]: return list(deque(a))
    def rest(self, head: Optional[ListNode]) -> Optional[ListNode]: return head.next
    def right(self, root: Optional[TreeNode]) -> Optional[TreeNode]: return root.right
""",
    "cpp": """
class Echo {
    long long total;
public:
    Echo(long long total) : total(total) {}
    void add(int x) {
        auto count = [&](this auto&& self, int left) { if (!left) return; total++, self(left - 1); };
        count(x), cout << "noise";
    }
    long long get() { return total; }
    double half(double x) { return x / 2; }
    bool flip(bool x) { return !x; }
    char first(vector<vector<char>>& grid) { return grid[0][0]; }
    vector<string> words(const string& s, vector<string> more) {
        auto same = [&](this auto&& self, int depth) -> string { return depth ? self(depth - 1) : s; };
        more.insert(more.begin(), same(2));
        return more;
    }
    vector<vector<int>> rows(vector<vector<int>>& a) { return a; }
    ListNode* rest(ListNode* head) { return head->next; }
    TreeNode* right(TreeNode *root) { return root->right; }
};
""",
    "java": """
class Echo {
    long total;
    public Echo(long total) { this.total = total; }
    public void add(int x) { total += x; System.out.print("noise"); }
    public long get() { return total; }
    public double half(double x) { return x / 2; }
    public boolean flip(boolean x) { return !x; }
    public char first(char[][] grid) { return grid[0][0]; }
    public List<String> words(String s, List<String> more) { more.add(0, s); return more; }
    public int[][] rows(int[][] a) { return a; }
    public ListNode rest(ListNode head) { return head.next; }
    public TreeNode right(TreeNode root) { return root.right; }
}
""",
}
ODD = 'a  "b" \\ \n é 😀'
CALLS = [
    ("Echo", [2**53], None),
    ("add", [1], None),
    ("get", [], 2**53 + 1),
    ("half", [3], 1.5),
    ("half", [0.2], 0.1),
    ("flip", [True], False),
    ("first", [[["#", "."]]], "#"),
    ("words", [ODD, ["", "]"]], [ODD, "", "]"]),
    ("rows", [[[], [1, -2]]], [[], [1, -2]]),
    ("rest", [[1, 2, 3]], [2, 3]),
    ("rest", [[1]], []),
    ("right", [[1, 2, 3, None, None, None, 4, 5]], [3, None, 4, 5]),
    ("right", [[1]], []),
]
IN_PLACE = {
    "py": """class Solution:
    def spread(self, at: int, nums: List[int]) -> None:
        nums[0] = nums[at]
""",
    "cpp": """class Solution {
public: void spread(int at, vector<int>& nums) {
        if (at == 9) throw runtime_error("far"); nums[0] = nums[at]; }
};""",
    "java": """class Solution {
    public void spread(int at, int[] nums) {
        nums[0] = nums[at]; }
}""",
}


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def only(outcome):
    return outcome.solver["verdict"], outcome.solver["detail"] or outcome.case["detail"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_type_goes_in_and_comes_out(api, language):
    names, arguments, results = zip(*CALLS, strict=True)
    cases = [
        (lines(names, arguments), lines(results)),
        (lines(["Echo", "get"], [[1], []]), "[null,2]"),
    ]
    right, wrong = run(Source(EVERY_TYPE[language], language), cases=cases).solvers[0].cases
    assert (right.verdict, right.stderr.strip()) == ("AC", "noise"), right
    assert (wrong.verdict, wrong.detail) == ("WA", "at [1]: expected 2, got 1")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_changed_argument_is_the_answer_and_a_case_must_fit(api, language):
    cases = [("1\n[4,5]", "[5, 5]"), ("9\n[4]", "[4]"), ("[4,5]", "[5,5]")]
    solver = api("run", Source(IN_PLACE[language], language), cases=cases).solver
    right, crash, misfit = solver["cases"]
    assert (right["verdict"], crash["verdict"], misfit["verdict"]) == ("AC", "RE", "JE")
    assert {"py": "line 3", "cpp": "far", "java": ".java:3)"}[language] in crash["stderr"]
    assert "judge_" not in crash["stderr"].lower().replace("/judge-", "")
    assert "spread(at, nums) takes 2 arguments, one a line, but it has 1" in misfit["detail"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_compile_error_has_the_users_line(api, language):
    source = IN_PLACE[language].replace("= nums[at]", "= = nums[at]")
    verdict, detail = only(api("run", Source(source, language), cases=[("1\n[4,5]", "[5,5]")]))
    assert verdict == "CE" and (":3:" in detail or "line 3" in detail), detail


def test_the_entry_is_the_method_that_no_other_calls(api, judge):
    helper = "    def top(self, nums, skip): return max(nums)\n"
    judge.write(
        {
            "helper.py": RIGHT.replace("max(nums)", "self.top(nums, 0)") + helper,
            "self_test.py": RIGHT + "if __name__ == '__main__':\n    print(Solution().nothing())\n",
            "two.py": RIGHT + helper,
            "node.py": RIGHT.replace("List[int]", "'Node'"),
            "plain.py": "def top(nums, skip): return 4\ndef other(a, b): return 0\n",
        }
    )
    cases = [("[2,7]\n3", "4")]
    outcome = api("run", "helper.py", "self_test.py", "two.py", "node.py", cases=cases)
    assert list(outcome.verdicts.values()) == ["AC", "AC", "SKIP", "SKIP"]
    assert "bestGain and top; choose one with --function" in outcome.solvers["two.py"]["detail"]
    assert "uses the type Node, which is not supported" in outcome.solvers["node.py"]["detail"]
    outcome = api("run", "plain.py", "two.py", "self_test.py", cases=cases, function="top")
    assert list(outcome.verdicts.values()) == ["AC", "WA", "CE"]
    assert "has no function top; it has bestGain" in outcome.solvers["self_test.py"]["detail"]


def test_a_program_with_a_class_solution_stays_a_program(api):
    source = RIGHT.replace("List", "list") + "print('got', Solution().bestGain([int(input())], 1))"
    assert api("run", Source(source, "py"), cases=[("5", "got  4")]).status == 0


@pytest.mark.parametrize(
    "keywords",
    [
        {"cold": True},
        pytest.param({"sandbox": True}, marks=needs("bwrap")),
        pytest.param({"language": "pypy"}, marks=needs("pypy3")),
    ],
    ids=str,
)
def test_the_sites_names_are_there_however_python_is_started(api, judge, keywords):
    body = "return SortedList(nums)[-1] - bisect.bisect(range(9), fee - 1) + floor(1 / inf)"
    judge.write({"a.py": RIGHT.replace("return max(nums) - fee", body)})
    assert only(api("run", "a.py", cases=[("[2,7]\n3", "4")], **keywords)) == ("AC", "")


@pytest.mark.parametrize(
    ("method", "cases"),
    [
        (
            "f(self, head: ListNode) -> bool: return head.next.next is head",
            [("[1,2]\n0", "true"), ("[1,2]\n-1", "false")],
        ),
        (
            "f(self, root: TreeNode, p: TreeNode) -> TreeNode: return p.left",
            [("[1,2,3,4]\n2", "4")],
        ),
        ("f(self, root): return root.left.val", [("[1,2]", "2")]),
    ],
    ids=["cycle", "node by its value", "no types"],
)
def test_the_sites_ways_to_give_nodes(api, method, cases):
    assert only(api("run", Source(f"class Solution:\n def {method}", "py"), cases=cases)) == (
        "AC",
        "",
    )

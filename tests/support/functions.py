"""Function problems, with pages laid out as LeetCode's are. They were written for these tests."""

import html
import re


def page(story, examples, constraints):
    """Code stands between backquotes. An example is its input and its output."""

    def marked(text):
        text = re.sub(r"`(.*?)`", r"<code>\1</code>", html.escape(text, quote=False))
        return re.sub(r"\^(\d+)", r"<sup>\1</sup>", text)

    parts = [f"<p>{marked(story)}</p>"]
    for number, (given, answer) in enumerate(examples, start=1):
        parts.append(f'<p><strong class="example">Example {number}:</strong></p>')
        parts.append(f"<pre>\n<strong>Input:</strong> {given}")
        parts.append(f"<strong>Output:</strong> {answer}\n</pre>")
    parts.append("<p>&nbsp;</p><p><strong>Constraints:</strong></p>")
    return "\n".join(
        [*parts, "<ul>", *(f"<li>{marked(line)}</li>" for line in constraints), "</ul>"]
    )


STORY = "Given an array `nums` and an integer `fee`, return the largest item less the fee."
EXAMPLES = [("nums = [2,7], fee = 3", "4"), ("nums = [5, -1, 0], fee = 0", "5")]
CONSTRAINTS = ["`1 <= nums.length <= 10^4`", "`-10^9 <= nums[i] <= 10^9`", "`0 <= fee <= 100`"]
PAGE = page(STORY, EXAMPLES, CONSTRAINTS)
RIGHT = """\
class Solution:
    def bestGain(self, nums: List[int], fee: int) -> int:
        return max(nums) - fee
"""
# These two are wrong where every item is negative.
WRONG = """\
class Solution:
    def bestGain(self, nums: List[int], fee: int) -> int:
        best = 0
        for x in nums:
            best = max(best, x)
        return best - fee
"""
WRONG_CPP = """\
class Solution {
public:
    int bestGain(vector<int>& nums, int fee) {
        int best = 0;
        for (int x : nums) best = max(best, x);
        return best - fee;
    }
};
"""
RIGHT_JAVA = """\
class Solution {
    public int bestGain(int[] nums, int fee) {
        return Arrays.stream(nums).max().getAsInt() - fee;
    }
}
"""

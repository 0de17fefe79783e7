"""A failure says so if it may come from a named file, or from the source's encoding."""

import pytest

from tests.support.driver import needs

FREOPEN = """
    #include <stdio.h>
    #define NAME "new"
    int main() {
    %s
        freopen(NAME ".in", "r", stdin);
    #endif
        for (int n; scanf("%%d", &n) == 1 && n > 9;) puts("big");
    }
"""


@needs("gcc")
@pytest.mark.parametrize(("guard", "has_hint"), [("#if 1", True), ("#ifndef ONLINE_JUDGE", False)])
def test_a_file_that_is_opened_in_silence(judge, guard, has_hint):
    outcome = judge.one(FREOPEN % guard, name="a.c")
    assert (outcome.case["verdict"], "--input-file new.in" in outcome.text) == ("WA", has_hint)


@pytest.mark.parametrize(
    ("name", "source", "verdict"),
    [
        ("a.py", "\nprint('你好')", "CE"),
        ("a.py", "\nprint('\\u4f60\\u597d')  # 注释", "CE"),
        pytest.param(
            "a.c", '#include <stdio.h>\nint main() { puts("你好"); }', "WA", marks=needs("gcc")
        ),
    ],
)
def test_a_source_in_gbk(judge, name, source, verdict):
    outcome = judge.one(source.encode("gbk"), name=name, answer="你好")
    assert outcome.solver["verdict"] == verdict and f"{name}: line 2 is not UTF-8" in outcome.text


def test_python_that_declares_its_encoding_is_right(judge, start):
    source = "# coding: gbk\nprint('你好')".encode("gbk")
    assert judge.one(source, *start, answer="你好").status == 0

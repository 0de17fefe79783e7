"""What a statement says of its output, in each language."""

import pytest

from judge.model.checking import Comparison, ErrorKind, Mode
from judge.statements.output.reader import read_output_rules
from judge.statements.statement import read_statement

HEADINGS = {"en": ("Input", "Output"), "zh": ("输入格式", "输出格式"), "ja": ("入力", "出力")}
ANY = " If there are several answers, print any of them."


def rules(output, *answers, story="", told="$n$", given="1", language="en"):
    page = "{2}\n\n## {0}\n\n{3}\n\n## {1}\n\n{4}\n".format(
        *HEADINGS[language], story, told, output
    )
    samples = [(given.encode(), answer.encode()) for answer in answers]
    return read_output_rules(read_statement(page), samples).comparison


@pytest.mark.parametrize(
    ("language", "output", "tolerance", "kind"),
    [
        ("en", "The absolute or relative error must not exceed $10^{-6}$.", 1e-6, "EITHER"),
        ("en", "Your answer may have an absolute error of at most 1e-4.", 1e-4, "ABSOLUTE"),
        ("en", "Any answer within 1e-5 of the jury's will be accepted.", 1e-5, "EITHER"),
        ("en", "The relative error must be below 0.001.", 1e-3, "RELATIVE"),
        ("en", "It is accepted if it differs from the jury's by at most 10-9.", 1e-9, "EITHER"),
        ("en", r"Print it with an error of at most $5 \cdot 10^{-7}$.", 5e-7, "EITHER"),
        ("en", "Print it with at least four digits after the decimal point.", 1e-4, "EITHER"),
        ("en", "Print at least 9 decimal places. The error may be 10^-3.", 1e-3, "EITHER"),
        ("zh", "与标准答案的绝对误差不超过 $10^{-5}$ 即视为正确。", 1e-5, "ABSOLUTE"),
        ("zh", "输出面积，至少保留 6 位小数。", 1e-6, "EITHER"),
        ("ja", "絶対誤差または相対誤差が $10^{-8}$ 以下なら正解です。", 1e-8, "EITHER"),
    ],
)
def test_a_tolerance(language, output, tolerance, kind):
    expected = Comparison(tolerance=tolerance, error_kind=ErrorKind[kind])
    assert rules(output, "0.5", language=language) == expected


@pytest.mark.parametrize(
    ("language", "output"),
    [
        ("en", "Print YES or NO. You may print each letter in any case (upper or lower)."),
        ("en", "Print Yes or No. You can print any letter in any case."),
        ("en", "Print Yes or No (case-insensitive)."),
        ("zh", "输出 YES 或 NO，不区分大小写。"),
        ("ja", "Yes か No を出力せよ。大文字と小文字は区別しない。"),
    ],
)
def test_any_letter_case(language, output):
    assert rules(output, "YES", language=language) == Comparison(ignores_case=True)


@pytest.mark.parametrize(
    ("language", "output", "answer", "mode"),
    [
        ("en", "Print the divisors. Any order is accepted.", "1 2 4", "tokens"),
        ("en", "Print all divisors of $n$ in any order.", "1 2 4", "tokens"),
        ("en", "Print the names, one to a line. Their order does not matter.", "a\nb", "tokens"),
        (
            "en",
            "Print every such pair. The pairs may be printed in any order.",
            "1 4\n2 2",
            "lines",
        ),
        ("zh", "输出所有约数，可以按任意顺序输出。", "1 2 4", "tokens"),
        ("ja", "約数をすべて出力せよ。出力の順序は問わない。", "1 2 4", "tokens"),
    ],
)
def test_any_order(language, output, answer, mode):
    assert rules(output, answer, language=language).mode is Mode(f"unordered-{mode}")


@pytest.mark.parametrize(
    ("language", "output", "story"),
    [
        ("en", "Print two integers. If there are several answers, print the smallest of them.", ""),
        (
            "en",
            "Print the least and the most cost, if the operations are applied in any order.",
            "",
        ),
        ("en", "Print two numbers.", "You may perform the operations in any order."),
        ("en", "Print the two sums. Do not print any extra spaces.", "He cannot find any coin."),
        ("en", "Print both, rounded to exactly 2 digits after the decimal point.", ""),
        ("en", "Print two words. Note that the judge is case-sensitive.", ""),
        ("en", "If there are several, print one of them with the smallest sum.", ""),
        ("en", "Print two words. In any case, end the line.", ""),
        ("en", "If there are several, print the lexicographically first.", "Find any pair."),
        ("zh", "如果有多组解，输出字典序最小的一组。", "你可以按任意顺序进行操作。"),
        ("zh", "输出两个数，保留两位小数。", ""),
        ("ja", "複数ある場合は辞書順で最小のものを出力せよ。", "操作は好きな順番で行える。"),
    ],
)
def test_one_answer_has_no_rule(language, output, story):
    assert rules(output, "a b", story=story, language=language) == Comparison()


@pytest.mark.parametrize(
    ("language", "output", "answer", "keywords", "has_optimum"),
    [
        ("en", "If there are several different pairs, print any of them.", "2 1", (), False),
        ("en", "Print a permutation." + ANY, "2 1", (), False),
        ("en", "Print any such pair, or -1 if there is none.", "2 1", ("-1",), False),
        ("en", "If it is impossible, print `-1 -1`." + ANY, "2 1", ("-1 -1",), False),
        ("en", "If there is no such pair, print 0." + ANY, "2 1", ("0",), False),
        (
            "en",
            'Print "NO" if it fails. Otherwise print "YES" and a path.' + ANY,
            "NO",
            ("NO", "YES"),
            False,
        ),
        ("en", "If there is no way, print Impossible." + ANY, "2 1", ("Impossible",), False),
        ("en", 'If it cannot be done, print "Poor Ann".' + ANY, "2 1", ("Poor Ann",), False),
        (
            "en",
            "For each vertex print its parent, or -1 if it is the root." + ANY,
            "-1 1",
            (),
            False,
        ),
        (
            "en",
            "In the first line print the minimum cost. Then print a route." + ANY,
            "5\n1 2",
            (),
            True,
        ),
        (
            "en",
            "Print the number of moves, then the moves. You need not minimize it.",
            "1\n2",
            (),
            False,
        ),
        (
            "en",
            "Print the vertex with the largest degree, and then a path." + ANY,
            "1\n2",
            (),
            False,
        ),
        (
            "en",
            "Print the number of cities. In the next line print the shortest route." + ANY,
            "1\n2",
            (),
            False,
        ),
        (
            "en",
            "If it is possible to sort it, print the swaps. Otherwise print -1.",
            "2 1 3",
            ("-1",),
            False,
        ),
        ("en", "Print the chosen vertices in any order.", "2 1", (), False),
        (
            "zh",
            "第一行输出最少次数，第二行输出方案。无解输出 `-1`。若有多组解，输出任意一组。",
            "1\n2",
            ("-1",),
            True,
        ),
        (
            "ja",
            "存在しない場合は `-1` と出力せよ。答えが複数ある場合、どれを出力してもよい。",
            "2 1",
            ("-1",),
            False,
        ),
    ],
)
def test_several_answers_and_their_fixed_part(language, output, answer, keywords, has_optimum):
    comparison = rules(output, answer, language=language)
    assert comparison.allows_several
    part = comparison.fixed_part
    assert (part.keywords, bool(part.number)) == (keywords, has_optimum)


def test_the_story_may_ask_for_the_optimum_and_allow_any_answer():
    story = "Find the minimum number of coins. Print any way to pay."
    output = "Print the number of coins. In the next line print their values."
    assert rules(output, "2\n1 5", story=story).fixed_part.number

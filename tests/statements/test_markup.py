"""One problem, in each form in which people have it. It was written for these tests."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.statements.inference import NotInferred, infer_spec
from judge.statements.statement import read_statement
from tests.support.browser import browser_page, needs_browser
from tests.support.statements import FORMULAS, PAGE, PAGE_SPEC, SAVED_PAGE, lines_of, prose

SAMPLES = [(b"3\n5 1 4\n", b"10\n"), (b"1\n7\n", b"7\n")]
MATHML = {
    "n": "<mi>n</mi>",
    "size": "<mn>1</mn><mo>≤</mo><mi>n</mi><mo>≤</mo><msup><mn>10</mn><mn>5</mn></msup>",
    "series": "<msub><mi>a</mi><mn>1</mn></msub><mo>,</mo><mo>…</mo><mo>,</mo>"
    "<msub><mi>a</mi><mi>n</mi></msub>",
    "bound": "<mn>0</mn><mo>≤</mo><msub><mi>a</mi><mi>i</mi></msub><mo>≤</mo>"
    "<msup><mn>10</mn><mn>9</mn></msup>",
}
TAGS = {
    "n": "<i>n</i>",
    "size": "1&thinsp;≤&thinsp;<i>n</i>&thinsp;≤&thinsp;10<sup>5</sup>",
    "series": "<i>a</i><sub>1</sub>, <i>a</i><sub>2</sub>, ..., <i>a</i><sub><i>n</i></sub>",
    "bound": "0 ≤ <i>a</i><sub><i>i</i></sub> ≤ 10<sup>9</sup>",
}
TEXT = """Home
A. Shelves
time limit per test
3 seconds
memory limit per test
128 megabytes
input
standard input
output
standard output
A shelf has {n} books. How thick are they in all?

Input
The first line contains an integer {n} ({size}) — the number of books.

The second line contains {n} distinct integers {series} ({bound}).

Output
Print one integer.

Examples
InputCopy
3
5 1 4
OutputCopy
10
InputCopy
1
7
OutputCopy
7
Note
The first example has three books.
"""
FLAT = {"n": "n", "size": "1≤n≤105", "series": "a1,a2,…,an", "bound": "0≤ai≤109"}
# KaTeX gives each sign on a line, and then the formula again with a line for each script.
KATEX_COPY = {
    "n": "\nn\nn",
    "size": "\n1\n≤\nn\n≤\n10\n5\n1≤n≤10 \n5\n ",
    "series": "\na\n1\n,\n…\n,\na\nn\na \n1\n\u200b\n ,…,a \nn\n\u200b\n ",
    "bound": "\n0\n≤\na\ni\n≤\n10\n9\n0≤a \ni\n\u200b\n ≤10 \n9\n ",
}
MARKDOWN = """# Shelves
Time limit: 3000 ms, memory limit: 128 MB
## Input
The first line contains an integer *n* (1 &le; n &le; 10<sup>5</sup>).
The second line contains $n$ **distinct** integers $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 10^9$).
![a shelf](data:image/png;base64,{})
## Output
Print one integer.
### Sample Input 1
```
3
5 1 4
```
### Sample Output 1
```
10
```
<h3>Sample Input 2</h3><pre>1
7</pre><h3>Sample Output 2</h3><pre>7</pre>
"""
LATEX = r"""\begin{problem}{Shelves}{standard input}{standard output}{3 seconds}{128 megabytes}
A shelf has $n$ books. % and (1 \le n \le 2) is a comment
\InputFile
The first line contains an integer~$n$ ($1 \le n \le 10^5$)~--- the number of books.

The second line contains $n$ \emph{distinct} integers $a_1, \dots, a_n$ ($0 \le a_i \le 10^9$).
\OutputFile
Print one integer.
\Examples
\begin{example}
\exmp{3
5 1 4
}{10
}%
\exmp{1
7
}{7
}%
\end{example}
\end{problem}"""
JAPANESE = """<h3>制約</h3><ul><li><var>1 \\leq n \\leq 10^5</var></li></ul>
<h3>入力</h3><pre><var>n</var></pre><h3>出力</h3><p>答えを出力せよ。</p>"""


def page_with(form, formulas=FORMULAS):
    return PAGE.format_map(
        {
            name: form.format(own, tex=html.escape(FORMULAS[name]), flat=FLAT[name])
            for name, own in formulas.items()
        }
    )


FORMS = {
    "as served": SAVED_PAGE,
    "tags": page_with('<span class="tex-span">{}</span>', TAGS),
    "drawn by MathJax 2": page_with(
        '<span class="MathJax_Preview"></span><span class="MathJax"><nobr>{flat}</nobr></span>'
        '<script type="math/tex">{}</script>'
    ),
    "drawn by MathJax 3": page_with(
        '<mjx-container class="MathJax"><mjx-math></mjx-math>'
        "<mjx-assistive-mml><math>{}</math></mjx-assistive-mml></mjx-container>",
        MATHML,
    ),
    "drawn by KaTeX": page_with(
        '<span class="katex"><span class="katex-mathml"><math><semantics>{}'
        '<annotation encoding="application/x-tex">{tex}</annotation></semantics></math></span>'
        '<span class="katex-html">{flat}</span></span>',
        MATHML,
    ),
    "two languages": SAVED_PAGE.replace(
        '<div class="input-spec', JAPANESE + '<div class="input-spec'
    ),
    "copied": TEXT.format_map(FLAT),
    "copied with line breaks": TEXT.format_map({name: f"{own}\n" for name, own in FLAT.items()}),
    "copied twice": TEXT.format_map({name: own * 2 for name, own in FLAT.items()}),
    "copied from KaTeX": TEXT.format_map(KATEX_COPY),
    "Markdown": MARKDOWN.format("QUJD" * 250_000),
    "LaTeX": LATEX,
}


def assert_is_the_problem(page):
    statement = read_statement(page)
    assert (statement.seconds, statement.memory_mb, statement.samples) == (3, 128, SAMPLES)
    assert lines_of(page) == PAGE_SPEC


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_samples_limits_and_spec(form):
    assert_is_the_problem(FORMS[form])


@needs_browser
def test_what_a_browser_saves_and_copies():
    with browser_page() as page:
        page.set_content(FORMS["tags"])
        saved = page.content()
        page.evaluate("getSelection().selectAllChildren(document.body)")
        copied = page.evaluate("getSelection().toString()")
    assert "<" not in copied
    assert_is_the_problem(saved)
    assert_is_the_problem(copied)


def test_an_explanation_is_no_part_of_a_copied_answer():
    page = "Input\nOne integer n.\nSample Input 1\n4\nSample Output 1\n2\nIt has two halves.\n"
    assert read_statement(page).samples == [(b"4\n", b"2\n")]


@pytest.mark.parametrize(
    ("rest", "answer"),
    [("", b"2\n"), ("3\n", b"2\n3\n"), ("Copyright 2026\n", b"2\n"), ("Submit\n", None)],
)
def test_the_last_copied_answer_is_not_used_if_its_end_is_unclear(rest, answer):
    page = "Input\nOne integer n.\nSample Input 1\n4\nSample Output 1\n2\n"
    assert read_statement(page + rest).samples == [(b"4\n", answer)]


@pytest.mark.parametrize(
    "remark",
    [
        "12\n12 is even.",
        "12\n12 と \n6\n6",
        "(\n1\n,\n2\n)\n(1,2), and so on.",
        "1.5\n1.5 is small.",
    ],
)
def test_a_copied_explanation_may_begin_with_a_formula(remark):
    page = FORMS["copied from KaTeX"].replace("OutputCopy\n10\n", f"OutputCopy\n12\n12\n{remark}\n")
    assert read_statement(page).samples[0].output == b"12\n12\n"


def test_a_formula_that_is_only_a_picture_is_quoted():
    page = page_with("$$${}$$$").replace(
        f"$$${FORMULAS['bound']}$$$", '<img class="tex-formula" src="1.png">'
    )
    assert "not understood: The second line" in lines_of(page)[-1]


@pytest.mark.parametrize("filler", ["It is a fine day. ", "No.\n\n", "(((", "$$$"])
def test_what_is_too_long_to_read_is_admitted(filler):
    page = prose("The only line contains an integer n (1 ≤ n ≤ 9).\n\n" + filler * 100_000)
    lines = lines_of(page, "3")
    assert lines[:2] == ["n", "1 <= n <= 9"] and "# not understood" in lines[-1]


@settings(max_examples=150)
@given(st.sampled_from(sorted(FORMS.keys() - {"Markdown"})), st.data())
def test_a_damaged_page_raises_nothing_else(form, data):
    page = FORMS[form]
    for _ in range(3):
        start = data.draw(st.integers(0, len(page)))
        end = start + data.draw(st.integers(0, 60))
        page = page[:start] + data.draw(st.text("${}()_^\\<>|,.1n \n", max_size=5)) + page[end:]
    statement = read_statement(page)
    try:
        assert infer_spec(statement, [own.input for own in statement.samples]).fields
    except NotInferred as error:
        assert "samples" in str(error)

"""Build small statements, and read them."""

from judge.spec.reading import why_illegal
from judge.statements.inference import infer_spec
from judge.statements.statement import read_statement

# As Codeforces serves it, with {n} and the like in place of the formulas.
PAGE = """<!DOCTYPE html><html><head><title>Problem A</title>
<script>if (1 < 2) document.title = "Input";</script></head><body>
<div id="header"><ul><li>Home</li><li>Contests</li></ul></div>
<div class="problem-statement"><div class="header"><div class="title">A. Shelves</div>
<div class="time-limit"><div class="property-title">time limit per test</div>3 seconds</div>
<div class="memory-limit"><div class="property-title">memory limit per test</div>
128 megabytes</div>
<div class="input-file"><div class="property-title">input</div>standard input</div>
<div class="output-file"><div class="property-title">output</div>standard output</div></div>
<div><p>A shelf has {n} books. How thick are they in all?</p></div>
<div class="input-specification"><div class="section-title">Input</div>
<p>The first line contains an integer {n} ({size}) — the number of books.</p>
<p>The second line contains {n} distinct integers {series} ({bound}).</p></div>
<div class="output-specification"><div class="section-title">Output</div>
<p>Print one integer.</p></div>
<div class="sample-tests"><div class="section-title">Examples</div><div class="sample-test">
<div class="input"><div class="title">Input<div class="input-output-copier">Copy</div></div>
<pre><div class="test-example-line">3</div><div class="test-example-line">5 1 4</div></pre></div>
<div class="output"><div class="title">Output</div><pre>10</pre></div>
<div class="input"><div class="title">Input</div><pre>1<br>7<br></pre></div>
<div class="output"><div class="title">Output</div><pre>7</pre></div></div></div>
<div class="note"><div class="section-title">Note</div><p>The first example has three books.</p>
</div></div><div id="footer">Terms of use</div></body></html>"""
FORMULAS = {
    "n": "n",
    "size": r"1 \le n \le 10^5",
    "series": r"a_1, a_2, \ldots, a_n",
    "bound": r"0 \le a_i \le 10^9",
}
SAVED_PAGE = PAGE.format_map({name: f"$$${tex}$$$" for name, tex in FORMULAS.items()})
PAGE_SPEC = ["n", "a[n]", "1 <= n <= 10^5", "a is distinct", "0 <= a <= 10^9"]


def spec_of(page, *samples):
    """From those samples, or else from the page's own."""
    statement = read_statement(page)
    inputs = [text.encode() for text in samples] or [own.input for own in statement.samples]
    spec = infer_spec(statement, inputs)
    assert not any(why_illegal(spec, text) for text in inputs)
    return spec


def lines_of(page, *samples):
    return [line for line in spec_of(page, *samples).text.splitlines() if line]


def table(constraints, drawing):
    """As AtCoder writes it."""
    listed = "".join(f"- {line}\n" for line in constraints)
    return f"## Constraints\n{listed}## Input\n{drawing}\n## Output\n"


def prose(text, story=""):
    """As Codeforces writes it."""
    return f"{story}\n\n## Input\n\n{text}\n\n## Output\n\nPrint the answer.\n"

"""Build small statements, and read them."""

from judge.spec.reading import why_illegal
from judge.statements.inference import infer_spec
from judge.statements.statement import read_statement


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

"""The JUnit report: a suite for each solver. A test fails just where the exit status would."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.model.events import Finished
from judge.model.results import CaseResult, Evidence, SolverResult
from judge.model.scoring import Score, format_score
from judge.model.verdict import Verdict
from judge.reporting.doubts import question_about
from judge.reporting.formatting import escape_control, escape_lines
from judge.reporting.view import AnyView, Finding, views_of

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class _Test(NamedTuple):
    name: str
    outcome: str = ""  # one of _COUNTS' values, unless it passed
    verdict: str = ""
    text: str = ""  # its first line is the message
    seconds: float = 0.0


def chunks(finished: Finished) -> Iterator[bytes]:
    command, views = finished.options.command.name, views_of(finished)
    suites = [(name, list(tests)) for view in views for name, tests in _suites(view, command)]
    scores = {
        (result.problem.name, solver.solver.name): solver.score
        for result in finished.results
        for solver in result.solvers
    }
    if finished.interrupted:
        suites.append((["judge"], [_Test("finished", "error", "", "interrupted")]))
    totals = _totals([test for _, tests in suites for test in tests])
    del totals["skipped"]  # the schema allows it only on a suite
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="judge"'
    yield "".join(f' {key}="{value}"' for key, value in totals.items()).encode() + b">\n"
    for names, tests in suites:
        suite = Element("testsuite", {"name": escape_control(".".join(names)), **_totals(tests)})
        if score := scores.get((names[0], names[-1])):
            _add_score(SubElement(suite, "properties"), score)
        for test in tests:
            # Jenkins takes all before the last dot for a package, and the rest for a class.
            _add(suite, escape_control(".".join(part.replace(".", "_") for part in names)), test)
        indent(suite)
        yield tostring(suite, encoding="unicode").encode() + b"\n"
    yield b"</testsuites>\n"


def _suites(view: AnyView, command: str) -> Iterator[tuple[list[str], Iterator[_Test]]]:
    result, subtask = view.result, view.result.plan.subtask
    name = result.problem.name + (f"/{subtask.name}" if subtask else "")
    if not result.was_judged:
        reason = result.error or "it could not be judged"
        yield [name], iter([_Test("is judged", "error", "", reason)])
    for solver in result.solvers:
        if solver.counterexample or solver.cases or not result.error:
            yield [name, solver.solver.name], _tests(solver)
    if findings := view.findings():
        yield [name, command], map(_test_of_finding, findings)


def _test_of_finding(finding: Finding) -> _Test:
    lines = (*finding.lines, *(_evidence(finding.evidence) if finding.evidence else ()))
    outcome = "failure" * finding.is_failure
    return _Test(finding.name, outcome, finding.kind, "\n".join(lines), finding.seconds)


def _tests(solver: SolverResult) -> Iterator[_Test]:
    permits = solver.solver.expectation.permits
    for case in solver.cases:
        is_expected = permits(case.verdict, case.name) and not case.disputed
        yield _test(case.name, case, is_expected)
    if solver.tried and solver.counterexample:
        test = _test("search", solver.counterexample.result, solver.as_expected)
        question = question_about(solver.counterexample)
        yield test._replace(text="\n".join([test.text, *(question.lines() if question else ())]))
    elif solver.detail or not solver.cases:
        name = "does as expected" if solver.detail else "search"
        name = name if solver.setup else "builds"
        yield _test(name, CaseResult(name, solver.verdict, solver.detail), solver.as_expected)


def _test(name: str, case: CaseResult, is_expected: bool) -> _Test:
    if is_expected:
        outcome = "skipped" if case.verdict is Verdict.SKIP else ""
    else:
        outcome = "error" if case.verdict is Verdict.JE else "failure"
    lines = [case.detail or case.verdict, *(_evidence(case.evidence) if case.evidence else ())]
    return _Test(name, outcome, case.verdict, "\n".join(lines), case.cpu_ms / 1000)


def _evidence(evidence: Evidence) -> Iterator[str]:
    actual = "transcript" if evidence.is_interactive else "actual"
    parts = {
        "input": evidence.input,
        evidence.expected_title: evidence.expected,
        actual: evidence.actual,
    }
    for title, excerpt in parts.items():
        if excerpt:
            yield f"{title}:"
            yield from (f"{line.number:>6} | {escape_control(line.text)}" for line in excerpt.lines)
    if evidence.stderr:
        yield from ("stderr:", *escape_lines(evidence.stderr))


def _totals(tests: Sequence[_Test]) -> dict[str, str]:
    counts = {key: sum(test.outcome == kind for test in tests) for key, kind in _COUNTS.items()}
    totals = {"tests": len(tests), **counts, "time": f"{sum(test.seconds for test in tests):.3f}"}
    return {key: str(value) for key, value in totals.items()}


def _add_score(properties: Element, score: Score) -> None:
    values = {"score": format_score(score.total)}
    if score.relative is not None:
        values["relative_score"] = format_score(score.relative)
    for name, verdict, points, *_ in score.subtasks:
        values |= {f"score {name}": format_score(points), f"verdict {name}": str(verdict)}
    for name, value in values.items():
        SubElement(properties, "property", name=escape_control(name), value=value)


def _add(suite: Element, classname: str, test: _Test) -> None:
    names = {"classname": classname, "name": escape_control(test.name)}
    element = SubElement(suite, "testcase", names, time=f"{test.seconds:.3f}")
    if test.outcome:
        lines = escape_lines(test.text)
        outcome = SubElement(element, test.outcome, message=lines[0])
        if test.outcome != "skipped":
            outcome.set("type", str(test.verdict) or test.outcome)
            outcome.text = "\n".join(lines)

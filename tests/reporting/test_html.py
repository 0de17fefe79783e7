import pytest

from judge.model.events import Finished
from judge.model.limits import Limits
from judge.model.plan import Plan
from judge.model.problem import Problem, Solver
from judge.model.results import CaseResult, ProblemResult, Setup, SolverResult
from judge.model.verdict import Verdict
from judge.reporting.html.page import chunks
from judge.reporting.html.plots import Axis
from tests.support.browser import browser_page, needs_browser
from tests.support.driver import ADD
from tests.support.guessing import INTERACTORS, STUBBORN

HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@needs_browser
def test_the_pages_in_a_browser(judge):
    """One test, since starting the browser takes longer than all of this."""
    judge.workspace(
        {
            "solutions/add/<i>\"'wrong.py": f"print(3 if input() == '1 2' else {HOSTILE!r})",
            "solutions/add/a.py": "print(1 +",
            "solutions/add/twin.py": ADD,
            'cases/add/sample/"><b>.in': "2 2",
            'cases/add/sample/"><b>.ans': "4",
            "cases/add/reference.py": ADD,
            "cases/add/inputs.py": "def generate(rng): return f'{rng.randrange(9)} 2'",
            "cases/guess/1.in": "7",
            "cases/guess/i.py": INTERACTORS["testlib"],
            "cases/guess/problem.toml": 'interactor = "i.py"',
            "solutions/guess/a.py": STUBBORN,
        }
    )
    judge.run("--html", "run.html")
    rounds = judge("bench", "add", "--time=0.3", "--html=bench.html").report["problems"][0][
        "rounds"
    ]
    judge("fuzz", "add", "--solver=*wrong*", "--seed=1", "--no-save", "--html=fuzz.html")
    with browser_page() as page:
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", complaints.append)
        page.goto((judge.folder / "run.html").as_uri())
        assert "3 of 5 solvers did not do as expected" in page.inner_text("header")
        assert page.locator("#p0 .cells a").count() == 6 and page.locator("#p0 .limit").count() == 3
        limit, dot = (
            page.locator(f"#p0 {mark}").first.bounding_box() for mark in (".limit", "circle")
        )
        assert dot["x"] < limit["x"]
        page.locator("#p0 summary").first.click()
        assert not page.locator("#p0 mark").first.is_visible()
        page.locator("#p0 .cells a.WA").click()
        assert page.locator("#p0 mark").all_inner_texts() == ["4", "<img"]
        assert HOSTILE in page.inner_text("#p0 details[open]")
        assert page.locator("img, script, .row i, .cells b").count() == 0
        assert "< higher" in page.inner_text("#p1 .diff")
        assert len(requests) == 1 and not complaints

        page.goto((judge.folder / "bench.html").as_uri())
        assert page.locator(".distributions rect").count() == 2
        assert page.locator(".distributions circle").count() >= 2 * min(rounds, 100)

        page.goto((judge.folder / "fuzz.html").as_uri())
        assert "0 2" in page.inner_text("details[open]")


def test_ten_thousand_results_make_a_small_page(tmp_path):
    setup = Setup("c", "C", "", Limits(), False)
    cases = tuple(CaseResult(f"random/{n}", Verdict.AC, "", 1 + n / 9, 1) for n in range(2000))
    solvers = [
        SolverResult(Solver(f"{n}.c", tmp_path), Verdict.AC, True, cases, "", setup)
        for n in range(5)
    ]
    page = b"".join(chunks(Finished((ProblemResult(Plan(Problem("p")), tuple(solvers)),))))
    assert page.count(b'<a class="AC"') == 10_000
    assert len(page) < 700_000 and page.count(b"<circle") <= 5 * 201


@pytest.mark.parametrize("times", [[0.0], [5.0, 5.0], [49.0, 52.0], [0.5, 2000.0], [0.1, 1e9]])
def test_an_axis_holds_its_times_and_has_ticks(times):
    axis = Axis.around(times)
    assert all(0 <= axis.place(time) <= 100 for time in times) and 1 <= len(axis.ticks()) <= 11

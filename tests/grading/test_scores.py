"""Scores as problem.toml states them."""

import csv
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import judge as library
from judge.grading.early_stop import EarlyStop
from judge.grading.scores import score_subtasks
from judge.model.results import CaseResult
from judge.model.scoring import Aggregation, Points, ScoredCase, Subtask, VerdictRule, format_score
from judge.model.verdict import Verdict
from tests.support.browser import browser_page, needs_browser
from tests.support.scored import ECHO, KATTIS_PARROT, TESTLIB_PARROT, cases, right_up_to

SUBTASKS = """
[subtasks]
small = 20
medium = { points = 30, aggregation = "sum" }
large = { points = 50, requires = ["small"] }
"""
CASES = cases("cases/p", sample=[1], small=[2, 3], medium=[10, 20, 30], large=[100, 200, 300])


def write(judge, settings=SUBTASKS, **solvers):
    judge.write(CASES | {"cases/p/problem.toml": settings})
    judge.write(
        {f"solutions/p/{name.replace('__', '/')}.py": text for name, text in solvers.items()}
    )


def test_points_aggregation_and_dependencies(judge, api):
    write(
        judge, all=ECHO, some=right_up_to(20), odd="n = int(input())\nprint(n * (n != 2))", bad="("
    )
    outcome = api("run")
    assert outcome.scores == {"all.py": 100, "some.py": 40, "odd.py": 30, "bad.py": 0}
    assert outcome.groups("some.py") == {
        "small": ("AC", 20),
        "medium": ("WA", 20),
        "large": ("WA", 0),
    }
    assert outcome.groups("odd.py")["large"] == ("SKIP", 0)
    assert [outcome.solvers[name]["rank"] for name in ("all.py", "some.py", "odd.py")] == [1, 2, 3]
    assert (outcome.status, outcome.verdicts["some.py"]) == (1, "WA")
    assert "some.py AC 20 WA 20 WA 0" in outcome.text
    assert api("run").scores == outcome.scores  # from the cache


def test_a_subtask_stops_early_and_all_cases_changes_no_score(judge, api):
    write(judge, some=right_up_to(10))

    def verdicts(outcome):
        return {case["name"]: case["verdict"] for case in outcome.solver["cases"]}

    early, whole = api("run"), api("run", all_cases=True)
    assert [name for name, verdict in verdicts(early).items() if verdict == "SKIP"] == [
        "large/2",
        "large/3",
    ]
    assert "SKIP" not in verdicts(whole).values() and early.scores == whole.scores == {
        "some.py": 30
    }


def test_timeouts_in_one_subtask_do_not_cost_the_next(judge, api):
    write(judge, slow="n = int(input())\nwhile 10 <= n <= 30: pass\nprint(n)")
    judge.write(
        {
            "cases/p/problem.toml": SUBTASKS.replace(
                "large =", "z = {points = 5, cases = 'small/1'}\nlarge ="
            )
        }
    )
    judge.write(cases("cases/p", a=[10, 11, 12]))
    assert api("run", time_limit=0.1).scores == {"slow.py": 75}


def test_some_of_the_cases_give_no_total(judge, api):
    write(judge, all=ECHO)
    outcome = api("run", case="small")
    assert (outcome.status, outcome.scores) == (0, {"all.py": None})
    assert outcome.groups("all.py") == {
        "small": ("AC", 20),
        "medium": ("SKIP", None),
        "large": ("SKIP", None),
    }


def test_expected_scores(judge, api):
    expected = '[expected_scores]\n"exact.py" = 40\nrange = [10, 30]\n"gone.py" = 1'
    some = right_up_to(20)
    write(judge, SUBTASKS + expected, exact=some, range=some, partially_accepted__some=some)
    write(judge, SUBTASKS + expected, partially_accepted__all=ECHO, partially_accepted__none="")
    outcome = api("run")
    assert outcome.surprises == {
        "range.py": "it should score 10 to 30, not 40",
        "partially_accepted/all.py": "it should score only a part, but gets all 100 points",
        "partially_accepted/none.py": "it should score a part, but gets no points",
    }
    assert "'gone.py' in [expected_scores] matches no solver" in outcome.text
    assert api("run", "solutions/p/exact.py").status == 0


@pytest.mark.parametrize(
    ("settings", "printed"),
    [
        ("", {"0 ok": ("AC", 40), "7 points 0.25 so-so": ("WA", 10), "7 points 1.0": ("AC", 40), "50 partially correct (50) x": ("WA", 20), "0 partially correct (0) x": ("WA", 0), "1 no": ("WA", 0), "7 points 3": ("JE", None), "7 points points_info=x": ("JE", None)}),
        ("checker_points = 'percent'", {"7 points 25": ("WA", 10), "7 points 100": ("AC", 40)}),
        ("checker_points = 'points'", {"7 points 25": ("WA", 25), "7 partially correct (7) x": ("WA", 7), "7 points 40": ("AC", 40), "7 points 41": ("JE", None)}),
        ("protocol = 'kattis'", {"42": ("AC", 40), "42 score.txt 5": ("WA", 5), "42 score_multiplier.txt 0.5": ("WA", 20), "43 score.txt 5": ("JE", None), "42 score.txt nan": ("JE", None)}),
    ],
)  # fmt: skip
def test_partial_points_from_a_checker(judge, api, settings, printed):
    checker = KATTIS_PARROT if "kattis" in settings else TESTLIB_PARROT
    toml = f"checker = 'c.py'\n{settings}\n[subtasks]\ng = 40"
    judge.write(cases("t", g=[1, 2]) | {"t/c.py": checker, "t/problem.toml": toml})
    solvers = [library.Source(f"print({text!r})", "python", name=text) for text in printed]
    outcome = api("run", solvers, cases="t")
    assert {name: (outcome.verdicts[name], outcome.scores[name]) for name in printed} == printed


@pytest.mark.parametrize(
    ("objective", "ranks", "relative"),
    [
        ("max", {"a": 2, "b": 1, "c": 3}, {"a": (1 + 0.1) / 2, "b": (0.25 + 1) / 2, "c": 0.25}),
        ("min", {"a": 1, "b": 2, "c": 3}, {"a": (0.25 + 1) / 2, "b": (1 + 0.1) / 2, "c": 0.25}),
    ],
)
def test_a_heuristic_problem_is_ranked_by_total_and_against_the_best(
    judge, api, objective, ranks, relative
):
    printed = {
        "a": ["7 points 4", "0 ok Score = 10"],
        "b": ["0 1", "7 points 100"],
        "c": ["7 points 2", "1 illegal"],
    }
    judge.write(
        {f"s/{name}.py": f"print({texts}[int(input())])" for name, texts in printed.items()}
    )
    judge.write({"t/0.in": "0", "t/1.in": "1", "c.py": TESTLIB_PARROT})
    outcome = api("run", "s", cases="t", checker="c.py", objective=objective)
    solvers = {name[0]: solver for name, solver in outcome.solvers.items()}
    assert outcome.scores == {"a.py": 14, "b.py": 101, "c.py": 2}
    assert {name: solver["rank"] for name, solver in solvers.items()} == ranks
    assert {name: solver["relative_score"] for name, solver in solvers.items()} == pytest.approx(
        relative
    )
    assert outcome.surprises.keys() == {"c.py"} and "62.50% #1" in outcome.text
    one = api("run", "s", cases="t", checker="c.py", objective=objective, case="0")
    assert one.scores == {"a.py": 4, "b.py": 1, "c.py": 2}


@needs_browser
def test_every_report_has_the_score_and_the_subtasks(judge):
    judge.write(CASES | {"cases/p/problem.toml": SUBTASKS, "solutions/p/a.py": ECHO})
    judge.write({"class/ada/p.py": right_up_to(20), "class/bob/p.py": "("})
    judge.run("class", "--csv", "r.csv", "--junit", "r.xml", "--html", "r.html")
    with open(judge.folder / "r.csv", encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    cells = "score", "max_score", "score medium", "verdict medium"
    assert [rows["ada"][key] for key in cells] == ["40", "100", "20", "WA"] and rows["bob"][
        "score"
    ] == "0"
    properties = ElementTree.parse(judge.folder / "r.xml").find("testsuite/properties")
    assert {("score", "40"), ("verdict large", "WA")} <= {
        (p.get("name"), p.get("value")) for p in properties
    }
    with browser_page() as page:
        page.goto((judge.folder / "r.html").as_uri())
        text = " ".join(page.locator("h3:text('Scores') + div").inner_text().split())
    assert "small (20) medium (30) large (50)" in text and "40 AC 20 WA 20 WA 0" in text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[subtasks]\nsmal = 5", "has no case that matches 'smal'; did you mean 'small'"),
        ("[subtasks]\nsmall = '5'", "'subtasks.small' must be a number"),
        ("[subtasks.small]\nrequires = 'large'", "'subtasks.small.points' is missing"),
        (
            "[subtasks.small]\npoints = 1\nrequires = 'x'",
            "'small' requires 'x', which is no subtask",
        ),
        ("[subtasks.small]\npoints = 1\nrequires = 'small'", "in a circle"),
        (SUBTASKS + "[expected_scores]\na.py = 3", "in quotes"),
        (SUBTASKS + "[expected_scores]\na = [3, 1]", "must be a number or a range"),
        ("[expected_scores]\na = 3", r"needs \[subtasks\]"),
        ("objective = 'max'", "needs a checker"),
        ("objective = 'max'" + SUBTASKS, "cannot go with"),
    ],
)
def test_wrong_settings_are_named(judge, api, settings, cause):
    write(judge, settings, a=ECHO)
    with pytest.raises(library.JudgeError, match=cause):
        api("run")


def test_scores_are_shown_as_people_write_them():
    assert list(map(format_score, [0, -0.0, 100, 33.5, 1e10, None])) == [
        "0",
        "0",
        "100",
        "33.5",
        "10000000000",
        "-",
    ]


NAMES = list("abcdef")


@st.composite
def trees(draw):
    def subtask(name, members, **more):
        how, stops = draw(st.sampled_from(Aggregation)), draw(st.booleans())
        return Subtask(name, tuple(members), how, 10, stops_at_failure=stops, **more)

    has_graders, inner = draw(st.booleans()), []

    def rules():  # no format has both these and dependencies
        if not has_graders:
            return {"requires": tuple(own.name for own in inner if draw(st.booleans()))}
        return {
            "verdict_rule": draw(st.sampled_from(VerdictRule)),
            "accepts_if_any": draw(st.booleans()),
        }

    for number in range(3):
        own = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
        inner.append(subtask(f"g{number}", [ScoredCase(name, 10) for name in own], **rules()))
    return subtask("", inner, **(rules() if has_graders else {}))


OUTCOMES = st.sampled_from(
    [(Verdict.AC, None)] * 2
    + [(Verdict.WA, None), (Verdict.TLE, None), (Verdict.WA, Points(0.5, True))]
)


@given(trees(), st.lists(OUTCOMES, min_size=6, max_size=6), st.permutations(NAMES))
def test_stopping_early_never_changes_the_score(root, outcomes, order):
    pairs = zip(NAMES, outcomes, strict=True)
    results = {name: CaseResult(name, verdict, points=points) for name, (verdict, points) in pairs}
    early_stop, not_needed = EarlyStop(root), set()
    for name in order:
        if name not in not_needed and results[name].verdict.is_failure:
            not_needed |= early_stop.after(results[name])
    kept = {name: result for name, result in results.items() if name not in not_needed}
    assert score_subtasks(root, kept)[""] == score_subtasks(root, results)[""]


@pytest.mark.parametrize("count", [6, 9])
def test_the_errors_of_rounding_do_not_add_up(judge, api, count):
    subtasks = "".join(f"g{n} = {100 / count}\n" for n in range(count))
    judge.write({f"t/g{n}/1.{end}": "1" for n in range(count) for end in ("in", "ans")})
    judge.write({"t/problem.toml": f"[subtasks]\n{subtasks}", "a.py": "print(1)"})
    outcome = api("run", "a.py", cases="t")
    assert (outcome.status, outcome.solver["score"]) == (0, 100) and "warning" not in outcome.text

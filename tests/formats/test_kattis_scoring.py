import pytest

import judge as library
from tests.support.scored import ECHO, KATTIS_PARROT, cases, right_up_to

LIMIT = "limits: {time_limit: 0.2}\n"
LEGACY = "type: scoring\n" + LIMIT
NEW = "problem_format_version: 2025-09\ntype: scoring\n" + LIMIT
DATA = cases("data", sample=[50], secret__g1=[1, 2], secret__g2=[10, 20], secret__g3=[100, 200])
SUBTASKS = {
    "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    "data/sample/testdata.yaml": "accept_score: 0\nrange: 0 0\ngrader_flags: first_error",
    "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
} | {
    f"data/secret/{name}/testdata.yaml": f"on_reject: break\naccept_score: {points}\ngrader_flags: min"
    for name, points in {"g1": 20, "g2": 30, "g3": 50}.items()
}
GROUPS = {
    "data/secret/g1/test_group.yaml": "max_score: 20",
    "data/secret/g2/test_group.yaml": "max_score: 30\nscore_aggregation: sum",
    "data/secret/g3/test_group.yaml": "max_score: 50\nscore_aggregation: min\nrequire_pass: secret/g1",
}


@pytest.fixture
def run(judge, api):
    def run(settings, files, submissions, **keywords):
        files = DATA | files | {f"submissions/{name}": text for name, text in submissions.items()}
        judge.write(
            {f"p/{name}": text for name, text in (files | {"problem.yaml": settings}).items()}
        )
        return api("run", "p", **keywords)

    return run


def test_a_legacy_submissions_verdict_is_its_graders(run):
    submissions = {
        "accepted/all.py": ECHO,
        "partially_accepted/small.py": right_up_to(20, "1 / 0"),
        "wrong_answer/then_slow.py": "n = int(input())\nwhile n >= 100: pass",
        "partially_accepted/none.py": "",
        "partially_accepted/all.py": ECHO,
        "wrong_answer/small.py": right_up_to(2),
    }
    outcome = run(LEGACY, SUBTASKS, submissions)
    assert [(outcome.verdicts[name], outcome.scores[name]) for name in submissions] == [
        ("AC", 100), ("AC", 50), ("WA", 0), ("WA", 0), ("AC", 100), ("AC", 20)
    ]  # fmt: skip
    assert outcome.groups("partially_accepted/small.py") == {
        "sample": ("RE", 0), "secret/g1": ("AC", 20), "secret/g2": ("AC", 30), "secret/g3": ("RE", 0)
    }  # fmt: skip
    assert outcome.surprises == {
        "partially_accepted/none.py": "its grader should give AC, not WA",
        "partially_accepted/all.py": "it should score only a part, but gets all 100 points",
        "wrong_answer/small.py": "its grader should give WA, not AC",
    }


def test_a_solver_from_elsewhere_must_pass_every_case_whatever_the_grader_says(run, judge, api):
    run(LEGACY, SUBTASKS, {"accepted/all.py": ECHO})
    judge.write({"mine.py": right_up_to(99)})
    outcome = api("run", "mine.py", "p")
    assert (outcome.status, outcome.scores) == (
        1,
        {"mine.py": 50},
    ) and "on secret/g3/1" in outcome.text
    assert api("bench", "mine.py", "p", time=0.1).solver["rank"] is None


@pytest.mark.parametrize(
    ("root", "verdict", "score"),
    [
        ("", "WA", 0),  # it breaks at the first failure, in g1, and the sample's point is void
        ("on_reject: continue", "RE", 0),
        ("on_reject: continue\ngrader_flags: first_error", "WA", 0),
        ("grader_flags: always_accept", "AC", 4),
        ("on_reject: continue\ngrader_flags: always_accept avg", "AC", 0.833333),
        ("on_reject: continue\ngrader_flags: min max always_accept\naccept_score: 7", "AC", 7),
        ("on_reject: continue\ngrader_flags: always_accept\nreject_score: -2", "AC", 1),
        ("on_reject: continue\nrange: 0 3", "JE", None),
    ],
)
def test_the_default_grader(run, root, verdict, score):
    solver = "n = int(input())\nassert n != 200\nprint(n * (n != 1))"
    outcome = run(LEGACY, {"data/testdata.yaml": root}, {"accepted/a.py": solver})
    assert (outcome.solver["verdict"], outcome.solver.get("score")) == (verdict, score)


@pytest.mark.parametrize(
    ("grader", "verdict", "words"),
    [
        (
            "import sys\nprint('AC', float(sys.argv[1]) + len(sys.stdin.read().split('RTE')))",
            "AC",
            "AC 42",
        ),
        ("print('fine')", "JE", "it printed 'fine', not a verdict and a score"),
        ("1 / 0", "JE", "ZeroDivisionError"),
    ],
)
def test_a_custom_grader(run, grader, verdict, words):
    files = {
        "graders/g.py": grader,
        "data/secret/g3/testdata.yaml": "grading: custom\ngrader_flags: 40",
    }
    outcome = run(LEGACY, files, {"partially_accepted/a.py": right_up_to(99, "1 / 0")})
    assert outcome.solver["verdict"] == verdict and words in outcome.text


def parrots(*texts):
    return {f"accepted/{at}.py": f"print({text!r})" for at, text in enumerate(texts)}


def test_legacy_score_files_and_the_objective(run):
    files = {"output_validators/v.py": KATTIS_PARROT}
    submissions = parrots(
        "42 score.txt 2", "42 score.txt 1", "42", "43 score.txt 1", "42 score.txt x"
    )
    outcome = run(
        LEGACY + "validation: custom score\ngrading: {objective: min}", files, submissions
    )
    assert list(outcome.scores.values()) == [14, 7, None, None, None]
    assert [solver.get("rank") for solver in outcome.solvers.values()][:2] == [2, 1]
    assert list(outcome.verdicts.values())[2:] == ["JE"] * 3
    assert "does not have 'score'" in run(LEGACY + "validation: custom", files, {}).text


def test_the_new_versions_groups_and_expected_scores(run):
    rules = (
        "other/a.py: {score: [30, 40], secret/g2: {score: 15}}\nother/b.py: {secret: {score: 1}}"
    )
    submissions = {
        "other/a.py": right_up_to(10),
        "other/b.py": "n = int(input())\nprint(n * (n != 1))",
    }
    outcome = run(NEW, GROUPS, submissions | {"submissions.yaml": rules})
    assert outcome.scores == {"other/a.py": 35, "other/b.py": 30}
    assert outcome.groups("other/b.py")["secret/g3"] == ("SKIP", 0)
    assert outcome.surprises == {"other/b.py": "it should score 1 on secret, not 30"}


def test_a_verdict_that_is_required_is_sought_past_an_early_stop(run):
    rules = "other/*: {secret/g3: {required: [RTE]}}"
    late = "n = int(input())\nassert n != 200"
    submissions = {"other/late.py": late, "other/never.py": "", "submissions.yaml": rules}
    assert run(NEW, GROUPS, submissions).surprises.keys() == {"other/never.py"}


@pytest.mark.parametrize(
    ("secret", "printed"),
    [
        ("", {"42": 100, "42 score_multiplier.txt 0.5": 50, "42 score.txt 2": 12, "43": 0, "42 score.txt 17": None, "42 score_multiplier.txt 2": None, "42 score.txt 1 score_multiplier.txt 1": None}),
        ("max_score: unbounded", {"42 score.txt 1e3": 6000, "42": None, "42 score_multiplier.txt 1": None, "42 score.txt -1": None}),
        ("score_aggregation: pass-fail", {"42": 100, "42 score.txt 1": None}),
        ("scoring: {score: 8, aggregation: min}", {"42 score.txt 3": 3}),
        ("require_pass: sample", {"43": 0}),
    ],
)  # fmt: skip
def test_the_new_versions_score_files(run, secret, printed):
    files = {"output_validator/v.py": KATTIS_PARROT, "data/secret/test_group.yaml": secret}
    outcome = run(NEW, files, parrots(*printed))
    assert list(outcome.scores.values()) == list(printed.values())
    assert [verdict == "JE" for verdict in outcome.verdicts.values()] == [
        s is None for s in printed.values()
    ]


@pytest.mark.parametrize(
    ("settings", "files", "cause"),
    [
        (LEGACY, {"data/testdata.yaml": "range: 5"}, "'range' must be two numbers"),
        (LEGACY, {"data/testdata.yaml": "accept_score: ten"}, "'accept_score' must be a number"),
        (LEGACY, {"data/testdata.yaml": "grading: custom"}, "needs one program in graders/"),
        (NEW, {"data/secret/g1/test_group.yaml": "max_score: 1"}, "secret/g2/1 is in none"),
        (NEW, GROUPS | {"data/secret/g1/test_group.yaml": "args: []"}, "needs a 'max_score'"),
        (NEW, GROUPS | {"data/secret/g1/test_group.yaml": "max_score: 1\nrequire_pass: secret/g2"}, "earlier groups"),
        (NEW, GROUPS | {"submissions/submissions.yaml": "accepted: {secret/g9: {score: 1}}"}, "is no group"),
        (LIMIT, {"submissions/submissions.yaml": "accepted: {score: 1}"}, "only for a problem of the type"),
    ],
)  # fmt: skip
def test_broken_scoring_is_refused(run, settings, files, cause):
    with pytest.raises(library.JudgeError, match=cause):
        run(settings, files, {"accepted/a.py": ECHO})


def test_some_of_the_cases_give_no_warning_about_the_score(run):
    outcome = run(NEW, GROUPS, {"accepted/all.py": ECHO}, case="secret/g2")
    assert outcome.report["problems"][0]["warnings"] == []


def test_expected_results_hold_outside_the_standard_folders(run):
    tag, fails = "# @EXPECTED_RESULTS@: ", right_up_to(20, "1 / 0")
    submissions = {
        "mixed/either.py": f"{tag}WRONG-ANSWER, RUN-ERROR\n{fails}",
        "mixed/passes.py": f"{tag}TIMELIMIT\n{ECHO}",
        "mixed/broken.py": f"{tag}COMPILER-ERROR\n(",
        "rejected/other.py": f"{tag}wrong_answer\n{fails}",
        "accepted/ignored.py": f"{tag}TIMELIMIT\n{ECHO}",
    }
    outcome = run(LIMIT, {}, submissions)
    assert outcome.solvers.keys() == submissions.keys()
    assert outcome.surprises == {
        "mixed/passes.py": "it should get TLE, not AC",
        "rejected/other.py": "it should get WA, not RE",
    }
    assert "it should get WA, not RE" in outcome.text


def test_a_validator_may_be_a_python_package_and_gets_its_answer_as_stored(run):
    files = {
        "output_validators/v/__init__.py": "ACCEPTED = 42",
        "output_validators/v/__main__.py": "from . import ACCEPTED\nfrom .rules import holds\nexit(ACCEPTED + (not holds()))",
        "output_validators/v/rules.py": "import sys\ndef holds(): return open(sys.argv[2], 'rb').read() == b'\\xff\\xfe\\r\\n\\0'",
    }
    files |= {name: b"\xff\xfe\r\n\0" for name in DATA if name.endswith(".ans")}
    assert run("validation: custom\n" + LIMIT, files, {"accepted/a.py": ECHO}).status == 0

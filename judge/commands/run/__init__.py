"""`judge run`: every solver on every case."""

from judge.model.command import JUDGING, Command

COMMAND = Command(
    "run",
    "judge solvers on cases, and compare them",
    examples=(
        "judge run a.cpp                         on test/, tests/ or samples/ beside it",
        "judge run a.cpp --statement page.html   on the samples of a saved page",
        "judge run                               every problem of this workspace",
        "judge run single-suit --case edge       one problem, one group of cases",
        "judge run a.py b.cpp --cases tests      any folder, with no configuration",
        "judge run packages/hello --html r.html  a package, with a page to share",
        "judge run mine.cpp package.zip          Kattis, Polygon or Library Checker",
    ),
    takes=(*JUDGING, "cases", "statement", "case", "all_cases", "fail_fast", "watch"),
    help={"cases": "a folder of NAME.in with NAME.ans or the like, or one file"},
    leads_to_explain=True,
    takes_cluster=True,
)

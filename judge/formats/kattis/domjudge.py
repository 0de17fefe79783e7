"""What DOMjudge adds to a package: .timelimit, domjudge-problem.ini and @EXPECTED_RESULTS@."""

import re
from pathlib import Path

from judge.build.sources import text_of
from judge.model.problem import Bundle
from judge.model.verdict import RUN_VERDICTS, Expectation, Rule, Verdict
from judge.storage.files import FileError, display_path
from judge.storage.schema import Table, did_you_mean, read_settings

_STANDARD_FOLDERS = "accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"
_ANNOTATION = re.compile(r"@EXPECTED_RESULTS@: *([\w, -]*\w)", re.IGNORECASE)
_RESULTS = {
    **dict.fromkeys(("CORRECT", "ACCEPTED"), (Verdict.AC,)),
    **dict.fromkeys(("WRONG-ANSWER", "NO-OUTPUT"), (Verdict.WA,)),
    **dict.fromkeys(("TIMELIMIT", "TIME-LIMIT-EXCEEDED"), (Verdict.TLE,)),
    **dict.fromkeys(("RUN-ERROR", "RUN-TIME-ERROR"), (Verdict.RE, Verdict.MLE)),
    "OUTPUT-LIMIT": (Verdict.OLE,),
    "COMPILER-ERROR": (Verdict.CE,),
}


def annotated_expectation(path: Path, bundle: Bundle) -> Expectation | None:
    """It lists the verdicts that the submission may get. The standard folders ignore it."""
    texts = () if path.parent.name in _STANDARD_FOLDERS else dict(bundle.files).values()
    if not (found := next(filter(None, map(_ANNOTATION.search, map(text_of, texts))), None)):
        return None
    names = [name.strip().replace("_", "-") for name in found[1].upper().split(",")]
    for name in (name for name in names if name not in _RESULTS):
        raise FileError(path, f"@EXPECTED_RESULTS@ has '{name}'; {did_you_mean(name, _RESULTS)}")
    listed = tuple(dict.fromkeys(verdict for name in names for verdict in _RESULTS[name]))
    if listed == (Verdict.AC,):
        return Expectation()
    # Its verdict is that of its first failure, after which anything may happen.
    return Expectation((Rule(RUN_VERDICTS),), overall=listed)


def read_ini(package: Path) -> Table:
    path = package / "domjudge-problem.ini"
    lines = read_settings(path).splitlines() if path.is_file() else []
    pairs = (line.partition(";")[0].partition("=") for line in lines)
    values = {key.strip(): value.strip().strip("'\"") for key, _, value in pairs}
    return Table({key: value for key, value in values.items() if value}, path, is_yaml=True)


def stated_time_limit(package: Path, limits: Table) -> tuple[float | None, list[str]]:
    """The first that problem.yaml or one of those files states, and warnings of other ones."""
    path = package / ".timelimit"
    text = read_settings(path).strip() if path.is_file() else ""
    own = Table({"timelimit": text or None}, path, is_yaml=True)
    places = (limits, "time_limit"), (read_ini(package), "timelimit"), (own, "timelimit")
    stated = [(seconds, table) for table, key in places if (seconds := table.number(key))]
    if not stated:
        return None, []
    first, used = stated[0]
    return first, [
        f"{table.where} says {seconds:g} s, but the {first:g} s of {used.where} is used"
        for seconds, table in stated
        if seconds != first
    ]


def unsupported_programs(package: Path) -> list[str]:
    """Those that it names, and that only a DOMjudge server has."""
    ini = read_ini(package)
    keys = (key for key in ("special_compare", "special_run") if key in ini.values)
    name = display_path(package / "domjudge-problem.ini")
    return [f"{name}: '{key}' names a program of a server, which is not supported" for key in keys]

"""What DOMjudge adds to a package: .timelimit and domjudge-problem.ini."""

from pathlib import Path

from judge.storage.files import display_path
from judge.storage.schema import Table, read_settings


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

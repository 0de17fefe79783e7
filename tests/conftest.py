import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.driver import Judge, call_api

# Every setting is stated, since Hypothesis picks other defaults when CI is set.
settings.register_profile(
    "judge",
    max_examples=200,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("judge")

# Tracing makes a command half as slow again, so only these broad and quick tests are traced.
TRACED = (
    "tests/api/test_functions.py",
    "tests/checking/test_rules.py",
    "tests/cli/test_help.py",
    "tests/commands/test_audit.py",
    "tests/commands/test_bench.py",
    "tests/commands/test_exhaust.py",
    "tests/commands/test_slowest.py",
    "tests/compatibility/",
    "tests/formats/test_kattis.py",
    "tests/formats/test_library_checker.py",
    "tests/formats/test_polygon.py",
    "tests/mutation/",
    "tests/reduce/",
    "tests/reporting/test_files.py",
    "tests/reporting/test_terminal.py",
    "tests/spec/test_spec.py",
    "tests/statements/",
)
# These start with the parsers' tables, which take half a second to build.
WITH_PARSERS = "tests/commands/", "tests/spec/", "tests/checking/"
# These share one cache, since each C++ function solver would otherwise precompile a header.
WITH_ONE_CACHE = "tests/build/test_function_solvers.py", "tests/commands/test_function_commands.py"


@pytest.fixture(autouse=True)
def paused_coverage(request):
    tracer = "coverage" in sys.modules and sys.modules["coverage"].Coverage.current()
    if not tracer or request.node.nodeid.startswith(TRACED):
        yield
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)
        tracer.stop()
        yield
        tracer.start()


@pytest.fixture(scope="session")
def parser_tables(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


@pytest.fixture
def judge(tmp_path, parser_tables, request):
    """The real command, in an empty folder, with a cache of its own."""
    driver = Judge(tmp_path)
    if request.node.nodeid.startswith(WITH_ONE_CACHE):
        is_a_worker = hasattr(request.config, "workerinput")
        driver.environment["XDG_CACHE_HOME"] = str(tmp_path.parents[is_a_worker] / "one-cache")
    elif request.node.nodeid.startswith(WITH_PARSERS) and any(parser_tables.iterdir()):
        shutil.copytree(parser_tables, driver.cache)
    yield driver
    for tables in filter(Path.is_file, driver.cache.glob("*-parser")):
        if request.node.nodeid.startswith(WITH_PARSERS):
            shutil.copy(tables, parser_tables)


@pytest.fixture
def api(judge, monkeypatch):
    """`judge`'s commands as calls in this process, which spares each the start of a Python."""
    monkeypatch.chdir(judge.folder)
    monkeypatch.setattr(tempfile, "tempdir", str(judge.scratch))
    for name, value in judge.environment.items():
        monkeypatch.setenv(name, value)
    return call_api


@pytest.fixture(params=[[], ["--cold"]], ids=["warm", "cold"])
def start(request):
    """The options for each way of starting Python."""
    return request.param


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("JUDGE_SKIP_NOTHING"):
        report.outcome = "failed"
        report.longrepr = f"JUDGE_SKIP_NOTHING is set, but: {report.longrepr[2]}"
    return report

import os
import sys
import tempfile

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

# Tracing slows these most, and they run solvers, or the same code of the judge many times over.
NOT_TRACED = (
    "tests/bundled/",
    "tests/build/test_flags.py",
    "tests/build/test_languages.py",
    "tests/cli/test_health.py",
    "tests/formats/test_files_as_saved.py",
    "tests/grading/test_solver_faults.py",
    "tests/grading/test_stale_results.py",
    "tests/inputs/test_hypothesis_adapter.py",
    "tests/runtime/test_sandbox.py::test_every_toolchain",
    "tests/spec/test_meaning.py",
    "tests/spec/test_properties.py",
    "tests/storage/test_cache_state_machine.py",
    "tests/commands/test_audit_does_no_harm.py",
    "tests/commands/test_fuzz.py",
    "tests/commands/test_fuzz_commands.py",
    "tests/commands/test_fuzz_findings.py",
    "tests/commands/test_generated_cases.py",
    "tests/commands/test_meaningful_passes.py",
    "tests/commands/test_unconfirmed_inputs.py",
)


@pytest.fixture(autouse=True)
def paused_coverage(request):
    tracer = "coverage" in sys.modules and sys.modules["coverage"].Coverage.current()
    if not tracer or not request.node.nodeid.startswith(NOT_TRACED):
        yield
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)
        tracer.stop()
        yield
        tracer.start()


@pytest.fixture
def judge(tmp_path):
    """The real command, in an empty folder, with a cache of its own."""
    return Judge(tmp_path)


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

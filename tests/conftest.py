import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.driver import Judge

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


@pytest.fixture
def judge(tmp_path):
    """The real command, in an empty folder, with a cache of its own."""
    return Judge(tmp_path)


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

"""`pytest --judge`, and the `judge_session` fixture.

pytest loads this in every project where the judge is installed, so it imports nothing more until
one of the two is used.
"""

from collections.abc import Iterator

import pytest

import judge


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("judge").addoption(
        "--judge",
        action="store_true",
        help="make a test of each solver in the workspace or package",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--judge"):
        from judge.pytest_plugin.collection import SolverCollection

        config.pluginmanager.register(SolverCollection(config), "judge-solvers")


@pytest.fixture(scope="session")
def judge_session() -> Iterator["judge.Session"]:
    """One judge.Session for all the tests."""
    with judge.Session() as session:
        yield session

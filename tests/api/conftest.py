import tempfile

import pytest


@pytest.fixture(autouse=True)
def in_the_users_folder(judge, monkeypatch):
    """This process gets the folder, cache and environment that the command would."""
    monkeypatch.chdir(judge.folder)
    monkeypatch.setattr(tempfile, "tempdir", str(judge.scratch))
    for name, value in judge.environment.items():
        monkeypatch.setenv(name, value)

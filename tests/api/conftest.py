import pytest


@pytest.fixture(autouse=True)
def in_the_users_folder(api):
    """This process gets the folder, cache and environment that the command would."""

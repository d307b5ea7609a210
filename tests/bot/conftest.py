import os

import pytest

from tests.bot.postgres import empty_schema

POSTGRES_URL = os.environ.get("MATOME_TEST_POSTGRES_URL")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'matome.db'}"


@pytest.fixture
def postgres_url():
    """An empty schema of its own, on the server that MATOME_TEST_POSTGRES_URL names."""
    if not POSTGRES_URL:
        pytest.skip("MATOME_TEST_POSTGRES_URL is not set")
    with empty_schema(POSTGRES_URL) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES_URL else ["sqlite"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")

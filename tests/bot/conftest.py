import os
import secrets

import pytest
from sqlalchemy import create_engine, make_url

POSTGRES_URL = os.environ.get("MATOME_TEST_POSTGRES_URL")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'matome.db'}"


@pytest.fixture
def postgres_url():
    """An empty schema of its own, on the server that MATOME_TEST_POSTGRES_URL names."""
    if not POSTGRES_URL:
        pytest.skip("MATOME_TEST_POSTGRES_URL is not set")
    url, schema = make_url(POSTGRES_URL), f"test_{secrets.token_hex(6)}"
    server = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(
            hide_password=False
        )
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    server.dispose()


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES_URL else ["sqlite"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")

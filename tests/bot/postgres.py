import secrets
from contextlib import contextmanager

from sqlalchemy import create_engine, make_url


@contextmanager
def empty_schema(server_url):
    """The URL of a schema that lasts as long as the block."""
    url, schema = make_url(server_url), f"test_{secrets.token_hex(6)}"
    server = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    own = url.update_query_dict({"options": f"-csearch_path={schema}"})
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        try:
            yield own.render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    server.dispose()

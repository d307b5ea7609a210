"""Opening SQLite or PostgreSQL with safe settings, and bringing its tables up to date."""

from pathlib import Path
from typing import Any

import msgspec
from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine, create_engine, event, make_url

from core.errors import MatomeError

LOCK_WAIT_MS = 30_000


def connect(address: str) -> Engine:
    url = make_url(address)
    options: dict[str, Any] = {
        "hide_parameters": True,  # keeps message text out of errors, and so out of logs
        "json_serializer": lambda value: msgspec.json.encode(value).decode(),
        "json_deserializer": msgspec.json.decode,
    }
    if url.get_backend_name() in ("postgres", "postgresql"):
        try:
            # No limit on connections: those that hold a lock must not starve the work done under it.
            url = url.set(drivername="postgresql+psycopg")
            engine = create_engine(url, pool_pre_ping=True, max_overflow=-1, **options)
        except ImportError:
            raise MatomeError(
                "PostgreSQL needs an extra: in Matome's folder, pip install '.[postgres]'"
            ) from None
        event.listen(engine, "connect", _configure_postgres)
        return engine
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise MatomeError("MATOME_DATABASE_URL must be sqlite:///PATH or postgresql://USER@HOST/NAME")
    _keep_private(Path(str(url.database)))
    engine = create_engine(url, connect_args={"isolation_level": None}, **options)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _keep_private(path: Path) -> None:
    """Make the file, and any log beside it, readable by its owner alone. New logs inherit that."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        if file.is_file():
            file.chmod(0o600)


def _configure_sqlite(connection: Any, _record: object) -> None:
    for pragma in (
        f"busy_timeout = {LOCK_WAIT_MS}",
        "journal_mode = WAL",
        "synchronous = FULL",  # an acknowledged event must survive a power cut
        "secure_delete = ON",
        "temp_store = MEMORY",
        "foreign_keys = ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _configure_postgres(connection: Any, _record: object) -> None:
    """Have the server free the locks of a machine that has died within a minute or so, rather than hours."""
    connection.execute(
        "SET idle_in_transaction_session_timeout = '60s';"
        "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
    )
    connection.commit()


def migrate(connection: Connection) -> None:
    package = Path(__file__).parents[1]
    installed = package / "migrations"
    scripts = installed if installed.is_dir() else package.parent / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, "head")

"""Procrastinate's tables. It ships its migrations as SQL files, and does not record which were applied."""

from pathlib import Path

from procrastinate.schema import SchemaManager
from psycopg import sql
from sqlalchemy import Connection, func, select

from core.errors import MatomeError

TABLE = "procrastinate_jobs"  # its comment names the last migration applied


def migrations() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(SchemaManager.get_migrations_path()).glob("*.sql"))}


def advance(connection: Connection) -> int:
    """Make the tables, or apply one migration: some cannot share a transaction. Zero means done."""
    files, table = migrations(), func.to_regclass(TABLE)
    if connection.scalar(select(table)) is None:
        return _apply(connection, SchemaManager.get_schema(), max(files))
    applied = connection.scalar(select(func.obj_description(table, "pg_class")))
    if applied not in files:
        raise MatomeError(
            "Procrastinate's tables were made by a newer version of it, or not by Matome."
            " Upgrade the procrastinate package, or give Matome a schema of its own."
        )
    pending = [name for name in files if name > applied]
    return _apply(connection, files[pending[0]].read_text("utf-8"), pending[0]) if pending else 0


def _apply(connection: Connection, script: str, name: str) -> int:
    connection.exec_driver_sql(script.replace("%", "%%"))
    connection.exec_driver_sql(f"COMMENT ON TABLE {TABLE} IS {sql.quote(name)}")
    return 1

"""Moving to another database, with nothing left behind."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, exists, func, insert, select

from bot.store.database import Database
from bot.store.erasure import CHUNK
from bot.store.tables import bodies, metadata
from core.errors import MatomeError


async def copy_database(file: Path, url: str) -> dict[str, int]:
    """Copy every table, or nothing, and count the rows of each. The file keeps all that it has."""
    with closing(_open_file(file)) as source, closing(Database(url)) as target:
        if target.engine.dialect.name == "sqlite":
            raise MatomeError("Set MATOME_DATABASE_URL to the PostgreSQL database to copy into.")
        with source.engine.connect() as old:
            old.exec_driver_sql("BEGIN IMMEDIATE")  # so that all tables are from one moment
            return await target.write(_copy, old)


def _open_file(file: Path) -> Database:
    if not file.is_file():  # opening it would make an empty one
        raise MatomeError(f"{file}: no such file")
    try:
        return Database(f"sqlite:///{file}")
    except MatomeError as error:
        raise MatomeError(f"{file}: {str(error).partition(': ')[2]}") from None


def _copy(new: Connection, old: Connection) -> dict[str, int]:
    if any(new.scalar(select(exists().select_from(table))) for table in metadata.sorted_tables):
        raise MatomeError("The database at MATOME_DATABASE_URL is in use already. Copy into an empty one.")
    counts = dict.fromkeys(metadata.tables, 0)
    for table in metadata.sorted_tables:
        query = select(table)
        if table is bodies:  # on SQLite an erased text is left as zeros
            query = query.where(func.substr(bodies.c.body, 1, 1) != b"\0")
        for rows in old.execute(query).mappings().partitions(CHUNK):
            new.execute(insert(table), [dict(row) for row in rows])
            counts[table.name] += len(rows)
    return counts

import os
import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from bot.events import Place
from bot.store import messages
from bot.store.database import Database
from bot.store.tables import metadata
from core.errors import MatomeError
from tests.bot.store.builders import NOW, OPS, message, minute


async def test_the_migrations_build_the_tables_and_can_run_again(store, database_url):
    await store.record(message(1))
    Database(database_url).close()
    with store.engine.connect() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or name in metadata.tables}
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), metadata) == []
    assert [each.time for each in await store.read(messages.window, OPS)] == [minute(1)]


async def test_a_lock_is_held_by_one_task_or_process_at_a_time(store, database_url):
    other = store if database_url.startswith("sqlite") else Database(database_url)
    async with store.alone("a") as first, other.alone("a") as second, other.alone("b") as third:
        assert (first, second, third) == (True, False, True)
    async with other.alone("a") as later:
        assert later
    other.close()


@pytest.mark.skipif(os.name != "posix", reason="file modes")
@pytest.mark.parametrize("existing", [False, True])
def test_only_the_owner_can_read_the_database(tmp_path, sqlite_url, existing):
    if existing:
        (tmp_path / "matome.db").touch(mode=0o644)
    database = Database(sqlite_url)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    database.close()
    assert modes == dict.fromkeys(["matome.db", "matome.db-wal", "matome.db-shm"], 0o600)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("matome.db", "Could not parse"),
        ("mysql://me:swordfish@localhost/matome", "sqlite:///PATH"),
        ("sqlite://", "sqlite:///PATH"),
        ("sqlite:///{folder}", "unable to open"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
    ],
)
def test_an_unusable_database_gets_one_line(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("These are somebody's notes. " * 9)
    with pytest.raises(MatomeError, match=cause) as raised:
        Database(url.format(folder=tmp_path))
    assert "\n" not in str(raised.value)
    assert "swordfish" not in str(raised.value)


@pytest.mark.parametrize("place", [OPS, Place("T1", "C1", "00001")])
async def test_a_window_is_found_by_index_whatever_the_size_of_the_store(file_store, place):
    statements = []
    event.listen(file_store.engine, "before_cursor_execute", lambda *args: statements.append(args[2:4]))
    await file_store.read(messages.window, place, minute(0), NOW, 1000)
    sql, values = statements[0]
    with file_store.engine.connect() as connection:
        step, _text = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
    assert "time>? AND time<?" in step.detail

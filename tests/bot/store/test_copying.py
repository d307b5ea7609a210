import asyncio

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from bot.cli import app
from bot.store.copying import copy_database
from bot.store.database import Database
from bot.store.tables import bodies, metadata
from core.errors import MatomeError
from tests.bot.scenarios.lines import BILLING, DECISION, SECRET
from tests.bot.schedules.timed import TimedSlack, on


def contents(url):
    database = Database(url)
    with database.engine.connect() as connection:
        tables = (table for table in metadata.sorted_tables if table is not bodies)
        found = {table.name: sorted(map(repr, connection.execute(select(table)))) for table in tables}
    database.close()
    return found


async def test_a_move_to_postgresql_keeps_schedules_markers_and_opt_outs(
    sqlite_url, postgres_url, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MATOME_DATABASE_URL", postgres_url)
    async with TimedSlack(tmp_path, sqlite_url) as chat:
        aiko, ben = chat.person("aiko"), chat.person("ben")
        ops = chat.channel("ops", [aiko, ben])
        chat.say(ops, aiko, DECISION)
        chat.say(ops, ben, SECRET)
        await chat.start()
        await chat.ask(ops, ben, "optout")
        await chat.schedule(ops, aiko)
        await chat.reach(on(0, 9))
        await chat.catchup(ops, aiko)

        async with chat.downtime():
            result = await asyncio.to_thread(CliRunner().invoke, app, ["import-database", "matome.db"])
            assert "schedules: 1, rules: 1" in result.output
            assert contents(postgres_url) == contents(sqlite_url)
            with pytest.raises(MatomeError, match="in use already"):
                await copy_database(chat.database, postgres_url)
            chat.database_url = postgres_url

        billing = chat.say(ops, aiko, BILLING)
        await chat.reach(on(1, 9))
        assert [chat.posted(ops).text.count(each) for each in (DECISION, BILLING)] == [1, 1]
        assert (await chat.catchup(ops, aiko)).links == [billing.link]
        assert list((await chat.stored(ops)).values()) == [DECISION, BILLING]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("typo.db", "no such file"), ("notes.txt", "not a database"), ("matome.db", "PostgreSQL")],
)
async def test_a_wrong_file_or_target_is_named(tmp_path, sqlite_url, name, cause):
    Database(sqlite_url).close()
    (tmp_path / "notes.txt").write_text("These are somebody's notes. " * 9)
    with pytest.raises(MatomeError, match=cause):
        await copy_database(tmp_path / name, sqlite_url)
    assert not (tmp_path / "typo.db").exists()

"""What a schedule sends, and when it stops, through the real SDKs."""

from sqlalchemy import select

from bot.store.schedule_tables import schedules
from tests.bot.scenarios.lines import ACTION, BILLING, CORRECTION, DECISION, SECRET
from tests.bot.schedules.timed import on, rows


async def test_each_run_takes_up_where_the_last_ended_and_a_quiet_one_posts_nothing(
    chat, ben, admin, release
):
    chat.say(release, ben, SECRET, at=on(-1, 8, 59))
    await chat.start()
    await chat.schedule(release, admin)
    chat.say(release, ben, DECISION)
    await chat.reach(on(0, 8, 59))
    assert not chat.posted(release)

    chat.set_clock(on(0, 9))
    chat.say(release, ben, BILLING, at=on(0, 9))
    await chat.reach(on(0, 9))
    assert DECISION in chat.posted(release)
    assert BILLING not in chat.posted(release)
    for day in (1, 2):
        await chat.reach(on(day, 9))
    assert [chat.posted(release).text.count(each) for each in (SECRET, DECISION, BILLING)] == [0, 1, 1]
    assert len(chat.posted(release).messages) == 2
    assert chat.outcomes() == ["sent", "sent", "quiet"]


async def test_a_scheduled_digest_is_the_manual_one_wherever_it_goes(chat, aiko, ben, admin, release):
    news = chat.channel("news", [admin])
    for minute, text in enumerate((DECISION, "lunch?", BILLING, ACTION)):
        chat.say(release, ben, text, at=on(0, 1, minute))
    own = chat.say(release, aiko, SECRET, at=on(0, 5))
    await chat.start()
    await chat.schedule(release, admin, to=f"<#{news}>")
    await chat.schedule(release, aiko, to="me")
    await chat.schedule(release, admin, to="me", author=aiko)
    await chat.reach(on(0, 9))

    manual = await chat.ask(release, aiko, period="24h")
    assert chat.posted(news).links == chat.direct(aiko).links == manual.links != []
    assert "Schedule 1 · daily 09:00" in chat.posted(news)
    assert (
        chat.direct(admin).links
        == (await chat.ask(release, aiko, period="24h", author=aiko)).links
        == [own.link]
    )
    assert not chat.posted(release)


async def test_a_message_that_arrives_after_its_run_goes_in_the_next_one_only(chat, ben, admin, release):
    told = chat.say(release, ben, DECISION, at=on(0, 8, 50))
    await chat.start()
    await chat.schedule(release, admin)
    await chat.schedule(release, admin, catchup=True)
    await chat.reach(on(0, 9))
    late = chat.say(release, ben, BILLING, at=on(0, 8, 59))
    chat.react(told, admin)
    async with chat.downtime():  # reading the history again makes nothing new
        pass
    for day in (1, 2):
        await chat.reach(on(day, 9))
    assert chat.posted(release).links == chat.direct(admin).links == [told.link, late.link]


async def test_restarts_repeat_nothing(chat, ben, admin, release):
    chat.say(release, ben, DECISION)
    await chat.start()
    await chat.schedule(release, admin)
    for _ in range(2):
        async with chat.downtime():
            pass
        await chat.reach(on(0, 9))
    assert chat.posted(release).text.count(DECISION) == 1


async def test_runs_missed_in_downtime_become_one_late_digest_once_the_history_is_read(
    chat, ben, admin, release
):
    await chat.start()
    await chat.schedule(release, admin)
    async with chat.downtime():
        chat.set_clock(on(3, 12))
        chat.say(release, ben, DECISION, at=on(0, 7))
        chat.say(release, ben, BILLING, at=on(2, 12))
        chat.say(release, ben, ACTION, at=on(3, 10))
        chat.break_history()
    await chat.wait()
    await chat.reach(on(4, 9))
    assert not chat.posted(release)

    chat.break_history(False)
    await chat.wait(60)
    [_] = chat.posted(release).messages
    assert all(each in chat.posted(release) for each in ("of 3 messages", "late: it was due"))
    assert "Incomplete" not in chat.posted(release)
    assert chat.outcomes() == ["merged", "sent"]


async def test_a_posted_run_follows_edits_and_opt_outs(chat, aiko, ben, admin, release):
    decision = chat.say(release, ben, DECISION)
    chat.say(release, aiko, BILLING)
    await chat.start()
    await chat.schedule(release, admin)
    await chat.schedule(release, admin, to="me")
    await chat.reach(on(0, 9))
    chat.edit(decision, CORRECTION)
    await chat.ask(release, aiko, "optout")
    for digest in (chat.posted(release), chat.direct(admin)):
        assert CORRECTION in digest
        assert DECISION not in digest
        assert BILLING not in digest


async def test_somebody_who_has_left_gets_nothing_but_the_reason(chat, aiko, ben):
    secret = chat.channel("secret", [aiko, ben], private=True)
    lobby = chat.channel("lobby", [aiko, ben])
    await chat.start()
    await chat.schedule(secret, aiko, to="me")
    chat.remove(secret, aiko)
    chat.say(secret, ben, SECRET)
    for day in (0, 1):
        await chat.reach(on(day, 9))
    [_] = chat.direct(aiko).messages
    assert "Schedule 1 is paused" in chat.direct(aiko)
    assert "You cannot read" in chat.direct(aiko)
    assert SECRET not in chat.direct(aiko)
    assert "Paused: You cannot read" in await chat.ask(lobby, aiko, "schedules")

    await chat.press_in_direct(aiko, chat.direct(aiko).messages[0], "Resume")
    await chat.reach(on(2, 9))
    assert chat.direct(aiko).text.count("is paused") == 2
    assert SECRET not in chat.direct(aiko)


async def test_a_resumed_schedule_covers_its_pause(chat, ben, admin, release):
    board = chat.channel("board", [admin], private=True)
    await chat.start()
    await chat.schedule(release, admin, to=f"<#{board}>")
    chat.say(release, ben, DECISION)
    chat.remove(board, chat.matome)
    await chat.reach(on(0, 9))
    assert "To post in a channel" in chat.direct(admin)

    await chat.reach(on(2, 12))
    chat.invite_matome(board)
    assert "Schedule 1 is resumed" in await chat.schedule(release, admin, to=f"<#{board}>")
    await chat.reach(on(3, 9))
    assert DECISION in chat.posted(board)
    assert chat.outcomes() == ["refused", "sent"]


async def test_a_source_that_turns_private_stops_going_elsewhere(chat, ben, admin, release):
    news = chat.channel("news", [admin])
    await chat.start()
    await chat.schedule(release, admin, to=f"<#{news}>")
    chat.make_private(release)
    chat.say(release, ben, SECRET)
    await chat.reach(on(0, 9))
    assert not chat.posted(news)
    assert "cannot be posted anywhere else" in chat.direct(admin)


async def test_an_excluded_channel_pauses_its_schedule_and_removing_matome_erases_it(chat, admin, release):
    await chat.start()
    await chat.schedule(release, admin)
    await chat.ask(release, admin, "exclude", channel=release)
    await chat.reach(on(0, 9))
    assert "is excluded" in chat.direct(admin)
    chat.uninstall()
    await chat.settle()
    assert rows(chat.service, select(schedules)) == chat.outcomes() == []

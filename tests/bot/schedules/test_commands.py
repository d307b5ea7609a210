"""Making, listing and removing schedules, through the real SDKs."""

from bot.schedules import commands
from tests.bot.scenarios.lines import DECISION
from tests.bot.schedules.timed import on


async def test_the_confirmation_shows_the_next_run_in_the_schedules_zone(chat, admin, release):
    await chat.start()  # it is 15:00 on Monday in Tokyo
    for when, described, next_run in (
        ("daily 09:00", "daily 09:00", f"Tue {on(1, 0):%Y-%m-%d} 09:00"),
        ("weekdays 17:30", "weekdays 17:30", f"Mon {on(0, 0):%Y-%m-%d} 17:30"),
        ("weekly sat 8:00", "weekly Sat 08:00", f"Sat {on(5, 0):%Y-%m-%d} 08:00"),
        ('cron "5 7 * * 3,4"', 'cron "5 7 * * 3,4"', f"Wed {on(2, 0):%Y-%m-%d} 07:05"),
    ):
        answer = await chat.schedule(release, admin, when, zone="asia/tokyo")
        assert f"#release → #release · {described} Asia/Tokyo" in answer
        assert f"Next run: {next_run} Asia/Tokyo" in answer
    assert "25:00" in await chat.schedule(release, admin, "daily 25:00")
    assert "Mars/Olympus" in await chat.schedule(release, admin, zone="Mars/Olympus")
    assert (await chat.ask(release, admin, "schedules")).text.count("Next run") == 4


async def test_a_schedule_needs_a_zone_and_keeps_its_zone_and_language(chat):
    aiko = chat.person("aiko", locale="ja-JP", admin=True)
    ops = chat.channel("ops", [aiko])
    if chat.matome.startswith("U"):  # Slack gives most people a zone, and Discord nobody
        await chat.move(aiko, None, ops)
    await chat.start()
    assert "タイムゾーンが必要" in await chat.schedule(ops, aiko, zone="")

    await chat.move(aiko, "Asia/Tokyo", ops)
    assert "毎日 18:00 Asia/Tokyo" in await chat.schedule(ops, aiko, "daily 18:00", zone="")
    await chat.move(aiko, "America/Chicago", ops)
    chat.say(ops, aiko, DECISION)
    await chat.reach(on(0, 9))
    assert "18:00 Asia/Tokyo · 1件中1件" in chat.posted(ops)


async def test_the_same_schedule_twice_is_one_schedule(chat, admin, release):
    other = chat.person("eli", admin=True)
    ops = chat.channel("ops", [admin, other])
    await chat.start()
    assert "Schedule 1 is set" in await chat.schedule(ops, admin)
    assert "Schedule 1 does that already" in await chat.schedule(ops, other, 'cron "0 9 * * *"', channel=ops)
    assert "Schedule 2 is set" in await chat.schedule(ops, admin, to="me")
    assert "Schedule 3 is set" in await chat.schedule(ops, other, to="me")


async def test_people_see_their_own_and_this_channels_and_only_owners_and_moderators_remove(
    chat, aiko, ben, admin, release
):
    other = chat.person("eli", admin=True)
    secret = chat.channel("secret", [aiko, other], private=True)
    await chat.start()
    await chat.schedule(release, admin)
    await chat.schedule(secret, aiko, to="me", about="layoffs")
    await chat.schedule(secret, other)

    seen = await chat.ask(release, ben, "schedules")
    assert "1. #release → #release" in seen
    assert "secret" not in seen
    assert "2. #secret about “layoffs” → direct message" in await chat.ask(release, aiko, "schedules")
    for asker, number in ((ben, "1"), (admin, "2"), (aiko, "99"), (aiko, "one")):
        assert "that you may remove" in await chat.ask(release, asker, "unschedule", number=number)
    assert "2. #secret" in await chat.ask(release, aiko, "unschedule")  # which of the two?

    removed = await chat.ask(release, admin, "unschedule", number="3")
    assert "Schedule 3 is removed" in removed
    assert "secret" not in removed
    assert "Schedule 1 is removed" in await chat.ask(release, admin, "unschedule")
    assert "Schedule 2 is removed" in await chat.ask(release, aiko, "unschedule", number="2")
    assert "There are none" in await chat.ask(release, aiko, "schedules")
    chat.say(release, ben, DECISION)
    await chat.reach(on(0, 9))
    assert not chat.posted(release)


async def test_what_could_leak_cannot_be_scheduled(chat, aiko, ben, admin, release):
    secret = chat.channel("secret", [aiko, admin], private=True)
    absent = chat.channel("absent", [admin], joined=False)
    await chat.start()
    assert "cannot be posted anywhere else" in await chat.schedule(secret, admin, to=f"<#{release}>")
    assert "You cannot read" in await chat.schedule(release, ben, channel=secret, to="me")
    assert "To post in a channel" in await chat.schedule(release, ben, to=f"<#{secret}>")
    assert "To post in a channel" in await chat.schedule(release, admin, to=f"<#{absent}>")
    assert "You cannot read" in await chat.schedule(release, ben, catchup=True, channels=f"<#{secret}>")
    for person in (ben, admin):
        assert "There are none" in await chat.ask(release, person, "schedules")


async def test_one_person_has_only_so_many(chat, aiko, release, monkeypatch):
    monkeypatch.setattr(commands, "MOST_PER_PERSON", 1)
    await chat.start()
    await chat.schedule(release, aiko, to="me")
    assert "which is the most" in await chat.schedule(release, aiko, "daily 10:00", to="me")

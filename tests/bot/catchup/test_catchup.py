"""Catch-up, through the real SDKs."""

import random
from datetime import timedelta

from tests.bot.scenarios.lines import ACTION, BILLING, CORRECTION, DECISION, QUESTION, SECRET
from tests.bot.schedules.timed import on


def waiting_part(shown):
    return [line for line in shown.text.splitlines() if " · #" in line]


async def test_one_direct_message_on_their_channels_and_no_others(chat, aiko, ben, release):
    billing = chat.channel("billing", [aiko, ben], private=True)
    secret = chat.channel("secret", [ben], private=True)
    chat.channel("absent", [aiko], joined=False)
    chat.channel("still", [aiko])
    feed, robot = chat.channel("feed", [aiko]), chat.person("robot", bot=True)
    said = [chat.say(release, ben, DECISION), chat.say(billing, ben, BILLING)]
    chat.say(secret, ben, f"<@{aiko}> {SECRET}")
    chat.say(feed, robot, "Build 7 passed")
    await chat.start()

    shown = await chat.catchup(release, aiko)
    assert len(shown.messages) == 1
    assert sorted(shown.links) == sorted(each.link for each in said)
    assert "secret" not in shown
    for words in (
        "Nothing is waiting",
        "4 of your 5 channels",
        "not in #absent",
        "To add one",
        "#feed (bots: 1)",
    ):
        assert words in shown
    assert "Quiet channels: 1" in shown
    assert not chat.posted(release)
    assert "You cannot read" in await chat.ask(release, aiko, "catchup", channels=f"<#{secret}>")


async def test_the_first_covers_a_day_and_offers_more_and_the_next_starts_where_it_ended(
    chat, aiko, ben, release
):
    chat.say(release, ben, SECRET, at=on(-10, 0))
    chat.say(release, ben, BILLING, at=on(-3, 0))
    chat.say(release, ben, DECISION)
    await chat.start()
    first = await chat.catchup(release, aiko)
    assert (DECISION in first, BILLING in first) == (True, False)

    for sent, (label, considered) in enumerate((("One week", 2), ("Two weeks", 3)), start=1):
        await chat.press_in_direct(aiko, first.messages[-1], label)
        assert f"of {considered} messages" in chat.direct_since(aiko, sent)

    action = chat.say(release, ben, ACTION)
    await chat.reach(on(5, 0))
    later = await chat.catchup(release, aiko)
    assert later.links == [action.link]
    assert "first catch-up" not in later
    assert not (await chat.catchup(release, aiko)).links


async def test_it_leads_with_what_waits_and_leaves_out_what_they_answered(chat, ben):
    noguchi = chat.person("noguchi")
    ops = chat.channel("ops", [noguchi, ben])
    theirs, others = chat.group("oncall", [noguchi]), chat.group("sales", [ben])
    started = chat.say(ops, noguchi, QUESTION, at=on(-5, 0))
    joined = chat.say(ops, ben, "Planning thread", at=on(-5, 1))
    chat.say(ops, noguchi, "Count me in", thread=joined, at=on(-5, 2))
    replies = [chat.say(ops, ben, "Have you tried again?", thread=each) for each in (started, joined)]

    answered = chat.say(ops, ben, f"<@{noguchi}> is the build green?")
    chat.say(ops, noguchi, "It is.", thread=answered)
    chat.say(ops, ben, DECISION)
    calls = [
        chat.say(ops, ben, text)
        for text in (
            f"<@{noguchi}> can you sign off? ||4242||",
            f"{theirs} disk is full",
            "のぐちさん、確認お願いします",
        )
    ]
    chat.say(ops, ben, f"{others} numbers please")
    await chat.start()

    shown = await chat.catchup(ops, noguchi)
    assert "Waiting on you: 5" in shown
    assert shown.links[:5] == [each.link for each in (*calls, *replies)]
    labels = [line.split(" · ")[0].strip() for line in waiting_part(shown)]
    assert labels == ["Mention", "Your group", "Your name", "Reply", "Reply"]
    assert DECISION in shown
    assert "4242" not in shown
    assert not shown.pings


async def test_what_waits_is_paged_with_its_total_and_answering_some_skips_none(chat, aiko, ben, release):
    calls = [chat.say(release, ben, f"<@{aiko}> please review change {n}") for n in range(35)]
    await chat.start()
    first = await chat.catchup(release, aiko, length="short")
    assert "1–10 of 35" in first

    chat.say(release, aiko, "Done", thread=calls[0])
    second = await chat.press_in_direct(aiko, first.messages[-1], "More waiting on you")
    third = await chat.press_in_direct(aiko, second.messages[-1], "More waiting on you")
    assert "30–34 of 34" in third
    assert first.links + second.links + third.links == [each.link for each in calls]


async def test_a_later_page_checks_access_again(chat, aiko, ben, release):
    secret = chat.channel("secret", [aiko, ben], private=True)
    for n in range(11):
        chat.say(secret, ben, f"<@{aiko}> please review change {n}")
    await chat.start()
    first = await chat.catchup(release, aiko)
    chat.remove(secret, aiko)
    assert not (await chat.press_in_direct(aiko, first.messages[-1], "More waiting on you")).links


async def test_fifty_channels_share_one_budget_and_each_is_accounted_for(chat, aiko, ben):
    words = random.Random(1)
    channels = [chat.channel(f"team{n:02}", [aiko, ben]) for n in range(50)]
    for channel in channels:
        for _ in range(2):
            product, place = ("".join(words.choices("bcdfgklmnprst", k=7)) for _ in range(2))
            chat.say(channel, ben, f"We decided to move {product} to {place}.")
    await chat.start()
    shown = await chat.catchup(channels[0], aiko)
    assert 4 <= len(shown.links) <= 30
    assert len(shown.messages) <= 2
    assert all(
        (f"#team{n:02} (2)" in shown) != any(id_ in link for link in shown.links)
        for n, id_ in enumerate(channels)
    )


async def test_the_marker_waits_for_delivery(chat, aiko, ben, release):
    chat.say(release, ben, BILLING)
    await chat.start()
    await chat.catchup(release, aiko)
    said = chat.say(release, ben, DECISION)
    chat.refuse_posts()
    assert not await chat.catchup(release, aiko)
    await chat.reach(on(3, 0))
    assert (await chat.catchup(release, aiko)).links == [said.link]


async def test_a_message_that_was_still_on_its_way_is_in_the_next_one(chat, aiko, ben, release):
    chat.say(release, ben, BILLING)
    await chat.start()
    written = chat.now()
    await chat.catchup(release, aiko)
    late = chat.say(release, ben, DECISION, at=written)
    assert (await chat.catchup(release, aiko)).links == [late.link]
    assert not (await chat.catchup(release, aiko)).links


async def test_the_marker_waits_for_history_channel_by_channel(chat, aiko, ben, release):
    late = chat.channel("late", [aiko, ben], joined=False)
    chat.say(release, ben, DECISION)
    missed = chat.say(late, ben, BILLING)
    await chat.start()
    chat.break_history()
    chat.invite_matome(late)
    first = await chat.catchup(release, aiko)
    assert "will cover them again: #late" in first
    assert "Nothing is waiting" not in first
    assert "Quiet" not in first

    chat.break_history(False)
    await chat.reach(on(3, 0))
    assert (await chat.catchup(release, aiko)).links == [missed.link]


async def test_a_narrower_or_shorter_one_hides_nothing_from_the_next(chat, aiko, ben, release):
    ops = chat.channel("ops", [aiko, ben])
    await chat.start()
    await chat.catchup(release, aiko)
    decision, billing = chat.say(release, ben, DECISION), chat.say(ops, ben, BILLING)
    await chat.reach(on(4, 0))
    assert not (await chat.catchup(release, aiko, period="3h")).links
    assert (await chat.catchup(release, aiko, channels=f"<#{ops}>")).links == [billing.link]
    assert (await chat.catchup(release, aiko)).links == [decision.link]
    assert "last 5" in await chat.ask(release, aiko, "catchup", period="last 5")


async def test_a_scheduled_one_keeps_its_own_marker(chat, aiko, ben, release):
    await chat.start()
    await chat.catchup(release, aiko)
    assert "catch-up → direct message" in await chat.schedule(release, aiko, "weekly tue 09:00", catchup=True)
    said = []
    for day, text in ((1, DECISION), (8, f"<@{aiko}> {BILLING}")):
        said.append(chat.say(release, ben, text, at=chat.now() + timedelta(seconds=1)))
        before = len(chat.direct(aiko).messages)
        await chat.reach(on(day, 9))
        assert chat.direct_since(aiko, before).links == [said[-1].link]
    await chat.reach(on(15, 9))
    assert chat.outcomes() == ["sent", "sent", "quiet"]
    assert (await chat.catchup(release, aiko)).links == [each.link for each in reversed(said)]


async def test_a_sent_one_follows_edits_and_deletions(chat, aiko, ben, release):
    decision, call = chat.say(release, ben, DECISION), chat.say(release, ben, f"<@{aiko}> {SECRET}")
    await chat.start()
    await chat.catchup(release, aiko)
    chat.edit(decision, CORRECTION)
    chat.delete(call)
    await chat.settle()
    assert CORRECTION in chat.direct(aiko)
    assert SECRET not in chat.direct(aiko)


async def test_it_speaks_their_language_and_skips_an_excluded_channel(chat, ben, admin):
    chen = chat.person("chen", locale="zh-CN")
    ops, hr = (chat.channel(name, [chen, ben, admin]) for name in ("ops", "hr"))
    chat.say(ops, ben, f"<@{chen}> 明天能发布吗？")
    chat.say(hr, ben, SECRET)
    await chat.start()
    await chat.ask(hr, admin, "exclude", channel=hr)
    shown = await chat.catchup(ops, chen)
    assert all(words in shown for words in ("等你回应：1条", "你的2个频道中，我能读取1个", "排除：#hr"))
    assert "我都无法读取" in await chat.ask(ops, chen, "catchup", channels=f"<#{hr}>")

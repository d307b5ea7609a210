"""Nothing leaks, with default settings."""

import asyncio
import logging
import stat

import pytest

from bot.wording import commands, service
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ANSWER, BILLING, CORRECTION, DECISION, QUESTION, SECRET
from tests.bot.waiting import until


@pytest.fixture
def leads(chat, aiko):
    """A private channel of aiko's, with a secret in it."""
    channel = chat.channel("leads", [aiko], private=True)
    chat.say(channel, aiko, SECRET)
    return channel


async def test_access_is_checked_at_each_request(chat, release, leads, aiko, ben):
    await chat.start()
    assert SECRET in await chat.ask(release, aiko, channel=leads)
    chat.remove(leads, aiko)
    for outsider in (ben, aiko):
        assert (await chat.ask(release, outsider, channel=leads)).text == service.CANNOT_READ.en


async def test_a_private_channels_digest_is_posted_only_there(chat, release, leads, aiko, ben):
    await chat.start()
    thread = chat.say(release, ben, QUESTION)
    await chat.mention(release, aiko, f"<#{leads}>", thread=thread)
    assert SECRET not in chat.posted(release, thread)
    await chat.press(leads, aiko, await chat.ask(leads, aiko))
    assert SECRET in chat.posted(leads)


async def test_the_share_button_checks_again(chat, release, leads, aiko):
    await chat.start()
    shown = await chat.ask(leads, aiko)
    chat.remove(leads, aiko)
    assert service.CANNOT_READ.en in await chat.press(leads, aiko, shown)
    assert not chat.posted(leads)


@pytest.mark.parametrize("change", ["edit", "delete", "optout", "delete in downtime"])
async def test_a_posted_digest_follows_its_quotes(chat, release, aiko, ben, change):
    await chat.start()
    lines = [
        (chat.say(release, ben, DECISION), ben, DECISION),
        (chat.say(release, aiko, BILLING), aiko, BILLING),
    ]
    await chat.press(release, aiko, await chat.ask(release, aiko))
    (quoted, author, text), (_, _, other) = sorted(
        lines, key=lambda line: line[2] not in chat.posted(release)
    )
    assert text in chat.posted(release)
    if change == "edit":
        chat.edit(quoted, CORRECTION)
    elif change == "delete":
        chat.delete(quoted)
    elif change == "optout":
        await chat.ask(release, author, "optout")
    else:
        async with chat.downtime():
            chat.delete(quoted)
    await chat.settle()
    posted = chat.posted(release)
    assert len(posted.messages) == 1
    assert text not in posted
    assert other in posted or (change == "edit" and CORRECTION in posted)


async def test_quotes_and_names_ping_nobody_and_link_nowhere_else(chat, aiko):
    name = "@everyone [a](https://x.test)"
    joker = chat.person(name)
    channel = chat.channel("release", [aiko, joker])
    await chat.start()
    said = chat.say(channel, joker, f"We decided that @everyone, @here and <@{aiko}> ship on Thursday.")
    await chat.mention(channel, aiko, thread=said)
    for shown in (chat.posted(channel, said), await chat.ask(channel, aiko)):
        assert "@everyone, @here and @aiko ship" in shown
        assert name in shown
        assert (shown.pings, shown.links) == ([], [said.link])


async def test_a_spoiler_is_not_revealed(chat, release, aiko):
    await chat.start()
    chat.say(release, aiko, "We decided that the winner is ||Hanako|| and we announce it on Friday.")
    shown = await chat.ask(release, aiko)
    assert "the winner is" in shown
    assert "hanako" not in str(shown.messages).lower()


async def test_a_password_is_neither_shown_nor_stored(chat, release, aiko):
    await chat.start()
    chat.say(release, aiko, "We decided on a new staging login, password: tr0ub4dor3")
    shown = await chat.ask(release, aiko)
    assert "staging login" in shown
    assert "tr0ub4dor3" not in str(shown.messages)
    assert b"staging login" in chat.on_disk()
    assert b"tr0ub4dor3" not in chat.on_disk()


async def test_an_optout_holds_against_new_messages_history_and_context(chat, release, aiko, ben):
    question = chat.say(release, ben, QUESTION, at=ago(days=200))
    answer = chat.say(release, aiko, ANSWER, thread=question)
    chat.say(release, ben, DECISION)
    await chat.start()
    await chat.ask(release, ben, "optout")
    chat.say(release, ben, BILLING)
    async with chat.downtime():
        pass
    assert await chat.stored(release) == {answer.id: ANSWER}
    assert (await chat.ask(release, aiko)).links == [answer.link]
    await chat.ask(release, ben, "optin")
    chat.say(release, ben, CORRECTION)
    assert set((await chat.stored(release)).values()) == {ANSWER, DECISION, BILLING, CORRECTION}


@pytest.mark.parametrize("cause", ["optout", "exclude"])
async def test_a_forward_goes_with_the_person_whose_words_it_carries(chat, release, aiko, ben, admin, cause):
    random = chat.channel("random", [aiko, ben])
    original = chat.say(random, ben, SECRET)
    await chat.start()
    chat.forward(release, aiko, original)
    await chat.press(release, aiko, await chat.ask(release, aiko))
    assert SECRET in chat.posted(release)

    if cause == "optout":
        await chat.ask(release, ben, "optout")
    else:
        await chat.ask(release, admin, "exclude", person=ben)
    assert SECRET not in chat.posted(release)
    chat.forward(release, aiko, original)
    chat.forward(release, aiko, chat.say(random, admin, DECISION))
    await chat.settle()
    async with chat.downtime():
        chat.delete(original)  # after which Discord cannot say whose it was
    assert list((await chat.stored(release)).values()) == [f"> {DECISION}"]
    await until(lambda: b"Osaka" not in chat.on_disk(), patience=5)


async def test_opting_in_brings_forwards_back(chat, release, aiko, ben):
    chat.forward(release, aiko, chat.say(chat.channel("random", [ben]), ben, DECISION))
    await chat.start()
    await chat.ask(release, ben, "optout")
    assert DECISION not in await chat.ask(release, aiko)
    await chat.ask(release, ben, "optin")
    assert DECISION in await chat.ask(release, aiko)


async def test_a_forward_that_is_too_old_to_store_goes_too(chat, release, aiko, ben):
    original = chat.say(chat.channel("random", [ben]), ben, QUESTION, at=ago(days=201))
    chat.say(release, aiko, ANSWER, thread=chat.forward(release, aiko, original, at=ago(days=200)))
    await chat.start()
    await chat.press(release, aiko, await chat.ask(release, aiko))
    assert QUESTION in chat.posted(release)
    await chat.ask(release, ben, "optout")
    assert ANSWER in chat.posted(release)
    assert QUESTION not in chat.posted(release)


async def test_a_forward_of_matomes_own_post_is_not_stored(chat, release, aiko):
    digest = chat.say(chat.channel("random", [aiko]), chat.matome, SECRET)
    await chat.start()
    chat.forward(release, aiko, digest)
    assert not await chat.stored(release)


async def test_only_an_admin_excludes_and_includes_a_channel(chat, release, aiko, admin):
    chat.say(release, aiko, DECISION)
    await chat.start()
    assert commands.MODERATORS_ONLY.en in await chat.ask(release, aiko, "exclude", channel=release)
    await chat.ask(release, admin, "exclude", channel=release)
    chat.say(release, aiko, BILLING)
    assert "excluded" in await chat.ask(release, aiko)
    assert not await chat.stored(release)
    await chat.ask(release, admin, "include", channel=release)
    assert DECISION in await chat.ask(release, aiko)


@pytest.mark.parametrize(
    "cause",
    [
        "edit",
        "delete",
        "optout",
        "exclude",
        "retention",
        "channel deleted",
        "removed",
        "uninstalled",
        "removed in downtime",
    ],
)
async def test_erased_text_is_nowhere_on_disk(chat, release, aiko, admin, cause):
    channel = chat.channel("leads", [aiko], private=True)
    said = chat.say(channel, aiko, SECRET, at=ago(days=10))
    await chat.start()
    await chat.press(channel, aiko, await chat.ask(channel, aiko, period="2w"))
    assert b"Osaka" in chat.on_disk()
    match cause:
        case "edit":
            chat.edit(said, "never mind")
        case "delete":
            chat.delete(said)
        case "optout":
            await chat.ask(release, aiko, "optout")
        case "exclude":
            await chat.ask(release, admin, "exclude", person=aiko)
        case "retention":
            async with chat.downtime(retention_days=5):
                pass
        case "channel deleted":
            chat.delete_channel(channel)
        case "removed":
            chat.remove(channel, chat.matome)
        case "uninstalled":
            chat.uninstall()
        case "removed in downtime":
            async with chat.downtime():
                chat.remove(channel, chat.matome)
    await chat.settle()
    await until(lambda: b"osaka" not in chat.on_disk().lower(), patience=5)


async def test_the_database_is_its_owners_alone(chat, leads):
    await chat.start()
    files = list(chat.database.parent.glob(f"{chat.database.name}*"))
    assert {stat.S_IMODE(each.stat().st_mode) for each in files} == {0o600}


async def test_logs_hold_no_text_and_no_token(chat, leads, aiko, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    chat.break_history()
    await chat.start()
    said = chat.say(leads, aiko, SECRET)
    await chat.mention(leads, aiko, "about Osaka", thread=said)
    await chat.ask(leads, aiko, period="Osaka")
    assert "Could not read the history" in caplog.text
    assert not any(private in caplog.text for private in ("Osaka", *chat.tokens))


async def test_a_digest_posted_just_before_a_crash_still_follows_its_quotes(
    chat, release, aiko, ben, monkeypatch
):
    await chat.start()
    said = chat.say(release, ben, DECISION)
    await chat.settle()
    post = chat.platform.post

    async def post_and_die(*args):
        await post(*args)
        raise asyncio.CancelledError

    monkeypatch.setattr(chat.platform, "post", post_and_die)
    monkeypatch.setattr(chat.platform, "find_post", lambda *_: asyncio.Event().wait())
    chat.say(release, aiko, f"<@{chat.matome}>", thread=said)
    await until(lambda: DECISION in chat.posted(release, said))
    await chat.stop()
    chat.edit(said, BILLING)
    await chat.start()
    assert DECISION not in chat.posted(release, said)
    assert BILLING in chat.posted(release, said)
    assert len(chat.posted(release, said).messages) == 1

from dataclasses import replace
from string import Formatter

import pytest

from bot.events import Place
from bot.platform import Person
from bot.requests.grammar import parse
from bot.store import rules
from bot.wording import Phrase, commands, service
from tests.bot.store.builders import OPS


@pytest.fixture
def admin(chat):
    chat.people["U9"] = Person(id="U9", name="root", admin=True)
    return "U9"


async def test_opting_out_erases_and_keeps_out_until_opting_in(chat, stored):
    await chat.say(1)
    await chat.say(2, author_id="U2")
    assert "erased (1 were stored)" in await chat.ask("optout")
    await chat.say(3)
    await chat.connect()
    assert await stored() == ["message 2"]
    assert "You have opted out" in await chat.ask("status")
    await chat.ask("optin")
    await chat.say(4)
    assert await stored() == [f"message {number}" for number in range(1, 5)]


async def test_only_admins_and_moderators_can_exclude(chat, stored):
    await chat.say(1)
    for request in ("exclude <@U1>", "exclude #ops", "include <@B1>"):
        assert "Only an admin" in await chat.ask(request, asker="U2")
    assert await stored() == ["message 1"]


async def test_an_excluded_channel_is_erased_and_read_again_when_included(chat, admin, stored):
    await chat.say(1)
    await chat.ask("exclude #ops", asker=admin)
    await chat.say(2)
    await chat.connect()
    assert await stored() == []
    assert "is excluded" in await chat.ask()
    await chat.ask("include #ops", asker=admin)
    assert await stored() == ["message 1", "message 2"]


async def test_a_moderator_rules_their_channel_and_an_admin_all(chat, admin, stored):
    other = chat.add_channel("other")
    chat.moderators.add(("U2", OPS))
    await chat.say(1)
    await chat.say(2, place=other)
    assert "in this channel" in await chat.ask("exclude aiko", asker="U2")
    assert (await stored(), await stored(other)) == ([], ["message 2"])
    assert "Excluded: aiko" in await chat.ask("status", asker="U2")

    await chat.ask("exclude <@U1>", asker=admin)
    assert "only an admin can undo" in await chat.ask("include aiko", asker="U2")
    assert await stored(other) == []
    await chat.ask("include aiko", asker=admin)
    assert (await stored(), await stored(other)) == (["message 1"], ["message 2"])


async def test_including_lets_a_bot_in_but_does_not_override_an_opt_out(chat, admin):
    await chat.say(
        1, "We decided to freeze deploys until Monday.", kind="bot", author_id="B1", author="Deploy Bot"
    )
    await chat.ask("optout")
    await chat.ask("include deploy bot", asker=admin)
    await chat.ask("include <@U1>", asker=admin)
    await chat.say(2, "We decided to drop the old API.")
    assert [line.author for line in (await chat.ask()).lines] == ["Deploy Bot"]
    assert "“nobody”" in await chat.ask("include nobody", asker=admin)


async def test_the_zone_is_the_profiles_or_else_the_one_chosen_or_else_the_operators(chat, restart):
    assert "from your Slack profile" in await chat.ask("timezone Europe/Paris")
    chat.people["U1"] = replace(chat.people["U1"], zone=None)
    assert "UTC" in (await chat.ask())[0].title
    await restart(timezone="Asia/Taipei")
    assert "Asia/Taipei" in await chat.ask()
    assert "“Paris”" in await chat.ask("timezone Paris")
    await chat.ask("timezone europe/paris")
    assert "Dec 9 13:00 Europe/Paris" in await chat.ask()


async def test_the_language_of_a_command_is_remembered_for_mentions(chat):
    await chat.connect()
    assert "静かでした" in await chat.ask(locale="ja")
    await chat.mention()
    assert "静かでした" in chat.shown()
    assert "很安静" in await chat.ask(locale="zh-TW")


async def test_what_is_personal_goes_by_direct_message_where_a_mention_has_no_private_answer(chat):
    await chat.mention("status")
    assert not chat.shown()
    assert "can be quoted" in chat.shown(Place("T1", "DU1"))


async def test_requests_are_limited_for_each_person_but_opting_out_is_not(chat, restart, clock):
    await restart(requests_per_minute=2)
    await chat.ask("help")
    clock.advance(seconds=20)
    await chat.ask("help")
    assert "more than 2 requests a minute. Please try again in 40 s" in await chat.ask("help")
    assert "try again" in await chat.ask("nonsense")
    assert "erased" in await chat.ask("オプトアウト")
    assert "erased" in await chat.ask("optout")
    assert "try again" not in await chat.ask("help", asker="U2")
    clock.advance(seconds=40)
    assert "try again" not in await chat.ask("help")


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
def test_every_example_in_the_help_is_understood(language):
    requests = {parse(command(language).partition(" ")[2]) for command, _ in commands.HELP}
    assert len(requests) == len(commands.HELP) - 1  # a mention asks the same as a bare command


def test_each_phrase_takes_the_same_values_in_every_language():
    phrases = [
        each for module in (commands, service) for each in vars(module).values() if isinstance(each, Phrase)
    ]
    assert len(phrases) > 50
    for phrase in phrases:
        assert (
            len({frozenset(field[1] for field in Formatter().parse(text) if field[1]) for text in phrase})
            == 1
        )


async def test_an_opt_out_cut_short_by_a_crash_holds_and_is_finished_at_the_next_start(chat, restart, stored):
    await chat.say(1, "We decided to ship on Thursday.", author_id="U2")
    await chat.service.store.write(rules.opt_out, "T1", "U2")
    answer = await chat.ask()
    assert not answer.lines
    assert "opted out or are excluded are not counted" in answer
    await restart()
    await chat.service.idle()
    assert await stored() == []

"""Native commands, the message menu, mentions and buttons."""

import pytest

from bot.requests import periods, recurrence
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ANSWER, BILLING, DECISION, QUESTION


async def test_commands_are_registered_for_servers_in_three_languages(chat):
    await chat.start()
    commands = {name: command for (name, _), command in chat.backend.commands[None].items()}
    assert not any(option["required"] for option in commands["digest"]["options"])
    menu = commands.pop("Digest this conversation")
    described = [each for command in commands.values() for each in (command, *command["options"])]
    choices = [choice for option in described for choice in option.get("choices", ())]
    for translations in (
        *(each["description_localizations"] for each in described),
        *(each["name_localizations"] for each in (menu, *choices)),
    ):
        assert {"ja", "zh-CN"} <= translations.keys()
    assert not any(each.get("name_localizations") for each in described)
    assert all(command["contexts"] == [0] for command in (menu, *commands.values()))


@pytest.mark.parametrize("locale", ["en-US", "ja", "zh-CN"])
async def test_every_example_in_the_help_is_a_registered_command_with_its_options(chat, ops, locale):
    await chat.start()
    [message] = (await chat.ask(ops, chat.person("aiko", locale=locale), "help")).messages
    examples = [code.split() for code in message.embeds[0]["description"].split("`") if code.startswith("/")]
    assert len(examples) > 5
    for name, *words in examples:
        options = {option["name"] for option in chat.backend.find_command(name[1:], None)["options"]}
        assert {
            word.split(":")[0] for word in words[:1] + [w for w in words if ":" in w and w[0].isalpha()]
        } <= options


@pytest.mark.parametrize(("locale", "period"), [("en-US", "yesterday"), ("ja", "昨日"), ("zh-CN", "昨天")])
async def test_completions_are_in_the_askers_language_and_are_understood(chat, ops, locale, period):
    aiko = chat.person("aiko", locale=locale)
    await chat.start()
    offered = await chat.complete(ops, aiko, "digest", "period", "")
    assert period in offered
    assert all(map(periods.is_period, offered))
    whens = await chat.complete(ops, aiko, "schedule", "when", "17:30")
    assert [recurrence.cron_expression(when) for when in whens] == [
        f"30 17 * * {days}" for days in ("*", "1-5", "1", "5")
    ]


async def test_completions_follow_what_is_typed(chat, ben, ops):
    await chat.start()
    assert await chat.complete(ops, ben, "timezone", "zone", "tokyo") == ["Asia/Tokyo"]
    assert len(await chat.complete(ops, ben, "timezone", "zone", "")) == 25
    assert await chat.complete(ops, ben, "digest", "method", "cover") == ["coverage"]
    assert await chat.complete(ops, ben, "schedule", "when", "cron 0 9 1 * *") == ["cron 0 9 1 * *"]


async def test_a_command_is_acknowledged_before_anything_is_asked_of_discord(chat, ben, ops):
    await chat.start()
    chat.server.calls.clear()
    await chat.ask(ops, ben)
    _, path, body = chat.server.calls[0]
    assert path.endswith("/callback")
    assert body == {"type": 5, "data": {"flags": 64}}


async def test_an_interaction_delivered_twice_is_answered_once(chat, ben, ops):
    await chat.start()
    chat.send_command(ops, ben)
    _, event, payload = chat.backend.transcript[-1]
    chat.backend.emit(event, payload)
    await chat.settle()
    assert chat.server.count("POST", "/webhooks/*") == 1


async def test_a_forums_digest_has_each_post_under_its_latest_title(chat, ben, ops):
    aiko, forum = chat.person("aiko"), chat.channel("support", kind="FORUM")
    checkout = chat.forum_post(forum, aiko, "Checkout timeouts", QUESTION, at=ago(hours=2))
    answer = chat.say(forum, ben, ANSWER, thread=checkout, at=ago(hours=1))
    chat.server.archive(checkout.thread)
    await chat.start()
    release = chat.forum_post(forum, ben, "Untitled", DECISION)
    chat.backend.edit_channel(int(release.thread), {"name": "Release date"})
    digest = await chat.ask(ops, ben, channel=forum)
    for title, quote in (("Checkout timeouts", "retry limit"), ("Release date", DECISION)):
        assert any(topic.count(title) and topic.count(quote) for topic in digest.text.split("\n\n"))
    assert {answer.link, release.link} <= set(digest.links)
    assert "retry limit" not in await chat.ask(release.thread, ben)


async def test_a_forum_posts_first_message_is_context_however_old(chat, ben):
    forum = chat.channel("support", kind="FORUM")
    post = chat.forum_post(forum, chat.person("aiko"), "Checkout timeouts", QUESTION, at=ago(days=200))
    chat.say(forum, ben, ANSWER, thread=post)
    await chat.start()
    assert post.link in (await chat.ask(post.thread, ben)).links


async def test_the_menu_on_a_message_without_a_thread_digests_from_there_on(chat, ben, ops):
    chat.say(ops, ben, BILLING, at=ago(days=3, seconds=2))
    chosen = chat.say(ops, ben, DECISION, at=ago(days=3))
    await chat.start()
    digest = await chat.menu(chosen, ben)
    assert DECISION in digest
    assert BILLING not in digest


async def test_a_button_works_after_a_restart(chat, ben, ops):
    chat.say(ops, ben, DECISION)
    await chat.start()
    digest = await chat.ask(ops, ben)
    async with chat.downtime():
        pass
    await chat.press(ops, ben, digest)
    assert DECISION in chat.posted(ops)


async def test_a_long_list_is_paged_by_a_button(chat, ben, ops):
    said = [
        chat.say(ops, ben, f"We decided to merge {n}alpha, {n}bravo and {n}delta.", at=ago(minutes=45 * n))
        for n in range(1, 26)
    ]
    await chat.start()
    first = await chat.ask(ops, ben, only="decisions")
    second = await chat.press(ops, ben, first, "Show more")
    assert {*first.links, *second.links} == {each.link for each in said}


async def test_mentioning_matomes_role_is_mentioning_matome(chat, ben, ops):
    [role] = [role for role in chat.guild.roles.values() if role.managed]
    chat.say(ops, ben, DECISION)
    await chat.start()
    chat.say(ops, ben, f"<@&{role.id}> 3h")
    await chat.settle()
    assert DECISION in chat.posted(ops)


async def test_a_reply_a_bot_and_a_mention_in_code_or_in_passing_are_not_requests(chat, ben, ops):
    await chat.start()
    await chat.mention(ops, ben, "help")
    [answer] = chat.posted(ops).messages
    chat.say(ops, ben, "thanks", reference={"channel_id": ops, "message_id": str(answer.id)})
    chat.say(ops, ben, f"its id is `<@{chat.matome}>`")
    chat.say(ops, ben, f"I think we should let <@{chat.matome}> into the other channels")
    await chat.mention(ops, chat.person("echo", bot=True), "help")
    assert chat.posted(ops).messages == [answer]


async def test_where_matome_may_not_post_the_asker_is_told_in_private(chat, ben, ops):
    starter = chat.say(ops, ben, DECISION)
    chat.overwrite(ops, chat.matome, deny=["send_messages_in_threads"])
    await chat.start()
    await chat.mention(ops, ben, thread=starter)
    assert "Matome cannot post there" in chat.direct(ben)


async def test_a_webhook_is_let_in_by_its_name(chat, ops):
    admin = chat.person("dana", admin=True)
    hook = chat.backend.create_webhook(int(ops), "Releases", int(admin))
    chat.say(ops, hook.webhook_user_id, DECISION, webhook_id=hook.id)
    await chat.start()
    assert DECISION not in await chat.ask(ops, admin)
    await chat.ask(ops, admin, "include", webhook="releases")
    assert DECISION in await chat.ask(ops, admin)


async def test_exclude_with_no_option_excludes_nothing(chat, ops):
    admin = chat.person("dana", admin=True)
    chat.say(ops, admin, DECISION)
    await chat.start()
    assert "/digest-exclude person:" in await chat.ask(ops, admin, "exclude")
    assert DECISION in await chat.ask(ops, admin)

"""The store mirrors the channel, and a digest says what it lacks."""

from bot.events import Place
from bot.store import messages
from bot.wording import commands, digest, service
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ANSWER, BILLING, CORRECTION, DECISION, QUESTION


async def test_edits_and_deletions_reach_the_next_digest(chat, release, aiko, ben):
    await chat.start()
    edited, deleted = chat.say(release, ben, DECISION), chat.say(release, aiko, BILLING)
    assert (await chat.ask(release, aiko)).links
    chat.edit(edited, CORRECTION)
    chat.delete(deleted)
    assert CORRECTION in await chat.ask(release, aiko)
    assert await chat.stored(release) == {edited.id: CORRECTION}


async def test_a_deleted_parent_goes_and_its_replies_stay(chat, release, aiko, ben):
    await chat.start()
    question = chat.say(release, aiko, QUESTION)
    chat.say(release, ben, ANSWER, thread=question)
    chat.delete(question)
    shown = await chat.ask(release, aiko)
    assert ANSWER in shown
    assert QUESTION not in shown


async def test_reactions_are_counted_once_across_a_restart(chat, release, aiko, ben, admin):
    async def score():
        await chat.settle()
        [stored] = await chat.service.store.read(messages.window, Place(chat.workspace, release))
        return stored.score

    await chat.start()
    said = chat.say(release, ben, DECISION)
    for person in (aiko, ben):
        chat.react(said, person)
    assert await score() == 2
    async with chat.downtime():
        chat.react(said, admin)
    assert await score() == 3
    chat.react(said, aiko, remove=True)
    assert await score() == 2


async def test_a_forward_is_quoted_and_marked(chat, release, aiko, ben):
    original = chat.say(chat.channel("random", [ben]), ben, DECISION)
    await chat.start()
    chat.forward(release, aiko, original)
    shown = await chat.ask(release, aiko)
    assert DECISION in shown
    assert "Forwarded" in shown


async def test_mentions_are_shown_as_names(chat, release, aiko, ben):
    await chat.start()
    chat.say(release, ben, f"We decided that <@{aiko}> owns <#{release}> from Monday.")
    assert "We decided that @aiko owns #release from Monday." in await chat.ask(release, aiko)


async def test_a_preview_changes_nothing_and_draws_no_second_answer(chat, release, aiko, ben):
    await chat.start()
    decision = chat.say(release, ben, DECISION)
    request = await chat.mention(release, aiko, thread=decision)
    chat.unfurl(decision)
    chat.unfurl(request)
    assert await chat.stored(release) == {decision.id: DECISION}
    assert len(chat.posted(release, decision).messages) == 1


async def test_requests_and_matomes_own_digests_are_never_counted(chat, release, aiko, ben):
    await chat.start()
    decision = chat.say(release, ben, DECISION)
    await chat.mention(release, aiko, "3d", thread=decision)
    await chat.press(release, aiko, await chat.ask(release, aiko))
    async with chat.downtime():
        pass
    shown = await chat.ask(release, aiko)
    assert "1 of 1 messages" in shown
    assert "Bot posts" not in shown


async def test_bots_are_counted_not_quoted_until_an_admin_lets_one_in(chat, release, aiko, admin):
    bot = chat.person("deploybot", bot=True)
    await chat.start()
    chat.say_in_card(release, bot, DECISION)
    shown = await chat.ask(release, aiko)
    assert "Bot posts left out: 1" in shown
    assert digest.QUIET.en not in shown
    assert commands.MODERATORS_ONLY.en in await chat.ask(release, aiko, "include", person=bot)
    assert DECISION not in await chat.ask(release, aiko)
    await chat.ask(release, admin, "include", person=bot)
    assert DECISION in await chat.ask(release, aiko)


async def test_a_bots_post_is_the_context_of_its_thread(chat, release, aiko, ben):
    bot = chat.person("pager", bot=True)
    await chat.start()
    alert = chat.say(release, bot, "Checkout errors are above 3 percent")
    chat.say(release, ben, ANSWER, thread=alert)
    shown = await chat.ask(release, aiko)
    assert all(words in shown for words in ("above 3 percent", ANSWER, "1 of 1 messages"))


async def test_a_new_reply_counts_under_a_parent_of_any_age(chat, release, aiko, ben):
    question = chat.say(release, aiko, QUESTION, at=ago(days=200))
    for n in range(120):
        chat.say(release, aiko, f"old talk {n}", at=ago(days=150, minutes=-n))
    answer = chat.say(release, ben, ANSWER, thread=question, at=ago(hours=1))
    await chat.start()
    shown = await chat.ask(release, aiko)
    assert shown.links == [question.link, answer.link]
    assert "1 of 1 messages" in shown
    assert await chat.stored(release) == {answer.id: ANSWER}


async def test_the_first_digest_after_an_invitation_has_the_whole_history(chat, aiko, ben):
    channel = chat.channel("leads", [aiko, ben], private=True, joined=False)
    said = [chat.say(channel, ben, f"note {n}", at=ago(days=80, hours=-n)) for n in range(250)]
    said += [
        chat.say(channel, aiko, f"reply {n}", thread=said[0], at=ago(days=9, minutes=-n)) for n in range(120)
    ]
    said.append(chat.say(channel, ben, DECISION, at=ago(hours=2)))
    await chat.start()
    chat.invite_matome(channel)
    shown = await chat.ask(channel, aiko)
    assert DECISION in shown
    assert "Incomplete" not in shown
    assert set(await chat.stored(channel)) == {each.id for each in said}


async def test_what_happened_during_downtime_is_reconciled(chat, release, aiko, ben):
    await chat.start()
    edited = chat.say(release, ben, DECISION, at=ago(days=30))
    parent = chat.say(release, aiko, QUESTION, at=ago(days=20))
    deleted = [
        chat.say(release, ben, BILLING, at=ago(days=10)),
        chat.say(release, ben, "oops", thread=parent),
    ]
    async with chat.downtime():
        chat.edit(edited, CORRECTION)
        for each in deleted:
            chat.delete(each)
        reply, new = chat.say(release, ben, ANSWER, thread=parent), chat.say(release, aiko, "back soon")
    expected = {edited.id: CORRECTION, parent.id: QUESTION, reply.id: ANSWER, new.id: "back soon"}
    assert await chat.stored(release) == expected


async def test_a_failing_history_is_never_a_quiet_channel_and_erases_nothing(chat, release, aiko, ben):
    old = chat.say(release, ben, BILLING, at=ago(days=5))
    await chat.start()
    async with chat.downtime():
        chat.say(release, ben, DECISION)
        chat.break_history()
    shown = await chat.ask(release, aiko)
    assert service.INCOMPLETE.en in shown
    assert digest.QUIET.en not in shown
    assert await chat.stored(release) == {old.id: BILLING}
    async with chat.downtime():
        chat.break_history(False)
    shown = await chat.ask(release, aiko)
    assert DECISION in shown
    assert "Incomplete" not in shown


async def test_a_period_beyond_retention_says_so(chat, release, aiko):
    await chat.start(retention_days=7)
    shown = await chat.ask(release, aiko, period="2w")
    assert "older than 7 days" in shown
    assert digest.QUIET.en not in shown

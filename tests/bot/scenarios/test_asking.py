"""Every way to ask."""

import hashlib
import json
from pathlib import Path

import pytest

from bot.wording import commands, digest, service
from tests.bot.scenarios.driver import ago
from tests.bot.scenarios.lines import ACTION, ANSWER, BILLING, DECISION, QUESTION

EXAMPLES = Path(__file__).parents[3] / "examples"


async def test_the_command_answers_privately_with_linked_quotes_of_the_last_day(chat, release, aiko, ben):
    await chat.start()
    chat.say(release, ben, BILLING, at=ago(hours=25))
    said = chat.say(release, ben, DECISION)
    for chatter in ("morning", "lol", "ok"):
        chat.say(release, aiko, chatter)
    shown = await chat.ask(release, aiko)
    assert DECISION in shown
    assert all(words in shown for words in ("#release", "ben", "of 4 messages", "UTC"))
    assert said.link in shown.links
    assert BILLING not in shown
    assert not chat.posted(release)


async def test_a_mention_is_answered_in_its_thread_about_that_thread(chat, release, aiko, ben):
    await chat.start()
    chat.say(release, ben, DECISION)
    question = chat.say(release, aiko, QUESTION, at=ago(days=3))
    answer = chat.say(release, ben, ANSWER, thread=question)
    await chat.mention(release, aiko, thread=question)
    posted = chat.posted(release, question)
    assert QUESTION in posted
    assert answer.link in posted.links
    assert DECISION not in posted
    assert not chat.posted(release)


async def test_the_message_menu_shows_a_thread_to_the_asker_alone(chat, release, aiko, ben):
    await chat.start()
    chat.say(release, ben, DECISION)
    question = chat.say(release, aiko, QUESTION)
    answer = chat.say(release, ben, ANSWER, thread=question)
    for chosen in (question, answer):
        shown = await chat.menu(chosen, aiko)
        assert ANSWER in shown
        assert DECISION not in shown
    assert not chat.posted(release, question)


async def test_sharing_posts_a_fresh_digest_once(chat, release, aiko, ben):
    await chat.start()
    said = chat.say(release, ben, DECISION)
    shown = await chat.ask(release, aiko)
    assert DECISION in shown
    chat.edit(said, BILLING)
    await chat.press(release, aiko, shown)
    await chat.press(release, aiko, shown)
    posted = chat.posted(release)
    assert len(posted.messages) == 1
    assert BILLING in posted
    assert DECISION not in posted


async def test_a_period_runs_back_from_now(chat, release, aiko, ben):
    for age in (ago(days=4), ago(days=2), ago(minutes=61), ago(minutes=59), ago(minutes=1)):
        chat.say(release, ben, DECISION, at=age)
    await chat.start()
    counts = {"1h": 2, "3d": 4, "1w": 5, "last 3": 3, "３時間": 3, "3小时": 3}
    for period, count in counts.items():
        assert f"of {count} messages" in await chat.ask(release, aiko, period=period), period


async def test_a_day_is_the_askers_day(chat, release, aiko, ben):
    midnight = ago(days=5).replace(hour=15, minute=0, second=0, microsecond=0)  # in Tokyo, of the next day
    chat.say(release, ben, BILLING, at=midnight.replace(hour=14, minute=59))
    chat.say(release, ben, DECISION, at=midnight.replace(minute=1))
    await chat.start()
    await chat.move(aiko, "Asia/Tokyo", release)
    shown = await chat.ask(release, aiko, period=f"{midnight:%Y-%m-%d}")
    assert all(words in shown for words in (BILLING, "23:59", "Asia/Tokyo"))
    assert DECISION not in shown
    assert "Asia/Tokyo" in await chat.ask(release, aiko, "timezone")


async def test_filters(chat, release, aiko, ben):
    elsewhere = chat.channel("random", [aiko])
    lines = {DECISION: ben, BILLING: aiko, ACTION: ben, QUESTION: aiko}
    for hours, (text, author) in enumerate(lines.items(), 1):
        chat.say(release, author, text, at=ago(hours=hours))
    await chat.start()

    async def quoted(**options):
        shown = await chat.ask(elsewhere, aiko, channel=release, **options)
        return {text for text in lines if text in shown}

    assert await quoted(about="billing") == {BILLING}
    # The question may be shown beside any pick, as its context.
    assert set() < await quoted(author=ben) - {QUESTION} <= {DECISION, ACTION}
    assert set() < await quoted(only="decisions") - {QUESTION} <= {DECISION, BILLING}
    assert ACTION in await quoted(only="actions")
    assert await quoted(only="open") == {QUESTION}
    assert digest.NO_MATCH.en in await chat.ask(release, aiko, about="giraffes")


async def test_short_and_long(chat, release, aiko, ben, admin):
    day = json.loads((EXAMPLES / "en.jsonl").read_text(encoding="utf-8").splitlines()[0])["posts"]
    for n, post in enumerate(day):
        author = (aiko, ben, admin)[len(post["author"]) % 3]
        chat.say(release, author, post["text"][:2000], at=ago(minutes=5 * (len(day) - n)))
    await chat.start()
    short, usual, long = [
        await chat.ask(release, aiko, **each) for each in ({"length": "short"}, {}, {"length": "long"})
    ]
    assert 0 < len(short.links) < len(usual.links) <= len(long.links)


async def test_a_long_list_is_split_between_items_and_paged_to_its_end(chat, release, aiko, ben):
    texts = {}
    for n in range(30):
        words = " ".join(hashlib.sha256(bytes([n, each])).hexdigest()[:6] for each in range(12))
        text = f"Decision: we agreed to go with {words}."
        texts[chat.say(release, ben, text, at=ago(hours=5 * n)).link] = text
    await chat.start()
    first = await chat.ask(release, aiko, period="1w", only="decisions")
    second = await chat.press(release, aiko, first)
    links = first.links + second.links
    assert 20 < len(links) == len(set(links))
    assert f"21–{len(links)} of {len(links)}" in second
    assert all(texts[link] in page for page in (first, second) for link in page.links)


@pytest.mark.parametrize(
    ("locale", "language", "text"),
    [
        ("ja-JP", "ja", "明日APIをリリースすることに決定しました。"),
        ("zh-CN", "zh", "我们决定周四发布新版本。"),
    ],
)
async def test_replies_are_in_the_askers_language(chat, locale, language, text):
    asker = chat.person("li", locale=locale)
    channel = chat.channel("release", [asker])
    await chat.start()
    assert digest.QUIET(language) in await chat.ask(channel, asker)
    assert commands.HELP_TITLE(language) in await chat.ask(channel, asker, "help")
    chat.say(channel, asker, text)
    shown = await chat.ask(channel, asker)
    assert text in shown
    assert digest.COUNT(language, picked=1, considered=1) in shown


async def test_an_empty_window_is_quiet_and_only_emoji_is_not(chat, release, aiko):
    await chat.start()
    quiet = await chat.ask(release, aiko)
    assert digest.QUIET.en in quiet
    assert not quiet.links
    chat.say(release, aiko, "🎉🎉")
    shown = await chat.ask(release, aiko)
    assert "#release" in shown
    assert digest.QUIET.en not in shown


async def test_what_is_not_understood_is_named_with_an_example(chat, release, aiko):
    await chat.start()
    shown = await chat.ask(release, aiko, period="fortnite")
    assert "“fortnite”" in shown
    assert "/digest" in shown


async def test_status_says_what_is_stored(chat, release, aiko, ben):
    chat.say(release, ben, DECISION, at=ago(days=2))
    chat.say(release, ben, BILLING)
    await chat.start(retention_days=30)
    shown = await chat.ask(release, aiko, "status")
    assert all(words in shown for words in ("stored here: 2", "30 days", commands.HISTORY_READ.en))


async def test_a_channel_without_matome_says_how_to_invite_it(chat, aiko):
    channel = chat.channel("leads", [aiko], private=True, joined=False)
    await chat.start()
    assert service.INVITE[chat.platform.name].en in await chat.ask(channel, aiko)


async def test_each_person_has_a_limit_which_never_stops_an_optout(chat, release, aiko, ben):
    await chat.start(requests_per_minute=2)
    answers = [await chat.ask(release, aiko) for _ in range(3)]
    assert ["more than 2 requests a minute" in each for each in answers] == [False, False, True]
    assert digest.QUIET.en in await chat.ask(release, ben)
    assert "erased" in await chat.ask(release, aiko, "optout")


async def test_last_200_says_when_there_are_fewer(chat, release, aiko, ben):
    first = ago(days=40)
    chat.say(release, ben, BILLING, at=first)
    chat.say(release, ben, DECISION)
    await chat.start()
    shown = await chat.ask(release, aiko, period="last 200")
    assert all(words in shown for words in ("of 2 messages", f"{first:%b} {first.day}", "no more messages"))
    assert "Incomplete" not in shown
    assert "no more messages" not in await chat.ask(release, aiko, period="last 2")


async def test_a_subject_of_stop_words_is_sought_as_it_is(chat, release, aiko, ben):
    chat.say(release, ben, "We decided that IT gets the new laptops.", at=ago(hours=5))
    chat.say(release, aiko, BILLING)
    await chat.start()
    shown = await chat.ask(release, aiko, about="IT")
    assert "new laptops" in shown
    assert BILLING not in shown
    for subject in ("to be or not", "???", "のは"):
        assert f"about “{subject}”" in await chat.ask(release, aiko, about=subject)


async def test_a_sentence_about_matome_is_quoted_and_not_answered(chat, release, aiko, ben):
    await chat.start()
    said = chat.say(release, ben, f"We decided to replace the weekly mail with <@{chat.matome}>")
    assert (await chat.ask(release, aiko)).links == [said.link]
    assert not chat.posted(release)
    assert not chat.posted(release, said)


async def test_a_thread_that_has_expired_is_not_called_quiet(chat, release, aiko, ben):
    question = chat.say(release, aiko, QUESTION, at=ago(days=200))
    chat.say(release, ben, ANSWER, thread=question, at=ago(days=199))
    await chat.start()
    shown = await chat.menu(question, aiko)
    assert "older than 90 days" in shown
    assert digest.QUIET.en not in shown

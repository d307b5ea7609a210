from datetime import UTC, datetime

import pytest

from tests.bot.files.samples import channels, discord_export, discord_message, posts, refusal


@pytest.fixture
def file(tmp_path):
    return tmp_path / "help.json"


def test_a_message_has_its_names_reactions_and_link(file):
    ben = {"id": "8", "name": "ben", "nickname": None}
    message = discord_message(1, "**Ask** <@8>", mentions=[ben], reactions=[{"count": 2}, {"count": 1}])
    [post] = posts(discord_export(file, message), channels=["help"])
    assert (post.text, post.author, post.author_id, post.score) == ("Ask @ben", "aiko", "7", 3)
    assert post.link == "https://discord.com/channels/100/200/1"


def test_only_a_reply_has_a_parent(file):
    export = discord_export(
        file,
        discord_message(1, "a", type="Reply", reference={"messageId": "99"}),
        discord_message(2, "b", type="19", reference={"messageId": "1"}),
        discord_message(3, "c", type=19, reference=None),
        discord_message(4, "d", reference={"messageId": "1"}),
        discord_message(5, "e", type="Reply", reference={"messageId": None}),
    )
    assert [post.reply_to for post in posts(export)] == ["99", "1", None, None, None]


@pytest.mark.parametrize("fraction", ["", ".5", ".500", ".5000001"])
def test_times_have_any_number_of_fraction_digits(file, fraction):
    [post] = posts(
        discord_export(file, discord_message(1, "a", timestamp=f"2026-11-17T12:00:00{fraction}+09:00"))
    )
    assert post.time == datetime(2026, 11, 17, 3, 0, 0, 500_000 if fraction else 0, UTC)


def test_notices_are_counted_and_bots_are_context(file):
    export = discord_export(
        file,
        discord_message(1, "Pinned a message.", type="ChannelPinnedMessage"),
        discord_message(2, "", type="46"),
        discord_message(3, "Level up!", author={"id": "9", "name": "levels", "isBot": True}),
    )
    [channel] = channels(export)
    assert len(channel.notices) == 2
    assert [post.context_only for post in channel.posts] == [True]


def test_a_forward_is_a_quotation(file):
    [post] = posts(discord_export(file, discord_message(1, "", forwardedMessage={"content": "Closed today"})))
    assert (post.text, post.forwarded) == ("> Closed today", True)


def test_an_embed_is_read_but_a_link_preview_is_not(file):
    card = {"title": "Outage", "description": "", "fields": [{"name": "Cause", "value": "DNS"}]}
    preview = {"title": "Cheap shoes", "url": "https://example.com/a"}
    export = discord_export(
        file,
        discord_message(1, "", embeds=[card]),
        discord_message(2, "https://example.com/a", embeds=[preview]),
    )
    assert [post.text for post in posts(export)] == ["Outage\nCause: DNS", "https://example.com/a"]


def test_a_forum_posts_first_message_has_its_title(file):
    thread = {"id": "1", "type": "GuildPublicThread", "name": "Printer jams"}
    export = discord_export(file, discord_message(1, "Help"), discord_message(2, "How?"), channel=thread)
    assert [post.title for post in posts(export)] == ["Printer jams", ""]


def test_a_folder_of_exports_gives_each_channel(tmp_path):
    for name in ("art", "help"):
        discord_export(tmp_path / f"{name}.json", discord_message(1, "a"), channel={"id": 5, "name": name})
    assert [channel.name for channel in channels(tmp_path)] == ["art", "help"]


def test_a_misshapen_message_is_named(file):
    export = discord_export(file, discord_message(1, "a"), discord_message(2, "b", author=None))
    assert "$.messages[1].author" in refusal(export)

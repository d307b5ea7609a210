import zipfile
from datetime import UTC, datetime

import pytest

from tests.bot.files.samples import NOON, channels, posts, refusal, said, slack_export, write, zipped

DAY = "2026-11-17"


@pytest.fixture
def export(tmp_path):
    reactions = [{"name": "+1::skin-tone-2", "count": 2}, {"name": "+1", "count": 1}]
    return slack_export(
        tmp_path / "export",
        ops={
            DAY: [said(0, "Is <#C2> for <@U2> &amp; me?", reactions=reactions)],
            "2026-11-19": [said(2 * 86400, "Yes", "U2", thread_ts=f"{NOON}.000100")],
        },
        雑談={DAY: [said(5, "こんにちは")]},
    )


def one_day(tmp_path, *messages):
    return slack_export(tmp_path / "export", ops={DAY: messages})


def test_a_message_has_its_names_time_reactions_and_link(export):
    question, reply = posts(export, channels=["#OPS"])
    assert (question.text, question.author, question.score) == ("Is #雑談 for @Ben Okafor & me?", "aiko", 3)
    assert question.time == datetime(2026, 11, 17, 12, 0, 0, 100, UTC)
    assert question.link == f"https://slack.com/archives/C1/p{NOON}000100"
    assert reply.reply_to == question.id
    assert reply.link.endswith(f"?thread_ts={question.id}&cid=C1")


@pytest.mark.parametrize("prefix", ["", "Shop Slack export/"])
def test_a_zip_reads_as_its_folder_does(export, tmp_path, prefix):
    archive = zipped(export, tmp_path / "export.zip", prefix)
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr(f"__MACOSX/{prefix}ops/._{DAY}.json", b"\0\5\x16\7")
    assert channels(archive) == channels(export)
    assert [channel.name for channel in channels(archive)] == ["ops", "雑談"]


def test_utf8_names_are_read_from_a_zip_that_does_not_flag_them(export, tmp_path):
    (export / "雑談").rename(export / "XXXXXX")
    archive = zipped(export, tmp_path / "export.zip")
    archive.write_bytes(archive.read_bytes().replace(b"XXXXXX", "雑談".encode()))
    assert posts(archive, channels=["雑談"])[0].link.startswith("https://slack.com/archives/C2/")


def test_a_channels_own_folder_finds_the_names_above_it(export):
    assert posts(export / "ops") == posts(export, channels=["C1"])


def test_one_days_file_is_read_alone(export):
    assert [post.text for post in posts(export / "雑談" / f"{DAY}.json")] == ["こんにちは"]


def test_a_day_without_messages_is_a_quiet_channel(tmp_path):
    assert posts(write(tmp_path / f"{DAY}.json", [])) == []


def test_an_unknown_channel_lists_those_there_are(export):
    assert refusal(export, channels=["opps"]).endswith("has no channel 'opps'. It has: ops, 雑談")


def test_other_channels_are_not_read(export):
    write(export / "雑談" / f"{DAY}.json", "[{")
    assert len(posts(export, channels=["ops"])) == 2


def test_progress_runs_to_the_end(export):
    seen = []
    channels(export, progress=lambda done, total: seen.append(done / total))
    assert len(seen) == 3
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_links_use_the_workspace_that_links_to_its_own_channels(tmp_path):
    export = one_day(
        tmp_path,
        said(0, "<https://elsewhere.slack.com/archives/C777/p1>"),
        said(1, "<https://shop.slack.com/archives/C1/p1>"),
    )
    assert all(post.link.startswith("https://shop.slack.com/archives/C1/") for post in posts(export))


def test_order_follows_ts_and_not_the_files_day(tmp_path):
    days = {"2026-11-16": [said(9, "second")], DAY: [said(1, "first"), said(20, "third")]}
    assert [post.text for post in posts(slack_export(tmp_path, ops=days))] == ["first", "second", "third"]


def test_a_repeated_ts_loses_no_message_and_repeats_none(tmp_path):
    found = posts(one_day(tmp_path, said(0, "mine"), said(0, "mine"), said(0, "yours", "U2")))
    assert [post.text for post in found] == ["mine", "yours"]
    assert found[0].id != found[1].id


@pytest.mark.parametrize("users", [None, "null"])
def test_users_text_and_blocks_may_be_absent_or_null(tmp_path, users):
    export = one_day(
        tmp_path,
        said(0, None, None, blocks=None),
        {"ts": f"{NOON + 1}.0"},
        said(2, "hello", user_profile={"display_name": "aiko"}),
    )
    write(export / "users.json", users) if users else (export / "users.json").unlink()
    assert [(post.author, post.text) for post in posts(export)] == [("", ""), ("", ""), ("aiko", "hello")]


def test_bots_are_context_and_notices_are_counted(tmp_path):
    export = one_day(
        tmp_path,
        said(0, "deployed", "U9"),
        said(1, "build failed", None, bot_id="B1"),
        said(2, "<@U2> has joined the channel", "U2", subtype="channel_join"),
    )
    [channel] = channels(export)
    assert [post.context_only for post in channel.posts] == [True, True]
    assert len(channel.notices) == 1


def test_json_that_is_not_messages_is_passed_over(tmp_path):
    export = one_day(tmp_path, said(0, "hello"))
    write(export / "ops" / "canvas_in_the_conversation.json", [{"id": "F1", "title": "Untitled"}])
    write(export / "integration_logs.json", [{"change_type": "added"}])
    assert [post.text for post in posts(export)] == ["hello"]


@pytest.mark.parametrize("key", ["file", "files"])
def test_file_addresses_and_their_tokens_are_never_read(tmp_path, key):
    file = {"title": "plan.pdf", "url_private": "https://files.slack.com/plan.pdf?t=xoxe-1-2-3"}
    [post] = posts(one_day(tmp_path, said(0, "", **{key: [file] if key == "files" else file})))
    assert post.text == "plan.pdf"


def test_half_an_emoji_does_not_spoil_a_day(tmp_path):
    [post] = posts(one_day(tmp_path, said(0, "cut \ud83d, whole 😀, typed \\ud83d")))
    assert post.text == "cut \ufffd, whole 😀, typed \\ud83d"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"ts": "1.0"},\n{"ts": "2', "line 3: the JSON is cut short"),
        ('[\n{"ts": "1.0"}\n;]', "line 3: JSON is malformed"),
        ([{"ts": "1.0"}, {"text": "when?"}], "entry 2 is not a Slack message: it has no 'ts'"),
        ([{"ts": "soon"}], "entry 1 is not a Slack message: its ts is 'soon'"),
    ],
)
def test_a_broken_day_is_named_with_its_cause(tmp_path, content, cause):
    export = one_day(tmp_path)
    day = write(export / "ops" / f"{DAY}.json", content)
    assert refusal(export).startswith(str(day))
    assert cause in refusal(export)

from datetime import UTC, datetime

import pytest

from tests.bot.files.samples import channels, posts, refusal, write

THREAD = (
    "名無しさん<>sage<>2026/11/17(火) 21:04:05.67 ID:aB3/x<> 初期化の方法は？ "
    "<br> 型番は①です <>プリンタ質問スレ\n"
    "あぼーん<>あぼーん<>あぼーん<>あぼーん<>あぼーん\n"
    '店員 </b>◆Trip <b><><>26/11/17 21:10<> <a href="../test/read.cgi/x/1/1">&gt;&gt;1</a> <br> '
    "&lt;設定&gt;を長押し &#128077; <>\n"
    "名無しさん<><>2026/11/17(火) 21:15:00 ID:???<> &gt;&gt;9 予言 &gt;&gt;3の通りだった <>\n"
    "１００１<><>Over 1000 Thread<> このスレッドは１０００を超えました。 <>\n"
)


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "1794917045.dat", THREAD.encode("cp932"))


def test_posts_keep_their_numbers_and_lose_the_boards_markup(file):
    [channel] = channels(file)
    assert (channel.title, len(channel.notices)) == ("プリンタ質問スレ", 2)
    assert [(post.id, post.author, post.text) for post in channel.posts[:2]] == [
        ("1", "名無しさん", "初期化の方法は？\n型番は①です"),
        ("3", "店員 ◆Trip", "<設定>を長押し 👍"),
    ]


def test_the_first_anchor_that_points_back_is_the_parent(file):
    assert [post.reply_to for post in posts(file)] == [None, "1", "3"]


def test_times_are_japans(file):
    assert [post.time for post in posts(file)[:2]] == [
        datetime(2026, 11, 17, 12, 4, 5, tzinfo=UTC),
        datetime(2026, 11, 17, 12, 10, tzinfo=UTC),
    ]


def test_the_default_name_does_not_make_one_author(file):
    assert len({post.speaker for post in posts(file)}) == 3


def test_a_thread_is_known_without_its_suffix(file, tmp_path):
    assert posts(write(tmp_path / "thread.txt", file.read_bytes())) == posts(file)


def test_a_thread_cut_short_names_the_line(file):
    write(file, (THREAD + "名無しさん<><>2026/11/17(火) 21:20<> それで").encode("cp932"))
    assert refusal(file) == f"{file}, line 6: the post is cut short: it has 4 of 5 fields."

import csv
import io
from datetime import UTC, datetime

import pytest

from core.thread import Post
from tests.bot.files.samples import channels, posts, refusal, write

HEADER = ("author", "time", "text")
ROWS = [
    ("aiko", "2026-11-17 09:04", 'It says "no",\nthen; stops'),
    ("佐藤", "2026-11-17 15:30", "直しました"),
]
EXPECTED = [
    Post("1", ROWS[0][2], "aiko", datetime(2026, 11, 17, 9, 4, tzinfo=UTC)),
    Post("2", ROWS[1][2], "佐藤", datetime(2026, 11, 17, 15, 30, tzinfo=UTC)),
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "chat.csv"


def sheet(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CLEAN = sheet(HEADER, *ROWS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(sheet(HEADER, *ROWS, delimiter=separator) for separator in ";\t|"),
        sheet(HEADER, *ROWS, quoting=csv.QUOTE_ALL, lineterminator="\r"),
        sheet((" Sender Name ", "TIMESTAMP", "Message"), *ROWS),
        sheet(("投稿者", "日時", "本文"), *ROWS),
        sheet(("发送者", "时间", "消息"), *ROWS),
        sheet(("Messages", "", ""), ("Exported by text, not time",), (), HEADER, *ROWS),
        "sep=;\n" + sheet(HEADER, *ROWS, delimiter=";"),
        sheet(HEADER, (), ROWS[0], ("", "", ""), HEADER, ROWS[1], ()),
        sheet(*(("", *reversed(row), "", "") for row in (HEADER, *ROWS))),
        sheet(("Name", "Date", "Time", "Comment"), *((a, *time.split(), text) for a, time, text in ROWS)),
        sheet((*HEADER, "words"), *((*row, 3) for row in ROWS), ("", "", "", "Total: 6")),
        CLEAN.rstrip(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_other_ways_to_save_a_sheet_read_the_same(file, content):
    assert posts(write(file, content)) == EXPECTED


def test_a_legacy_encoding_is_refused_until_it_is_named(file):
    write(file, CLEAN.encode("cp932"))
    assert refusal(file).startswith(f"{file}, line 4: not utf-8 text")
    assert "--encoding" in refusal(file)
    assert posts(file, encoding="cp932") == EXPECTED


def test_a_sheet_with_the_newest_first_is_turned_round(file):
    rows = [
        ("a", "2026-11-17 09:05", "third"),
        ("a", "2026-11-17 09:04", "second"),
        ("a", "2026-11-17 09:04", "first"),
    ]
    assert [post.text for post in posts(write(file, sheet(HEADER, *rows)))] == ["first", "second", "third"]


def test_optional_columns_are_used(file):
    write(
        file,
        "channel,id,user,message,reply to,likes,url\n"
        "ops,7,aiko,Why?,,,\nart,b,lena,Look,,,\nops,c,ben,Because,7.0,3.0,https://example.com/c\n",
    )
    assert [channel.name for channel in channels(file)] == ["ops", "art"]
    answer = Post("c", "Because", "ben", reply_to="7", score=3, link="https://example.com/c")
    assert posts(file, channels=["ops"])[1] == answer


@pytest.mark.parametrize(
    "content",
    [
        "AuthorID;Author;Date;Content;Attachments;Reactions;\n"
        '"7";"aiko#0042";"17-Nov-26 09:04 PM";"**Done**";"";"👍 (2),🎉 (1)";\n',
        "AuthorID,Author,Date,Content,Attachments,Reactions\n"
        '"7","aiko","2026-11-18T06:04:00.0000000+09:00","**Done**","","👍 (2),🎉 (1)"\n'
        '"8","ben","2026-11-18T06:05:00.0000000+09:00","Pinned a message.","",""\n',
    ],
)
def test_discord_chat_exporter_old_and_new(tmp_path, content):
    file = write(tmp_path / "Shop - Work - help [200].csv", content)
    expected = Post("1", "Done", "aiko", datetime(2026, 11, 17, 21, 4, tzinfo=UTC), score=3, author_id="7")
    assert posts(file, channels=["help"]) == [expected]


@pytest.mark.parametrize(
    ("fifth_line", "cause"),
    [
        ('ben,2026-11-17 16:00,"and then\nwe', "the file is cut short: a quote is never closed"),
        ("ben,2026-11-1", "the row is cut short: it has 2 of 3 columns"),
        ("ben,2026-11-17 16:00,yes, please\n", "the row has more columns than the header"),
        ('ben,2026-11-17 16:00,"yes" he said\n', "a quote is out of place"),
        ("ben,teatime,yes\n", "cannot read the time 'teatime'"),
        ("ben,01/02/2027 16:00,yes\n", "the date 01/02/2027 is ambiguous"),
    ],
)
def test_a_broken_row_is_named_with_its_cause(file, fifth_line, cause):
    assert refusal(write(file, CLEAN + fifth_line)).startswith(f"{file}, line 5: {cause}")


def test_a_sheet_without_a_header_says_what_one_looks_like(file):
    assert "author,time,text" in refusal(write(file, sheet(*ROWS)))

import os
import zipfile

import pytest

from bot.files.limits import MAX_EXPORT_BYTES, MAX_FILE_BYTES, MAX_FILE_MESSAGES, MAX_MESSAGE_CHARS
from tests.bot.files.samples import posts, refusal, said, slack_export, write, zipped

DAY_FILE = "ops/2026-11-17.json"


def sparse(path, size):
    os.truncate(write(path, ""), size)
    return path


def test_a_missing_file_an_empty_file_and_an_empty_folder_name_the_cause(tmp_path):
    assert refusal(tmp_path / "a.json") == f"{tmp_path / 'a.json'}: No such file or directory"
    assert "holds no Slack messages" in refusal(tmp_path)
    assert refusal(write(tmp_path / "a.json", "\n")).endswith("the file is empty.")


def test_a_zip_cut_short_says_so(tmp_path):
    archive = zipped(
        slack_export(tmp_path / "export", ops={"2026-11-17": [said(0, "a")]}), tmp_path / "a.zip"
    )
    assert "damaged or cut short" in refusal(write(archive, archive.read_bytes()[:-30]))


def test_a_zip_may_hold_any_format(tmp_path):
    write(tmp_path / "in" / "chat.csv", "author,text\naiko,hello\n")
    write(tmp_path / "in" / "photo.png", b"\x89PNG")
    assert [post.text for post in posts(zipped(tmp_path / "in", tmp_path / "a.zip"))] == ["hello"]


def test_a_file_past_the_limit_is_refused(tmp_path):
    assert "limit of 1,000 MB" in refusal(sparse(tmp_path / "a.jsonl", MAX_FILE_BYTES + 1))


def test_an_export_past_the_limit_is_refused_before_any_of_it_is_read(tmp_path):
    for day in range(1, MAX_EXPORT_BYTES // MAX_FILE_BYTES + 2):
        sparse(tmp_path / "ops" / f"2026-11-{day:02}.json", MAX_FILE_BYTES)
    assert "limit of 10,000 MB" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("method", "cause"), [(zipfile.ZIP_DEFLATED, "200 times"), (zipfile.ZIP_BZIP2, "deflate")]
)
def test_a_zip_that_would_unpack_huge_is_refused(tmp_path, method, cause):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        archive.writestr(DAY_FILE, b" " * 2_000_000)
    assert cause in refusal(tmp_path / "a.zip")


@pytest.mark.parametrize("name", ["a.jsonl", DAY_FILE])
def test_deep_nesting_is_refused(tmp_path, name):
    write(tmp_path / name, '[{"x": ' + "[" * 100_000 + "]" * 100_000 + "}]")
    assert "nested too deeply" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.jsonl", '{"id": "a", "posts": [{"id": "1", "text": "%s"}]}'),
        ("a.csv", "author,text\naiko,%s\n"),
        ("a.dat", "a<><><>%s<>\n"),
        (DAY_FILE, '[{"ts": "1.0", "text": "%s"}]'),
    ],
)
def test_a_message_is_read_up_to_the_limit_and_refused_past_it(tmp_path, name, template):
    assert len(posts(write(tmp_path / name, template % ("a" * MAX_MESSAGE_CHARS)))) == 1
    for size in (MAX_MESSAGE_CHARS + 1, 10 * MAX_MESSAGE_CHARS):
        assert "limit of 100,000 characters" in refusal(write(tmp_path / name, template % ("a" * size)))


def test_a_file_of_too_many_messages_is_refused(tmp_path):
    assert "limit of 1,000,000 messages" in refusal(
        write(tmp_path / "a.dat", "a<><><>b<>\n" * (MAX_FILE_MESSAGES + 1))
    )

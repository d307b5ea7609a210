import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.excerpts import excerpt
from core.text.sentences import split_sentences

RAMBLE = "I spent most of the morning going back and forth over this with a lot of different people. " * 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ship it\nnow", "ship it now"),
        ("launch is ~~Wednesday~~ Thursday", "launch is … Thursday"),
        ("launch is ~Wednesday~ Thursday", "launch is … Thursday"),
        ("it takes ~~about ~5 min~~ an hour", "it takes … an hour"),
        ("launch is _~Wednesday~_ Thursday", "launch is _…_ Thursday"),
        ("https://example.com/を見て~~水曜~~木曜に", "https://example.com/を見て…木曜に"),
        ("公開は~~水曜~~木曜です", "公開は…木曜です"),
        ("takes ~5 min, or ~10 in ~/src and ~/tmp", "takes ~5 min, or ~10 in ~/src and ~/tmp"),
        ("10:00~11:00と13:00~14:00", "10:00~11:00と13:00~14:00"),
        ("月曜~水曜は休み、木曜~金曜は出社", "月曜~水曜は休み、木曜~金曜は出社"),
        ("好的~我来改~", "好的~我来改~"),
        ("the killer is ||the\nbutler|| of course", "the killer is … of course"),
        ("use `a || b || c` there", "use `a || b || c` there"),
        ("> shall we ship on Friday?\nNo, not before the audit", "… No, not before the audit"),
        ("red \x1b[31malert\x07 \u202egnp.exe", "red alert gnp.exe"),
        ("see https://example.com/docs/" + "a" * 90 + "?x=1 first", "see https://example.com/docs/… first"),
    ],
)
def test_short_posts(text, expected):
    assert excerpt(text) == expected


def test_a_long_post_is_cut_to_its_telling_sentence():
    assert "… We decided to drop the Java client in March. …" in excerpt(
        f"{RAMBLE}We decided to drop the Java client in March. {RAMBLE}"
    )


def test_a_sentence_keeps_what_qualifies_it():
    text = f"{RAMBLE}We decided to drop the Java client in March. But only if sales agrees. {RAMBLE}"
    assert "March. But only if sales agrees." in excerpt(text, limit=50)


def test_a_cut_inside_a_sentence_keeps_its_end():
    text = (
        "新しい料金プランについては、"
        + "関係する部署とも何度も相談を重ねてきましたが、" * 12
        + "今期は公開しません。"
    )
    assert excerpt(text).startswith("新しい料金プラン")
    assert excerpt(text).endswith("今期は公開しません。")
    assert len(excerpt(text)) < len(text) / 2


@pytest.mark.parametrize("fence", ["```", ""])
def test_a_log_is_cut_to_its_error_line(fence):
    frames = "".join(f'  File "app/job{n}.py", line {n}, in run\n' for n in range(30))
    text = (
        f"The export crashes:\n{fence}Traceback (most recent call last):\n{frames}KeyError: 'region'\n{fence}"
    )
    assert excerpt(text) == "The export crashes: … KeyError: 'region'"


def test_a_spoiler_is_hidden_before_the_text_is_shortened():
    assert "butler" not in excerpt(f"We decided the ending: ||the butler did it. {RAMBLE * 3}||")


@given(st.text(st.sampled_from("ab 。.!？」「\n)”e.g") | st.characters()))
def test_splitting_sentences_loses_nothing(text):
    assert "".join(split_sentences(text)) == text


def test_sentences_end_where_a_reader_would_say():
    text = "Use v2.4, e.g. today. 「いつ？」と聞いた。」明日です！好的。"
    assert split_sentences(text) == [
        "Use v2.4, e.g. today. ",
        "「いつ？」と聞いた。」",
        "明日です！",
        "好的。",
    ]


def test_a_notice_in_a_code_block_is_shown_from_its_top():
    text = "```\nHELP WANTED\nA web designer for the new shop\n" + "Must know one more tool\n" * 20 + "```"
    assert excerpt(text).startswith("HELP WANTED A web designer for the new shop Must know")


def test_a_sentence_that_leads_into_a_list_keeps_its_first_item():
    text = f"{RAMBLE}We decided to drop these clients in March:\n- Java\n- Perl\n{RAMBLE}"
    assert "in March: - Java" in excerpt(text, limit=45)

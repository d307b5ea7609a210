import pytest

from bot.requests.mentions import around_mention


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("@", ""),
        ("@ ?", "?"),
        ("@: yesturday", "yesturday"),
        ("Hey there, @ yesturday", "yesturday"),
        ("could you summarize this @?", "could you summarize this"),
        ("please @ 3d", "please 3d"),
        ("昨日をまとめて @", "昨日をまとめて"),
        ("thanks @", None),
        ("We use @ from Monday", None),
        ("We decided to replace the weekly mail with @", None),
        ("議事録は@で作ることに決定しました", None),
        ("我们决定用@做纪要", None),
    ],
)
def test_a_sentence_about_matome_is_no_request(message, asked):
    assert around_mention(*message.split("@")) == asked

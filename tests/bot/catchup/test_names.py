import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catchup.names import Names


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("のぐち", "のぐちさん、確認お願いします"),
        ("ノグチ", "これはのぐちさんの担当です"),
        ("のぐち", "ﾉｸﾞﾁさん見てください"),
        ("Taro Noguchi", "資料はのぐちさんにお願いします"),
        ("shoko.sato", "さとうさん、どうですか"),
        ("Jumpei", "ジュンペイくんお願い"),
        ("noguchi", "noguchiさん、どうですか"),
        ("野口 太郎", "野口さん、どうですか"),
        ("野口太郎（休暇中）", "明日野口部長に確認します"),
        ("デスク三浦", "デスク三浦さん、残りいくつですか"),
        ("林", "林さん、お願いします"),
        ("王伟", "王伟你看一下"),
        ("王伟", "让小王看一下"),
        ("王伟", "请王总审批"),
        ("Ben Ito", "Ben, the build is red"),
        ("ben", "ben: ping"),
        ("Ben", "Can Ben take a look?"),
        ("Ben", "ben can you look"),
        ("Ben", "Is that right, ben?"),
        ("Ben", "这个让Ben看一下"),
        ("Will", "hey will, any news?"),
        ("José", "Ask José about it"),
    ],
)
def test_somebody_is_called_by_name(name, text):
    assert Names([name]).are_called(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("あい", "あいにく今日は無理です"),
        ("林", "小林さん、お願いします"),
        ("林", "林檎を買いました"),
        ("noguchi", "たなかさん、お願いします"),
        ("Ito", "さいとうさん、お願いします"),
        ("王伟", "李总说可以"),
        ("田中", "小田急が遅れています"),
        ("佐藤 未来", "未来の話です"),
        ("Ben", "The benchmark is done"),
        ("Ben", "see https://example.com/Ben and ben@example.com"),
        ("Ben", "```\nBen: x\n```"),
        ("Ben", "run `ssh Ben now`"),
        ("Ben", "> Ben, can you look\nnobody needs to look at this any more"),
        ("Ben", "ask @Ben Smith"),
        ("Ben", "ask ||for Ben|| later"),
        ("Will", "Will it ship in May? It will."),
        ("May", "It ships in May"),
        ("cat", "just cat the file"),
        ("", "anything"),
    ],
)
def test_a_likeness_is_no_call(name, text):
    assert not Names([name]).are_called(text)


@given(st.lists(st.text(), max_size=3))
def test_any_name_is_safe_and_none_matches_a_blank(names):
    assert not Names(names).are_called(" ")

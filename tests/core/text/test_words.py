import numpy as np
import pytest

from core.text.grammar import PartOfSpeech
from core.text.phrases import count_cues
from core.text.segmenters import Morpheme, japanese
from core.text.words import split_words


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Deploying the FIXES for PROJ-123 in v2", ["deploy", "the", "fix", "for", "proj-123", "in", "v2"]),
        ("明日ＡＰＩのv2を出した", ["明日", "api", "の", "v2", "を", "出す", "た"]),
        ("明天发布PROJ-123的新版本", ["明天", "发布", "proj-123", "的", "新", "版本"]),
        ("Завтра выпускаем релиз", ["завтра", "выпускаем", "релиз"]),
        ("내일 배포합니다", ["내일", "배포합니다"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
    ],
)
def test_each_script_is_split_its_own_way(text, terms):
    assert split_words([text]).of(0) == terms


def test_a_message_in_han_characters_alone_follows_its_window():
    assert split_words(["確認中", "お願いします", "hello"]).languages == ["ja", "ja", ""]
    assert split_words(["確認中", "我们明天发布", "好的", "ありがとう"]).languages == ["zh", "zh", "zh", "ja"]
    assert split_words(["我们明天发布", "お願いします"]).languages == ["zh", "ja"]
    assert split_words(["確認中"], "ja").languages == ["ja"]


def test_a_cue_is_a_whole_word_and_belongs_to_its_own_message():
    cues = count_cues(split_words(["ok", "it is ok", "", "thanksgiving", "どうもありがとう", "ok then"]))
    assert (cues["agreement"] > 0).tolist() == [True, False, False, False, False, True]
    assert (cues["thanks"] > 0).tolist() == [False, False, False, False, True, False]


def test_a_run_too_long_to_segment_at_once_loses_nothing():
    text = "ア" * 1200 + "木曜日です"
    assert "".join(Morpheme.read(token).surface for token in japanese(text)) == text


def test_japanese_words_keep_their_part_of_speech_in_each_use():
    words = split_words(["ship it", "東京に行きますね", "出来たが|遅い"]).subset(
        np.array([False, True, True])
    )
    assert [PartOfSpeech(part).name for part in words.parts_of_speech] == [
        *("PROPER_NOUN", "CASE_PARTICLE", "VERB", "AUXILIARY", "FINAL_PARTICLE"),
        *("VERB", "AUXILIARY", "CONJUNCTIVE_PARTICLE", "OTHER", "ADJECTIVE"),
    ]

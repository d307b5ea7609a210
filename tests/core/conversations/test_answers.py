import pytest

from tests.core.chats import chat, digest_of, shown

PAST_A_CLARIFICATION = [
    """ana: Does anyone know why the nightly export fails with a permission error since Monday?
    bo: on staging too?
    ana: yes
    bo: The bucket key expired on Monday. Rotate it and the nightly export will run again.
    ana: thanks!""",
    """佐藤: 月曜から夜間エクスポートが権限エラーで失敗します。どなたか原因わかりますか？
    高橋: 検証環境でもですか？
    佐藤: はい
    高橋: 月曜にバケットの鍵が切れたのが原因です。鍵を更新すれば夜間エクスポートは動きます。
    佐藤: ありがとうございます！""",
    """林悦: 从周一开始夜间导出一直报权限错误，有人知道是什么原因吗？
    孙浩: 测试环境也是吗？
    林悦: 是的
    孙浩: 存储桶的密钥周一过期了，换一个密钥夜间导出就正常了。
    林悦: 谢谢！""",
]


@pytest.mark.parametrize("script", PAST_A_CLARIFICATION)
def test_an_answer_is_shown_with_the_question_that_it_answers(script):
    digest = digest_of(chat(script))
    assert shown(digest) == ["1", "4"]
    assert not digest.unanswered


def test_an_answer_passes_over_a_later_question_on_something_else():
    posts = chat("""
        ana: How do I get a licence key for the design tool?
        bo: Has anyone seen the projector cable?
        cy: For a design tool licence key, open a ticket with IT and they send it the same day.
    """)
    [answer] = (pick for pick in digest_of(posts).picks if pick.quote.post.id == "3")
    assert answer.quote.role == "answer"
    roles = {quote.post.id: quote.role for quote in digest_of(posts).quotes()}
    assert roles["1"] == "question"
    assert roles.get("2", "open") == "open"


def test_a_short_question_in_mid_conversation_is_not_listed_as_unanswered():
    posts = chat("""
        ana: The invoice job now runs on the new cluster, and takes four minutes instead of twenty.
        bo re:1: on arm64?
    """)
    assert not digest_of(posts, posts=1).unanswered


def test_a_picked_answer_stands_right_below_its_picked_question():
    posts = chat("""
        ana: Where can I get the promo code for the hosting sponsor?
        bo re:1: Also, does anyone know whether we may fork the starter repository for our project?
        cy re:1: The promo code for the hosting sponsor is pinned in the partners channel, use that form.
        cy re:1: Yes, you can fork the starter repository, as long as your project adds something new.
    """)
    assert shown(digest_of(posts, posts=4)) == ["1", "3", "2", "4"]

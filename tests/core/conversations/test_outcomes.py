import pytest

from tests.core.chats import chat, digest_of, picked, shown

REVERSED = [
    """ana: Decision: the v2.4 release goes out on Wednesday at 10:00, please have everything merged by then.
    bo: sounds good
    cy: anyone up for ramen later?
    bo: always
    di: The migration test needs another day, it locks the orders table.
    ana: Change of plan, v2.4 release is Thursday instead.
    bo: ok""",
    """佐藤: 新料金プランの公開は4月10日に決定しました。各自準備をお願いします。
    鈴木: 承知しました
    高橋: お昼どこ行きます？
    鈴木: そば屋で
    田中: 法務の確認がまだ終わっていないそうです
    佐藤: 訂正です。新料金プランの公開は17日に延期します。
    鈴木: 了解です""",
    """王磊: 决定了，会员系统周三上午十点上线，大家提前把代码合并好。
    林悦: 收到
    陈静: 中午吃什么
    林悦: 面条吧
    孙浩: 压测还没跑完，数据库那边要多一天
    王磊: 会员系统改到周四上线。
    林悦: 好的""",
]

WRONG_THEN_RIGHT = [
    """ana: Does anyone know why the nightly export fails with a permission error since Monday?
    bo: You need to clear the cache folder and restart the export worker, that fixes permission errors.
    ana: tried that, same error
    cy: Rotate the bucket key, it expired on Monday.
    ana: that worked, thanks!""",
    """佐藤: 月曜から夜間エクスポートが権限エラーで失敗します。どなたか原因わかりますか？
    鈴木: キャッシュフォルダを消してワーカーを再起動すれば、権限エラーはだいたい直りますよ。
    佐藤: 試しましたが、同じエラーでした
    高橋: バケットの鍵が期限切れなので、更新してください。
    佐藤: 直りました！ありがとうございます""",
    """林悦: 从周一开始夜间导出一直报权限错误，有人知道是什么原因吗？
    王磊: 你把缓存目录清掉再重启导出服务，权限错误一般都能解决。
    林悦: 试过了，还是一样
    孙浩: 存储桶的密钥过期了，换一个就行。
    林悦: 可以了，谢谢！""",
]


@pytest.mark.parametrize("script", REVERSED)
@pytest.mark.parametrize("only", [None, "decision"])
def test_a_reversed_decision_appears_only_in_its_final_form(script, only):
    digest = digest_of(chat(script, minutes=25), only=only)
    assert "6" in picked(digest)
    assert "1" not in shown(digest)


def test_a_change_to_one_thing_reverses_no_other():
    posts = chat("""
        ana: We decided to hire a second designer in March.
        bo: Change of plan: the offsite is moved to 14 May.
    """)
    assert picked(digest_of(posts)) == ["1", "2"]


@pytest.mark.parametrize("script", WRONG_THEN_RIGHT)
def test_the_confirmed_answer_is_shown_with_its_question(script):
    digest = digest_of(chat(script))
    assert shown(digest) == ["1", "4"]
    assert [quote.role for quote in digest.quotes()] == ["question", "answer"]


@pytest.mark.parametrize("options", [{"about": "release Wednesday merged"}, {"posts": 7}, {"author": "ana"}])
def test_no_option_brings_a_reversed_decision_back(options):
    digest = digest_of(chat(REVERSED[0], minutes=25), **options)
    assert "6" in picked(digest)
    assert "1" not in shown(digest)

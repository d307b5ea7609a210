"""Words that carry meaning in a sentence, yet name no subject as a heading."""

from core.text.stopwords import STOPWORDS

_ENGLISH_NOUNS = """
addition advance advantage afternoon amount answer approach area aspect attempt benefit bottom case chance
change choice comment content context couple course date day decade detail difference direction effort end
evening example experience fact fun future guidance half hand hour info information issue item level list
matter mind minute moment month morning name news night note number option part past person piece place
point possibility post problem process progress project purpose question reason reminder rest result sense
side situation solution start step suggestion summary term thought time tip tonight top topic total trouble
type user value week weekend word world year
january february march april june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun pm utc
one two three four five six seven eight nine ten second third
"""
_ENGLISH_MODIFIERS = """
able actual additional amazing appropriate available aware awesome bad basic big bigger brief certain clear
close common complete correct current curious different difficult early earlier easier easy entire exact
exciting existing external extra fair fast faster final following formal free fresh full further general glad
happy hard helpful high higher huge important impossible initial interesting large larger late later left
long longer low lower main major minor missing multiple necessary normal obvious odd official old older open
original overall particular perfect possible potential previous proper quick ready real recent regular
relevant safe scalable separate several short similar simple single slight slow slower small smaller special
specific strange super true typical unable upcoming useful usual various weird welcome wider worse worth wrong
"""
_ENGLISH_VERBS = """
add adding allow appear ask asking avoid become believe bring broke broken call check checking choose consider
contain continue cover create creating decide depend discuss expect explain feel find finding finish follow
forgot found gave happen happening hear heard help hit include including join kept leave lost love meant meet
mention move moving prefer provide ran read remember remove run running saw send sent set share sharing show
shown spent start starting stay stop stuck suggest suppose taken taking talk talking told turn understand
wait waiting wondering write written wrote
"""
_JAPANESE = """
原因 理由 方法 対応 質問 最後 最初 便利 ご存知 中身 情報 参考 状態 状況 理解 用意 必要 関係 現状 基本 適当
意見 上記 下記 予定 内容 結果 部分 意味 程度 可能 可能性 使用 利用 実行 追加 指定 処理 動作 挙動 問題 感謝
時間 場所 名前 一通り 簡単 無理 だめ ダメ 駄目 本物 即座 実感 工夫 気持ち 印象 記憶 個人的 基本的 お暇
連絡 共有 報告 相談 説明 検討 存在 発生 全体 一部 最新 毎回 朗報 残念 注意 完了 開始 終了 変更 決定
"""
_CHINESE = """
情况 情況 时间 時間 结果 結果 原因 办法 辦法 方法 方式 内容 內容 地方 部分 意思 意见 意見 影响 影響 重点 重點
个人 個人 全员 全員 同学 同學 消息 样子 樣子 建议 建議 预计 預計 结论 結論 基本 来源 來源 事儿 有人 工作
"""
_WORDS = STOPWORDS.union(
    (_ENGLISH_NOUNS + _ENGLISH_MODIFIERS + _ENGLISH_VERBS + _JAPANESE + _CHINESE).split()
)


def is_general(word: str) -> bool:
    word = word.lower()
    return word in _WORDS or word.removesuffix("s") in _WORDS

"""Words that say nothing of a message's subject. Japanese particles are known by their part of speech."""

_ENGLISH = """
a about above actually after again against ago ah all almost already also although always am an and
another any anybody anyone anything anyway are aren't around as at away back basically be because been
before being below best better between bit both btw but by came can can't cannot cant come comes coming
cool could couldn't currently definitely did didn't didnt do does doesn't doesnt doing don't done dont
down during each either else enough etc even ever every everybody everyone everything exactly far few fine
first folks for from fwiw fyi get gets getting give given go goes going gone gonna good got great guess
guys ha had haha has hasn't have haven't having he he's hello her here here's hers hey hi him his hm hmm
hope how however i i'd i'll i'm i've idea if im imo in indeed instead into is isn't it it'll it's its
itself ive just keep kind kinda know last least less let let's lets like likely little lol look looked
looking looks lot lots made make makes making many may maybe me mean means might mine more most much must
my myself need needed needs never new next nice no nobody none nope nor not nothing now of off often oh ok
okay on once one ones only or other others our ours out over own people per perhaps please pls pretty
probably put quite rather really right said same say saying says see seem seems seen she she's should
shouldn't since so some somebody someone something sometimes somewhere soon sorry sort sounds still stuff
such sure take tell than thank thanks that that's thats the their them then there there's these they
they'll they're they've thing things think thinking this those though thought through thx till to today
tomorrow too took tried try trying two u uh um under unless until up upon ur us use used uses using
usually very via want wanted wants was wasn't way we we'd we'll we're we've well went were weren't what
what's whatever when where whether which while who who's whole whose why will with within without won't
wonder work worked working works would wouldn't wow ya yeah yep yes yesterday yet you you'd you'll you're
you've your yours
"""
_JAPANESE = """
ある いい いう いく いる おる くる する できる ない なる みる やる よい わかる 言う 行く 来る
見る 思う 使う 良い 出る 分かる 出来る こと もの とき ところ ため よう ほう はず わけ つもり
あと まま へん あたり かも やつ ほんと みたい 事 物 時 所 方 為 感じ 気 人 中 前 後 上 下
今 話 自分 場合 今日 明日 昨日 本日 今回 今週 来週 先週 以下 以上 みなさん 皆さん 皆様
ありがとう ござる 願う お願い いたす いただく くださる しれる すむ よろしい 疲れ 了解 承知 確認
大丈夫 すごい とりあえず 一応 一旦 多分 全部 普通 最近 本当 件
"""
_CHINESE = """
一下 一个 一些 一样 一点 一直 一起 不是 不会 不能 不用 不要 不过 东西 为什么 之前 之后 也是
事情 什么 今天 他们 以后 但是 你们 其实 其他 刚才 只是 只有 可以 可能 各位 咱们 哈哈 哈哈哈
哪个 哪里 因为 大家 大概 好像 好的 如果 它们 就是 已经 应该 怎么 感觉 我们 或者 所以 收到 时候
明天 昨天 是不是 有点 有没有 比较 没有 没问题 然后 特别 现在 的话 直接 看看 真的 知道 确实 而且
自己 觉得 谢谢 辛苦 还是 还有 这个 这么 这些 这样 这种 这边 这里 那个 那么 那些 那边 里面 问题
需要 非常 麻烦 我来 我先 我看 上午 下午 晚上 这次 下周 这周 上周 两个 一個 一樣 一點 不會 不過
東西 為什麼 之後 什麼 他們 以後 你們 其實 剛剛 因為 已經 應該 怎麼 感覺 我們 時候 有點 比較
沒有 然後 現在 覺得 謝謝 還是 還有 這個 這些 這樣 這邊 那個 那邊 問題 麻煩
"""
STOPWORDS = frozenset((_ENGLISH + _JAPANESE + _CHINESE).split())

"""The words of a typed request, and the keywords among them."""

import re
from collections import deque
from collections.abc import Callable
from itertools import islice

from bot.requests import Ref
from bot.requests.periods import fold

# Japanese and Chinese forms, and English variants, under the keyword that they stand for.
_SYNONYMS = {
    "about": "关于 關於",
    "from": "by 来自 來自 投稿者",
    "short": "brief 短く 短め 简短 簡短",
    "long": "detailed 長く 長め 詳しく 详细 詳細",
    "decisions": "decision 決定 決定事項 决定 决策",
    "actions": "action todo todos タスク 対応 待办 待辦",
    "open": "unanswered 未回答 待答",
    "catchup": "catch-up キャッチアップ 补课 補課",
    "schedule": "予約 定时 定時",
    "schedules": "予約一覧 定时列表",
    "unschedule": "予約解除 取消定时",
    "help": "? ヘルプ 使い方 帮助 幫助",
    "status": "状態 状态 狀態",
    "optout": "opt-out オプトアウト",
    "optin": "opt-in オプトイン",
    "timezone": "tz タイムゾーン 时区 時區",
    "exclude": "除外 排除",
    "include": "除外解除 包含",
    "me": "自分 私 我",
    # What people say to a bot out of habit or courtesy.
    "": "digest summarize summarise summary recap tldr tl;dr please pls this the thread channel of for in "
    "can could you what did i miss happened まとめ まとめて 要約 要約して お願い お願いします このスレッド "
    "このチャンネル 总结 總結 总结一下 摘要 请 这个频道 这个讨论串",
}
_KEYWORDS = {synonym: keyword for keyword, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}

_WORD = re.compile(r"""<[#@][^<>]*> | "[^"]*" | “[^”]*” | 「[^」]*」 | [^\s<]+ | <""", re.VERBOSE)
_QUOTES = ('""', "“”", "「」")
_ESCAPED = re.compile(r"<[#@]!?(\w+)(?:\|([^<>]*))?>")
# Japanese and Chinese leave no space between a period and "summarise": 昨日をまとめてください, 总结一下昨天.
_COURTESY = re.compile(
    r"""^(?:请|請)?(?:帮我|幫我)?(?:总结|總結)(?:一下)?
      | [のを]?(?:まとめて?|要約(?:して)?)(?:ください|下さい|を?お願い(?:します)?)?$
      | (?<=.)[,.!?、。]$(?<!\.\.)""",
    re.VERBOSE,
)


def unquote(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] + word[-1] in _QUOTES else word


def reference(word: str) -> Ref:
    """`<@U1|ben>` and `<#C1>`, as both platforms write them, or a name with or without its sign."""
    if match := _ESCAPED.fullmatch(word):
        return Ref(match[1], match[2] or "")
    return Ref(name=word[1:] if word.startswith(("@", "#", "＠", "＃")) else word)


def plain(word: str) -> str:
    """A word without its letter case, closing punctuation or courtesy."""
    return _COURTESY.sub("", _COURTESY.sub("", fold(word)))


class Words:
    """The words not yet read."""

    def __init__(self, text: str) -> None:
        self._words = deque(_WORD.findall(text))

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def keyword(self) -> str:
        """The next word in its standard form; empty if it means nothing."""
        word = plain(self._words[0])
        return _KEYWORDS.get(word, word)

    def at_sign(self, sign: str) -> bool:
        """Whether a `#` channel or an `@` person comes next."""
        return bool(self) and re.match(f"<?{sign}.", fold(self._words[0])) is not None

    def take(self) -> str:
        word: str = self._words.popleft()
        return word

    def replace_next(self, word: str) -> None:
        self._words[0] = word

    def peek(self, count: int) -> list[str]:
        return list(islice(self._words, count))

    def count_phrase(self, accept: Callable[[str], bool], most: int) -> int:
        """How many of the next words make the longest phrase that is accepted."""
        words = self.peek(most)
        return next((n for n in range(len(words), 0, -1) if accept(" ".join(words[:n]))), 0)

    def take_phrase(self, count: int) -> str:
        return " ".join(self.take() for _ in range(count))

    def take_rest(self) -> str:
        return self.take_phrase(len(self._words))

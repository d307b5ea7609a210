"""The words of a digest itself, wherever it is shown."""

from bot.wording import Language, Phrase
from core.digest import Quote, Role

COUNT = Phrase(
    "{picked} of {considered} messages", "{considered}件中{picked}件", "{considered}条消息中的{picked}条"
)
ABOUT = Phrase("about “{text}”", "「{text}」について", "关于“{text}”")
FROM = Phrase("from {name}", "{name}の投稿", "来自 {name}")
USING = Phrase("method: {method}", "手法：{method}", "方法：{method}")
ONLY = {
    "decision": Phrase("decisions only", "決定事項のみ", "仅决定"),
    "action": Phrase("actions only", "タスクのみ", "仅待办"),
    "open": Phrase("open questions only", "未回答の質問のみ", "仅待答问题"),
    "answer": Phrase("answers only", "回答のみ", "仅回答"),
}
QUIET = Phrase(
    "It was quiet: no messages in this period.",
    "この期間は静かでした。メッセージはありません。",
    "这段时间很安静，没有消息。",
)
NO_MATCH = Phrase(
    "No message in this period matches.",
    "この期間に該当するメッセージはありません。",
    "这段时间没有符合条件的消息。",
)
NOTHING_TO_QUOTE = Phrase(
    "Nothing in these messages is worth quoting.",
    "引用するほどの内容はありませんでした。",
    "这些消息中没有值得引用的内容。",
)
UNANSWERED = Phrase("Still unanswered", "未回答の質問", "尚未回答")
GENERATED = Phrase(
    "Generated summary, not a quote", "自動生成の要約（引用ではありません）", "自动生成的摘要（非原文）"
)
_FORWARDED = Phrase("Forwarded", "転送", "转发")
_QUOTATION = Phrase("Quoting", "引用", "引用")
_ROLES: dict[Role, Phrase] = {
    "decision": Phrase("Decided", "決定", "决定"),
    "action": Phrase("To do", "要対応", "待办"),
    "open": Phrase("Open", "未回答", "待答"),
    "answer": Phrase("✓", "✓", "✓"),
    "question": Phrase("Q", "Q", "问"),
    "parent": Phrase("Re", "Re", "原帖"),
}


def label(quote: Quote, language: Language) -> str:
    """The mark in front of a quote; empty for most."""
    if quote.quotation:
        return (_FORWARDED if quote.post.forwarded else _QUOTATION)(language)
    return _ROLES[quote.role](language) if quote.role in _ROLES else ""

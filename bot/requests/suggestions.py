"""Completions for the options of a native command."""

from itertools import islice

from bot.requests.periods import fold, is_period
from bot.requests.zones import zone_names
from bot.wording import Language

MOST = 25
_PERIODS: dict[Language, tuple[str, ...]] = {
    "en": ("3h", "today", "yesterday", "3d", "1w", "this week", "last week", "since monday", "last 200"),
    "ja": ("3時間", "今日", "昨日", "3日間", "1週間", "今週", "先週", "月曜から", "直近200件"),
    "zh": ("3小时", "今天", "昨天", "3天", "1周", "本周", "上周", "周一以来", "最近200条"),
}
_COUNTED: dict[Language, tuple[str, ...]] = {
    "en": ("{}h", "{}d", "{}w", "last {}"),
    "ja": ("{}時間", "{}日間", "{}週間", "直近{}件"),
    "zh": ("{}小时", "{}天", "{}周", "最近{}条"),
}


def periods(typed: str, language: Language) -> list[str]:
    """Periods that begin with, or count, what has been typed. Each of them is understood."""
    typed = fold(typed)
    if typed.isdigit():
        offers = [form.format(typed) for form in _COUNTED[language]]
    else:
        offers = [typed, *(period for period in _PERIODS[language] if typed in period)]
    return [offer for offer in dict.fromkeys(offers) if is_period(offer)]


def zones(typed: str) -> list[str]:
    typed = fold(typed).replace(" ", "_")
    return list(islice((name for lower, name in zone_names().items() if typed in lower), MOST))

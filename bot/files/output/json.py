"""A digest as one line of JSON."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from bot.files.report import CONTROLS, Report, link, name
from core.digest import Pick, Quote
from core.text.cleaning import visible


def write(reports: Iterable[Report], out: TextIO) -> None:
    for report in reports:
        line = json.dumps(_digest(report), ensure_ascii=False)
        out.write(CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")


def _digest(report: Report) -> dict[str, Any]:
    digest = report.digest
    return {
        "thread": digest.thread,
        "method": digest.method,
        "considered": digest.considered,
        **({"summary": digest.summary} if digest.summary else {}),
        "topics": [
            {
                "keywords": topic.keywords,
                **({"title": visible(topic.title)} if topic.title else {}),
                "posts": [_pick(pick) for pick in topic.picks],
            }
            for topic in digest.topics
        ],
        "unanswered": [_quote(quote) for quote in digest.unanswered],
        **({} if digest.gap is None else {"gap": round(digest.gap, 6)}),
    }


def _pick(pick: Pick) -> dict[str, Any]:
    return {**_quote(pick.quote), "acts": pick.acts, "context": [_quote(quote) for quote in pick.context]}


def _quote(quote: Quote) -> dict[str, Any]:
    post = quote.post
    return {
        "id": post.id,
        "author": name(post),
        "time": post.time.isoformat() if post.time else None,
        "link": link(post) or None,
        "quote": quote.text,
        **({"quotation": True} if quote.quotation else {}),
    }

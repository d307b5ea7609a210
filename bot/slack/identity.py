"""Who Matome is in its workspace."""

import re
from dataclasses import dataclass
from typing import Self

from bot.events import Place
from bot.requests.mentions import around_mention
from bot.slack.api import Api
from bot.slack.markup import Json, unescape


@dataclass(frozen=True, slots=True)
class Identity:
    """The answer of `auth.test`."""

    team: str
    team_name: str
    url: str
    user: str
    bot: str
    scopes: frozenset[str]

    @classmethod
    async def fetch(cls, api: Api) -> Self:
        me = await api.read("auth.test")
        scopes = frozenset(re.findall(r"[^,\s]+", me.headers.get("x-oauth-scopes", "")))
        return cls(me["team_id"], me["team"], me["url"], me["user_id"], me.get("bot_id", ""), scopes)

    def place(self, channel: str, thread: str | None = None) -> Place:
        # Events of a Slack Connect channel can name the other side's team, so theirs is never used.
        return Place(self.team, channel, thread or "")

    def wrote(self, message: Json) -> bool:
        return message.get("user") == self.user or message.get("bot_id") == self.bot

    def request_in(self, message: Json) -> str | None:
        """What a message asks of Matome. None if it does not mention Matome, or only talks about it."""
        before, mention, after = (message.get("text") or "").partition(f"<@{self.user}")
        request = around_mention(before, after.partition(">")[2]) if mention else None
        return request and unescape(request)

"""What Slack refuses, and what it turns into a notification, in an outgoing message."""

import json
import re
from functools import cache
from pathlib import Path

SPECS = Path(__file__).parents[4] / "shared" / "specs"
MAX_BLOCKS = 50
MAX_TOTAL = 11_000  # undocumented; refusals have been reported from 11,341 characters

# Each type of block or element: its required keys, its optional keys, and the most that a key may hold.
_SHAPES = {
    "actions": ({"elements"}, {"block_id"}, {"elements": 25}),
    "button": ({"text", "action_id"}, {"value", "style"}, {"value": 2000, "action_id": 255}),
    "channel": ({"channel_id"}, {"style"}, {}),
    "context": ({"elements"}, {"block_id"}, {"elements": 10}),
    "divider": (set(), {"block_id"}, {}),
    "emoji": ({"name"}, set(), {}),
    "header": ({"text"}, {"block_id"}, {}),
    "link": ({"url"}, {"text", "style"}, {"url": 3000}),
    "mrkdwn": ({"text"}, {"verbatim"}, {"text": 3000}),
    "plain_text": ({"text"}, {"emoji"}, {"text": 3000}),
    "rich_text": ({"elements"}, {"block_id"}, {}),
    "rich_text_list": ({"elements", "style"}, {"indent", "border"}, {}),
    "rich_text_quote": ({"elements"}, {"border"}, {}),
    "rich_text_section": ({"elements"}, set(), {}),
    "section": ({"text"}, {"block_id"}, {}),
    "text": ({"text"}, {"style"}, {"text": 3000}),
    "user": ({"user_id"}, {"style"}, {}),
}
_LABEL_LIMITS = {"button": 75, "header": 150}


class RefusalError(Exception):
    """An answer with `ok: false`. The message is Slack's error code."""


def nodes(tree):
    """Every block, element and text object in a list of blocks."""
    for node in tree or ():
        yield node
        yield from nodes(node.get("elements"))
        if isinstance(node.get("text"), dict):
            yield node["text"]


def check_message(message, *, max_text=40_000, max_total=MAX_TOTAL):
    blocks = message.get("blocks") or []
    if not blocks and not message.get("text"):
        raise RefusalError("no_text")
    if len(message.get("text") or "") > max_text:
        raise RefusalError("msg_too_long")
    if len(blocks) > MAX_BLOCKS or not all(map(_is_well_formed, nodes(blocks))):
        raise RefusalError("invalid_blocks")
    strings = (node.get(key) for node in nodes(blocks) for key in ("text", "url"))
    if sum(len(each) for each in strings if isinstance(each, str)) > max_total:
        raise RefusalError("msg_blocks_too_long")


def check_arguments(method, arguments):
    """Hold a call to Slack's method reference, where a copy of it lies beside the checkout."""
    if spec := _argument_spec(method):
        required = set(spec.get("required", ())) - {"token"}
        if not required <= set(arguments) <= set(spec["properties"]):
            raise RefusalError("invalid_arguments")


def pings(message):
    """Whatever in a message would notify somebody."""
    found = [n for n in nodes(message.get("blocks")) if n["type"] in ("user", "usergroup", "broadcast")]
    parsed = [n for n in nodes(message.get("blocks")) if n["type"] == "mrkdwn"]
    for text in [message, *parsed]:
        found += re.findall(r"<(?:@|!(?!date))[^>]*>", text.get("text") or "")
    guessed = [text for text in parsed if not text.get("verbatim")]
    if message.get("link_names") or message.get("parse") == "full":
        guessed.append(message)
    return found + [name for text in guessed for name in re.findall(r"@\w+", text.get("text") or "")]


def displayed(message):
    """A message as its reader sees it, without its buttons."""
    return "".join(map(_displayed, message.get("blocks") or ())).strip() or message.get("text", "")


def _displayed(node):
    match node["type"]:
        case "text" | "link":
            return node.get("text") or node["url"]
        case "emoji":
            return f":{node['name']}:"
        case "plain_text" | "mrkdwn":
            return node["text"] + "\n"
        case "header" | "section":
            return _displayed(node["text"])
        case "rich_text_section" | "rich_text_quote":
            return "".join(map(_displayed, node["elements"])) + "\n"
        case "rich_text" | "rich_text_list" | "context":
            return "".join(map(_displayed, node["elements"]))
    return ""


def _is_well_formed(node):
    if node.get("type") not in _SHAPES:
        return False
    required, optional, limits = _SHAPES[node["type"]]
    return (
        required <= set(node) - {"type"} <= required | optional
        and all(node[key] for key in required)
        and all(len(node.get(key, "")) <= limit for key, limit in limits.items())
        and (node["type"] not in _LABEL_LIMITS or len(node["text"]["text"]) <= _LABEL_LIMITS[node["type"]])
    )


@cache
def _argument_spec(method):
    path = SPECS / "slack-api-ref" / f"{method}.json"
    return json.loads(path.read_text())["args"] if path.exists() else None

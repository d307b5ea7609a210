"""The data that the shipped weights are fitted on."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from core.evaluation.labelled import Labelled, for_training, read_labelled

HERE = Path(__file__).parent
# Only sets whose licence allows it. Nothing from Discord, whose policy forbids training on its messages.
PUBLIC_SETS = (
    "chat/slack_ja",
    "chat/slack_en",
    "chat/open_chat_en",
    "picks/ami",
    "picks/vcsum_zh",
    "conversations/irc_ubuntu",
)


def shipped_sets(data: Path) -> list[Labelled]:
    """The train and dev splits of the public sets in `data`, and the project's own chats and labels."""
    public = for_training(read_labelled(data / f"{name}.jsonl" for name in PUBLIC_SETS))
    logs = {labelled.thread.id: labelled for labelled in public if labelled.has_links}
    return [*public, *_labelled_logs(logs), *read_labelled([HERE / "chats"])]


def _labelled_logs(logs: dict[str, Labelled]) -> Iterator[Labelled]:
    """Stretches of the Ubuntu logs, with the picks and acts of labels/irc_ubuntu.jsonl."""
    for line in (HERE / "labels/irc_ubuntu.jsonl").read_text(encoding="utf-8").splitlines():
        marks = json.loads(line)
        log, (first, last) = logs[marks["id"]], marks["posts"]
        acts = {"decision": marks["decisions"], "action": marks["actions"], "open": marks["open"]}
        posts = [post for post in log.thread.posts if first <= int(post.id) <= last and post.author]
        by_id = {label.id: label for label in log.labels}
        labels = [
            structs.replace(
                by_id[post.id],
                gold=float(int(post.id) in marks["picks"]),
                acts=[act for act, numbers in acts.items() if int(post.id) in numbers],
                answers=[str(question) for question, answer in marks["answers"] if answer == int(post.id)],
                reply_to=None,
                conversation=None,
            )
            for post in posts
        ]
        yield replace(log, thread=structs.replace(log.thread, posts=posts), labels=labels, source="irc_picks")

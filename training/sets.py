"""The data that the shipped weights are fitted on."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from core.evaluation.labelled import Labelled, for_training, read_labelled

CHATS, LABELS = Path(__file__).with_name("chats"), Path(__file__).with_name("labels")
# Only sets whose licence allows it. Nothing from Discord, whose policy forbids training on its messages.
PUBLIC_SETS = (
    "chat/slack_ja",
    "chat/slack_en",
    "chat/open_chat_en",
    "picks/ami",
    "picks/vcsum_zh",
    "conversations/irc_ubuntu",
)
# Real chat counts most. In the first invented sets, the longest posts are too often the picks.
WEIGHTS = {
    "ami": 0.08,
    "vcsum_zh": 1.2,
    "irc_picks": 0.6,
    **dict.fromkeys(("work_en", "work_ja", "work_zh", "community_en"), 0.4),
    **dict.fromkeys(("work_en_2", "work_ja_2", "work_zh_2"), 0.6),
    **dict.fromkeys(("turns_en", "turns_ja", "turns_zh"), 0.3),  # far richer in decisions than real chat
}
# A second reading of a window moves each post's `gold` this far, and never across the line of 0.5.
_GRADES = {"picks": 0.45, "near": 0.22, "useful": 0.07}
_LIKELY_PARENTS = 3

Marks = dict[str, Any]


def shipped_sets(data: Path) -> list[Labelled]:
    """The train and dev splits of the public sets in `data`, and the project's own chats and labels."""
    public = for_training(read_labelled(data / f"{name}.jsonl" for name in PUBLIC_SETS))
    windows = {(each.source, each.thread.id): each for each in (*public, *read_labelled([CHATS]))}
    added = []
    for key, marks in _marks():
        if "posts" in marks:
            added.append(_with_picks(windows[key], marks))
        if "conversations" in marks:
            added.append(_with_conversations(windows[key], marks))
        if "near" in marks:
            windows[key] = _with_grades(windows[key], marks)
    threads = [*windows.values(), *added]
    return [replace(labelled, weight=WEIGHTS.get(labelled.source, 1)) for labelled in threads]


def _marks() -> Iterator[tuple[tuple[str, str], Marks]]:
    """Each line of labels/, with the set and the window that it is about."""
    for path in sorted(LABELS.glob("*.jsonl")):
        for marks in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            yield (path.stem, marks["id"]), marks


def _with_picks(log: Labelled, marks: Marks) -> Labelled:
    """A stretch of an Ubuntu log. Its numbers are the posts' ids."""
    first, last = marks["posts"]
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
    return replace(log, thread=structs.replace(log.thread, posts=posts), labels=labels, source="irc_picks")


def _with_grades(window: Labelled, marks: Marks) -> Labelled:
    """Numbers count the window's posts from 1."""
    grades = {number: grade for name, grade in _GRADES.items() for number in marks[name]}
    labels = [
        structs.replace(label, gold=(label.gold or 0) * (1 - _GRADES["picks"]) + grades.get(number, 0))
        for number, label in enumerate(window.labels, start=1)
    ]
    return replace(window, labels=labels)


def _with_conversations(window: Labelled, marks: Marks) -> Labelled:
    """For the linker alone. A post answers its question, or else one of the last few of its conversation."""
    labels = list(window.labels)
    for conversation in map(sorted, marks["conversations"]):
        ids = [str(labels[number - 1].id) for number in conversation]
        for place, number in enumerate(conversation):
            label = labels[number - 1]
            parents = label.answers or ids[max(place - _LIKELY_PARENTS, 0) : place]
            labels[number - 1] = structs.replace(
                label,
                gold=None,
                acts=[],
                answers=[],
                reverses=None,
                conversation=ids[0],
                reply_to=parents[-1] if parents else None,
                reply_to_all=parents,
            )
    return replace(window, labels=labels, source=f"{window.source}_links")

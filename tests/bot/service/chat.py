"""A platform in memory, for what the service does whichever adapter it has."""

import itertools
from collections import defaultdict
from dataclasses import replace

from msgspec import structs

from bot.events import Connected, Deleted, Place
from bot.platform import Call, Channel, GoneError, NotJoinedError, Page, Person, ThreadInfo
from bot.reply import Item
from bot.requests import Press
from tests.bot.store.builders import OPS, message

PAGE = 3


def words_of(*replies):
    parts = []
    for reply in replies:
        parts.append(reply.title)
        for block in reply.blocks:
            if isinstance(block, Item):
                parts += [f"{line.label} {line.author} {line.time} {line.text}" for line in block.lines]
            else:
                parts.append(f"{getattr(block, 'command', '')} {block.text}")
    return "\n".join(parts)


class Answer(list):
    """The messages that an asker was shown."""

    def __contains__(self, words):
        return words in words_of(*self)

    @property
    def buttons(self):
        return {button.label: Press(button.value) for reply in self for button in reply.buttons}

    @property
    def lines(self):
        items = (block for reply in self for block in reply.blocks if isinstance(block, Item))
        return [line for item in items for line in item.lines]


class Chat:
    """One workspace. Like Slack, it finds threads only by their starters."""

    name = "Slack"

    def __init__(self):
        self.service = None
        self.facts = {OPS: Channel(place=OPS, name="ops")}
        self.people = {
            id_: Person(id=id_, name=name, zone="Asia/Tokyo") for id_, name in (("U1", "aiko"), ("U2", "ben"))
        }
        self.barred = set()  # (person, channel)
        self.moderators = set()
        self.shared_outside = set()
        self.most_blocks = 50
        self.listening = True
        self.written = defaultdict(dict)
        self.posts = {}  # id: (place, reply, key)
        self.reads = []  # (channel, thread, cursor)
        self.faults = defaultdict(list)  # for each method, what its next calls raise; None lets one through
        self._ids = itertools.count(1)

    # What people do

    def add_channel(self, name, **facts):
        place = Place("T1", name.upper())
        self.facts[place] = Channel(place=place, name=name, **facts)
        return place

    def write(self, *args, **fields):
        """Post or edit a message without an event."""
        written = message(*args, **fields)
        self.written[written.place.parent][written.id] = written
        return written

    async def say(self, *args, **fields):
        await self.service.record(self.write(*args, **fields))
        await self.service.idle()

    async def erase(self, number, place=OPS):
        await self.service.record(Deleted(place, (self.written[place].pop(f"{number:05}").id,)))
        await self.service.idle()

    async def connect(self):
        await self.service.record(Connected("T1"))
        await self.service.idle()

    async def ask(self, request="", *, asker="U1", place=OPS, **fields):
        answer = Answer()

        async def respond(reply):
            self._fail("respond")
            answer.append(reply)

        fields = {"id": f"call{next(self._ids)}", "respond": respond} | fields
        await self.service.handle(Call(asker=asker, place=place, request=request, **fields))
        await self.service.idle()
        return answer

    async def mention(self, request="", *, place=OPS, **fields):
        await self.ask(request, place=place, answer_in=place, respond=None, **fields)

    def shown(self, place=OPS):
        return Answer(reply for where, reply, _ in self.posts.values() if where == place)

    # The protocol

    def serves(self, workspace):
        return workspace == "T1"

    async def is_listening(self, workspace=None):
        return self.listening

    async def channels(self, workspace):
        self._fail("channels")
        return [channel for channel in self.facts.values() if channel.joined]

    async def channels_of(self, workspace, person):
        return [channel for place, channel in self.facts.items() if (person, place) not in self.barred]

    async def channel(self, place):
        self._fail("channel")
        if place.parent not in self.facts:
            raise GoneError("no such channel")
        return replace(self.facts[place.parent], place=place, private_thread=place.thread.startswith("P"))

    async def join_public_channels(self, workspace):
        self.facts = {
            place: replace(each, joined=each.joined or not each.private) for place, each in self.facts.items()
        }

    async def has_outsiders(self, place):
        return place.parent in self.shared_outside

    async def person(self, workspace, person):
        if person not in self.people:
            raise GoneError("no such person")
        return self.people[person]

    async def can_read(self, person, place):
        self._fail("can_read")
        return (person, place.parent) not in self.barred

    async def can_post(self, person, place):
        return (person, place.parent) not in self.barred

    async def can_manage(self, person, place):
        return (person, place.parent) in self.moderators

    async def history(self, place, cursor, oldest):
        self._fail("history")
        if not (await self.channel(place)).joined:
            raise NotJoinedError("not in the channel")
        self.reads.append((place.channel, place.thread, cursor))
        everything = sorted(self.written[place.parent].values(), key=lambda each: each.id)
        listed = [each for each in reversed(everything) if each.place == place and each.id < (cursor or "z")]
        latest = {each.place.thread: each.time for each in everything}
        page = listed[:PAGE]
        threads = [ThreadInfo(each.id, latest[each.id]) for each in page if each.id in latest]
        return Page(messages=page, threads=threads, cursor=page[-1].id if listed[PAGE:] else None)

    async def threads(self, place, cursor, oldest):
        return Page()

    async def starter(self, thread):
        self._fail("starter")
        if thread.thread not in self.written[thread.parent]:
            raise GoneError("no such message")
        return self.written[thread.parent][thread.thread]

    def link(self, place, message):
        return f"https://chat.example/{place.channel}/{message}"

    def fits(self, reply):
        return len(reply.blocks) <= self.most_blocks

    async def direct(self, workspace, person):
        return structs.replace(OPS, channel=f"D{person}")

    async def post(self, place, reply, key):
        self._fail("post")
        id_ = f"post{next(self._ids)}"
        self.posts[id_] = place, reply, key
        self._fail("posted")
        return id_

    async def find_post(self, place, key, after):
        return next((id_ for id_, (_, _, its_key) in self.posts.items() if its_key == key), None)

    async def update(self, place, message, reply):
        self._fail("update")
        if message not in self.posts:
            raise GoneError("no such message")
        self.posts[message] = place, reply, self.posts[message][2]

    async def delete(self, place, message):
        del self.posts[message]

    def _fail(self, method):
        if self.faults[method] and (fault := self.faults[method].pop(0)):
            raise fault

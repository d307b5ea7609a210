"""Invented threads that are small enough to learn in a moment, and networks to match."""

import json

import torch

from core.neural.pointer_generator import PointerGenerator, WriterShape
from core.neural.training import seeded

torch.set_num_threads(1)  # networks this small only lose time to more

THINGS = ["printer", "router", "kettle", "badge", "laptop", "monitor"]
WORDS = ["the", "is", "broken", "fixed", "my", "."]
MARKUP = "<!channel> <b>@everyone</b> [here](x) __now__ [red]"


def writer(words=WORDS, **shape):
    sizes = {"width": 16, "attention_width": 8, "dropout": 0.0, "longest": 8}
    return seeded(lambda: PointerGenerator(WriterShape(words=words, **sizes | shape))).eval()


def parrot(**shape):
    """Does nothing but copy, so whatever it was given to read can reach its summary."""
    network = writer(**{"shortest": 8} | shape)
    network.switch.bias.data.fill_(-30)
    return network


def repeater(text):
    """Writes this text, whatever it reads."""
    network = writer([text], copying=False, shortest=1, longest=1)
    network.output_bias.data[-1] = 50
    return network


def ticket(thing, place=1, **more):
    """Four posts, of which the one at `place` matters."""
    posts = [
        {"text": text, "gold": 0} for text in ("good morning to you", "lunch is at noon", "see you all later")
    ]
    posts.insert(place, {"text": f"my {thing} is broken", "gold": 1})
    numbered = [{"id": str(number), **post} for number, post in enumerate(posts)]
    return {"id": thing, "title": thing, "posts": numbered, "references": [f"The {thing} is broken."], **more}


def tickets():
    return [ticket(thing, number % 4) for number, thing in enumerate(THINGS)]


def jsonl(path, threads):
    path.write_text("".join(json.dumps(thread) + "\n" for thread in threads))
    return path

"""The one training loop: seeded, batched, and stopped early by the loss on held-out examples."""

import math
import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from rich.console import Console
from rich.progress import track

from core.errors import MatomeError
from core.evaluation.labelled import Labelled, for_training
from core.neural.network import ExampleT, Network, in_pieces

SEED = 0
_HELD_OUT = 10  # one in so many, where the data has no `dev` split
_BATCHES_IN_A_POOL = 8
_GRADIENT_NORM = 2.0
_T = TypeVar("_T")


@dataclass(frozen=True)
class Plan:
    """How to train one network."""

    epochs: int  # at most
    batch_size: int = 16
    learning_rate: float = 2e-3
    patience: int = 3  # epochs in a row without a better dev loss; each halves the learning rate
    grace: int = 100  # batches before that counts: an epoch of a small set is too short to judge by


def seeded(build: Callable[[], _T]) -> _T:
    """A network with the same first weights every time."""
    torch.manual_seed(SEED)
    return build()


def train_and_dev(threads: Sequence[Labelled]) -> tuple[Sequence[Labelled], Sequence[Labelled]]:
    usable = for_training(threads)
    train = [each for each in usable if each.split != "dev"]
    dev = [each for each in usable if each.split == "dev"]
    return (train, dev) if train and dev else hold_out(usable)


def hold_out(items: Sequence[_T]) -> tuple[Sequence[_T], Sequence[_T]]:
    """Nine tenths and a tenth. Too few to spare any serve as both."""
    held = items[_HELD_OUT - 1 :: _HELD_OUT]
    return [item for number, item in enumerate(items, start=1) if number % _HELD_OUT], held or items


def fit(
    network: Network[Any, ExampleT],
    train: Sequence[ExampleT],
    dev: Sequence[ExampleT],
    plan: Plan,
    size: Callable[[ExampleT], int],
) -> list[float]:
    """Leave the network on the CPU with the weights of its best epoch. Returns each epoch's dev loss."""
    torch.manual_seed(SEED)
    shuffler, console = random.Random(SEED), Console(stderr=True, highlight=False)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = torch.optim.AdamW(network.parameters(), plan.learning_rate)
    losses: list[float] = []
    best_loss, best_epoch, best_weights = math.inf, 0, None
    for epoch in range(1, plan.epochs + 1):
        title = f"{network.method}, epoch {epoch} of at most {plan.epochs}"
        batches = _batches(train, plan.batch_size, size, shuffler)
        network.train()
        for batch in track(batches, title, console=console, transient=True, disable=not console.is_terminal):
            optimizer.zero_grad()
            torch.autograd.backward(network.loss(batch))
            torch.nn.utils.clip_grad_norm_(network.parameters(), _GRADIENT_NORM)
            optimizer.step()
        losses.append(_mean_loss(network, sorted(dev, key=size), plan.batch_size))
        console.print(f"{title}: dev loss {losses[-1]:.4f}")
        if losses[-1] < best_loss:
            best_loss, best_epoch, best_weights = losses[-1], epoch, deepcopy(network.state_dict())
        elif epoch * len(batches) > plan.grace:
            if epoch - best_epoch >= plan.patience:
                break
            optimizer.param_groups[0]["lr"] /= 2
    if best_weights is None:
        raise MatomeError(f"training `{network.method}` failed: its loss on this data is not a number")
    network.load_state_dict(best_weights)
    network.cpu().eval()
    return losses


def _batches(
    examples: Sequence[_T], batch_size: int, size: Callable[[_T], int], shuffler: random.Random
) -> list[Sequence[_T]]:
    """Random, but with examples of like size together, so that little work goes on padding."""
    pools = in_pieces(shuffler.sample(examples, len(examples)), _BATCHES_IN_A_POOL * batch_size)
    batches = [batch for pool in pools for batch in in_pieces(sorted(pool, key=size), batch_size)]
    return shuffler.sample(batches, len(batches))


@torch.no_grad()
def _mean_loss(network: Network[Any, ExampleT], examples: Sequence[ExampleT], batch_size: int) -> float:
    network.eval()
    total = sum(network.loss(batch).item() * len(batch) for batch in in_pieces(examples, batch_size))
    return total / len(examples)

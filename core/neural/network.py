"""What the three networks share: a loss to train by, and a file to live in."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

import msgspec
import torch
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from core.errors import MatomeError
from core.neural.vocabulary import PAD, Vocabulary


class Shape(Struct, frozen=True, kw_only=True):
    """All that is needed to build a network again, apart from its weights."""

    words: list[str]


ShapeT = TypeVar("ShapeT", bound=Shape)
ExampleT = TypeVar("ExampleT")
_T = TypeVar("_T")


class Network(nn.Module, ABC, Generic[ShapeT, ExampleT]):
    """A model, with its vocabulary."""

    method: ClassVar[str]
    shape_type: ClassVar[type[Shape]]

    def __init__(self, shape: ShapeT) -> None:
        super().__init__()
        self.shape = shape
        self.vocabulary = Vocabulary(shape.words)

    @abstractmethod
    def loss(self, batch: Sequence[ExampleT]) -> Tensor:
        """The mean over the examples of each one's own loss."""

    def padded(self, rows: Sequence[Sequence[float]], dtype: torch.dtype = torch.long) -> Tensor:
        """One tensor, on the network's device and at least one column wide."""
        width = max(1, *map(len, rows))
        filled = [[*row, *[PAD] * (width - len(row))] for row in rows]
        return torch.tensor(filled, dtype=dtype, device=next(self.parameters()).device)

    def save(self, folder: Path) -> None:
        contents = save(self.state_dict(), {"shape": msgspec.json.encode(self.shape).decode()})
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{self.method}.safetensors").write_bytes(contents)
        except OSError as error:
            raise MatomeError(f"{folder}: {error.strerror}") from error

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        """Ready for use, on the CPU: one digest is too little work for a GPU."""
        remedy = f"run `matome train {cls.method} DATA --out DIR`, then give DIR as --model or MATOME_MODEL"
        if folder is None:
            raise MatomeError(f"`{cls.method}` comes without weights: {remedy}")
        path = folder / f"{cls.method}.safetensors"
        try:
            with safe_open(path, "pt") as file:
                shape = msgspec.json.decode((file.metadata() or {}).get("shape", ""), type=cls.shape_type)
                network = cls(shape)  # type: ignore[arg-type]
                network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except FileNotFoundError:
            raise MatomeError(f"{path} is missing: {remedy}") from None
        except (OSError, SafetensorError, ValueError, RuntimeError) as error:
            raise MatomeError(f"{path} does not hold weights of `{cls.method}`: {remedy}") from error
        return network.eval()


def in_pieces(items: Sequence[_T], most: int) -> list[Sequence[_T]]:
    """As few consecutive pieces of at most `most` as will do, of nearly equal length."""
    count = math.ceil(len(items) / most)
    return [items[len(items) * piece // count : len(items) * (piece + 1) // count] for piece in range(count)]

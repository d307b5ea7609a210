"""Weights on disk: plain arrays, never pickles."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import MatomeError

SHIPPED = Path(__file__).parent / "scoring" / "weights"


class Arrays(dict[str, NDArray[Any]]):
    """The arrays of one file."""

    path: Path

    def __missing__(self, name: str) -> NDArray[Any]:
        raise MatomeError(f"{self.path} has no `{name}`: make it again with `matome train`")

    def strings(self, name: str) -> list[str]:
        return self[name].tobytes().decode().split("\n")


def load_arrays(folder: Path | None, method: str) -> Arrays:
    """A method's weights from a folder, or else the shipped ones."""
    path = (folder or SHIPPED) / f"{method}.npz"
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = Arrays(file)
    except FileNotFoundError:
        raise MatomeError(f"{path} is missing: make it with `matome train {method} DATA --out DIR`") from None
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise MatomeError(f"{path} is not a file of weights") from error
    arrays.path = path
    return arrays


def save_arrays(folder: Path, method: str, arrays: Mapping[str, NDArray[Any] | list[str]]) -> None:
    """Lists of strings, which may hold no line break, are stored as UTF-8 for `Arrays.strings`."""
    plain: dict[str, Any] = {
        name: np.frombuffer("\n".join(value).encode(), dtype=np.uint8) if isinstance(value, list) else value
        for name, value in arrays.items()
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / f"{method}.npz", **plain)
    except OSError as error:
        raise MatomeError(f"{folder}: {error.strerror}") from error

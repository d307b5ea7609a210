"""Runs the engine off the event loop. Its process imports this module, so it stays light."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from core.digest import Digest
from core.methods import load_method
from core.options import Options
from core.thread import Thread

T = TypeVar("T")


class TooManyPostsError(Exception):
    """A window beyond the method's limit, which is the one argument."""


class Engine:
    """Makes one digest at a time, in a thread or, if `isolated`, in a process.

    A busy thread makes every database row and socket read wait its turn for the interpreter lock, which adds
    up to seconds; a process does not, and the bot's own then never loads NumPy or the dictionaries.
    """

    def __init__(self, method: str, model: Path | None, *, isolated: bool = False) -> None:
        self._method = method
        self._model = model
        self._isolated = isolated
        self._executor = self._start()

    async def warm_up(self) -> None:
        """Load the dictionaries and the default method, or raise MatomeError."""
        await self._call(_warm_up, self._method, self._model)

    async def summarize(self, thread: Thread, options: Options, method: str | None = None) -> Digest:
        method = method or self._method
        model = self._model if method == self._method else None
        return await self._call(_summarize, thread, options, method, model)

    async def excerpts(self, texts: list[str]) -> list[str]:
        """The telling line of each text, for posts that are shown without having been picked."""
        return await self._call(_excerpts, texts)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _start(self) -> Executor:
        if self._isolated:
            return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
        return ThreadPoolExecutor(1, "engine")

    async def _call(self, function: Callable[..., T], *args: object) -> T:
        loop, executor = asyncio.get_running_loop(), self._executor
        try:
            return await loop.run_in_executor(executor, function, *args)
        except BrokenExecutor:  # the process was killed, most likely for its memory
            if self._executor is executor:
                self._executor = self._start()
            return await loop.run_in_executor(self._executor, function, *args)


def _warm_up(method: str, model: Path | None) -> None:
    from core.engine import warm_up

    load_method(method, model)
    warm_up()


def _summarize(thread: Thread, options: Options, method: str, model: Path | None) -> Digest:
    from core.engine import summarize

    loaded = load_method(method, model)
    if len(thread.posts) > loaded.max_posts:
        raise TooManyPostsError(loaded.max_posts)
    return summarize(thread, options, loaded)


def _excerpts(texts: list[str]) -> list[str]:
    from core.text.excerpts import excerpt

    return [excerpt(text, "question") for text in texts]


def _follow_parent() -> None:
    """Leave Ctrl-C to the bot, which finishes its digests first; and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()

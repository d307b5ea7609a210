import multiprocessing

import pytest

from bot.engine import Engine
from core.errors import MatomeError
from core.options import Options
from core.thread import Post, Thread

THREAD = Thread("ops", [Post("1", "We decided to ship on Thursday.")])


async def test_the_engines_process_is_replaced_if_it_is_killed():
    others = set(multiprocessing.active_children())
    engine = Engine("coverage", None, isolated=True)
    try:
        with pytest.raises(MatomeError, match="magic"):
            await engine.summarize(THREAD, Options(), "magic")
        [process] = set(multiprocessing.active_children()) - others
        process.kill()
        digest = await engine.summarize(THREAD, Options())
    finally:
        engine.close()
    assert [pick.quote.post.id for pick in digest.picks] == ["1"]
    assert set(multiprocessing.active_children()) <= others

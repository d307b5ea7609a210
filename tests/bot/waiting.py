import asyncio


async def until(condition, patience=20):
    """Wait until `condition()` is true, and return its value."""
    async with asyncio.timeout(patience):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.002)
    return value

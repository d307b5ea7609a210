import asyncio
import inspect


async def until(condition, patience=20):
    """Wait until `condition()` is true, and return its value."""
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.002)

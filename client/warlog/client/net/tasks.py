"""Cancels tasks so that what they held is freed at once."""

import asyncio
from typing import Any


def cancel(task: asyncio.Task[Any]) -> None:
    """A cancelled task keeps its traceback, whose frames often refer back to it. This breaks that cycle."""
    task.cancel()
    task.add_done_callback(_drop_traceback)


async def cancel_and_wait(*tasks: asyncio.Task[Any]) -> None:
    for task in tasks:
        cancel(task)
    await asyncio.gather(*tasks, return_exceptions=True)


def _drop_traceback(task: asyncio.Task[Any]) -> None:
    if task.cancelled():
        try:
            task.result()
        except asyncio.CancelledError as error:
            error.__traceback__ = None

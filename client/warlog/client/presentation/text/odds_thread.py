"""Slow work that needs the odds. They load numpy, so the first thread that needs them imports them."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


async def in_odds_thread(work: Callable[[], T]) -> T:
    """Python locks a module before its package, so threads that start from different modules can deadlock.

    If each starts from the package, the later ones wait for the first.
    """

    def load_and_work() -> T:
        import_module("warlog.odds")
        return work()

    return await asyncio.to_thread(load_and_work)

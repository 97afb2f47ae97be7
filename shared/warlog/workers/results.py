"""Results that many may ask for: each is made once, and only for as long as somebody waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from attrs import define

T = TypeVar("T")


@define
class _Making(Generic[T]):
    future: asyncio.Future[T]
    waiters: int = 0


class SharedResults(Generic[T]):
    def __init__(self, most_bytes: int, size_of: Callable[[T], int]) -> None:
        self._most_bytes, self._size_of = most_bytes, size_of
        self._kept: dict[Hashable, T] = {}  # the most recently used comes last
        self._making: dict[Hashable, _Making[T]] = {}

    async def get(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        """A result that is kept is returned at once. An error is not kept."""
        if key in self._kept:
            self._kept[key] = result = self._kept.pop(key)
            return result
        if key not in self._making:
            self._making[key] = _Making(asyncio.ensure_future(make()))
        making = self._making[key]
        making.waiters += 1
        try:
            result = await asyncio.shield(making.future)
        finally:
            making.waiters -= 1
            if not making.waiters:
                self._making.pop(key).future.cancel()
        self._keep(key, result)
        return result

    def kept(self, key: Hashable) -> T | None:
        return self._kept.get(key)

    def _keep(self, key: Hashable, result: T) -> None:
        self._kept[key] = result
        size = sum(map(self._size_of, self._kept.values()))
        while size > self._most_bytes and len(self._kept) > 1:
            size -= self._size_of(self._kept.pop(next(iter(self._kept))))

"""For a large value that goes with many jobs, such as a map."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class PickledOnce(Generic[T]):
    """The value must never change. It is pickled once, and unpickled once in each worker."""

    def __init__(self, value: T) -> None:
        self.value = value
        self._pickled = b""

    def __reduce__(self) -> tuple[Callable[[bytes], "PickledOnce[T]"], tuple[bytes]]:
        self._pickled = self._pickled or pickle.dumps(self.value)
        return _unpickled, (self._pickled,)


@lru_cache(maxsize=32)
def _unpickled(pickled: bytes) -> PickledOnce[Any]:
    return PickledOnce(pickle.loads(pickled))

"""Most of a start is spent on imports."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Modules are loaded for good, so looking through them for garbage would only make the start longer."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

"""Makes a large import quicker, since imports take most of the time to start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Modules are never freed, so the garbage collector is paused and then told to skip them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

"""Lines from standard input, without blocking the event loop."""

import asyncio
import os
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from warlog.client.plain.streams import is_terminal, take_input

_LONGEST_LINE = 4096
_READ_AHEAD = 64


class Entered(NamedTuple):
    text: str
    at: float  # by `time.perf_counter`


class Keyboard:
    def __init__(self) -> None:
        self.is_person = is_terminal(sys.stdin)
        self._lines: asyncio.Queue[Entered | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(_READ_AHEAD)  # an endless pipe is read no faster than it is used
        self._ended = False
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()

    @property
    def is_script(self) -> bool:
        """Whether the input was written ahead of the game, not in answer to it."""
        return self._ended or self._lines.qsize() > _READ_AHEAD // 2

    async def line(self) -> Entered | None:
        """None at the end of the input, and from then on."""
        line = await self._lines.get()
        if line is None:
            self._lines.put_nowait(None)
        self._wanted.release()
        return line

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed
            # A reader of its own: one left waiting on sys.stdin would hold a lock that Python needs at exit.
            with suppress(OSError, ValueError, AttributeError):
                own = take_input()
                with os.fdopen(own, encoding=sys.stdin.encoding, errors="replace") as stream:
                    while self._wanted.acquire() and (line := stream.readline(_LONGEST_LINE)):
                        entered = Entered(line.strip(), time.perf_counter())
                        loop.call_soon_threadsafe(self._lines.put_nowait, entered)
            self._ended = True
            loop.call_soon_threadsafe(self._lines.put_nowait, None)

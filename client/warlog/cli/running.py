"""Runs a command's coroutine so that Ctrl-C, SIGTERM and a closed window all let it clean up."""

import asyncio
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Any

from warlog.rules.errors import WarlogError

CLEAN_UP_SECONDS = 10.0

_HANG_UP = getattr(signal, "SIGHUP", None)
_STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, *filter(None, [_HANG_UP])]


def run_until_stopped(work: Coroutine[Any, Any, int | None]) -> int:
    """For a server or a person at a table, where a signal is an ordinary way to leave."""
    return _run(work) or 0


def run_to_end(work: Coroutine[Any, Any, int | None], if_stopped: str = "Stopped before it was done.") -> int:
    """For work whose status 0 must mean that it was finished."""
    if (status := _run(work)) is None:
        raise WarlogError(if_stopped)
    return status


def _run(work: Coroutine[Any, Any, int | None]) -> int | None:
    """None if a signal stopped it."""
    # Textual blocks for ever once a write to a closed terminal has failed, and would keep the port and
    # the store's lock. Ending abruptly loses nothing: every move is committed already.
    last_resort = threading.Timer(CLEAN_UP_SECONDS, os._exit, [1])
    last_resort.daemon = True

    async def guarded() -> int | None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)

        def stop(number: int, _: object) -> None:
            if number == _HANG_UP:
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            if last_resort.ident is None:
                last_resort.start()
            loop.call_soon_threadsafe(task.cancel)

        # A signal that is ignored was meant to be, as under nohup.
        heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        on_main_thread = threading.current_thread() is threading.main_thread()
        earlier = {number: signal.signal(number, stop) for number in heeded if on_main_thread}
        try:
            return await task or 0
        except asyncio.CancelledError:
            return None
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    try:
        return asyncio.run(guarded())
    finally:
        last_resort.cancel()

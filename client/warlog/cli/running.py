"""Runs a command's coroutine so that Ctrl-C, SIGTERM and a closed window all let it clean up."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Coroutine
from typing import Any

from warlog.client.plain.streams import is_terminal
from warlog.rules.errors import WarlogError

CLEAN_UP_SECONDS = 10.0
_POLL_SECONDS = 0.25

# Windows has no hang-up, and only Windows has Ctrl-Break.
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def run_until_stopped(work: Coroutine[Any, Any, int | None], *, needs_terminal: bool = True) -> int:
    """For a server or a person at a table, where a signal is an ordinary way to leave."""
    return _run(work, needs_terminal) or 0


def run_to_end(
    work: Coroutine[Any, Any, int | None],
    if_stopped: str = "Stopped before it was done.",
    *,
    needs_terminal: bool = False,
) -> int:
    """For work whose status 0 must mean that it was finished."""
    if (status := _run(work, needs_terminal)) is None:
        raise WarlogError(if_stopped)
    return status


def _run(work: Coroutine[Any, Any, int | None], needs_terminal: bool) -> int | None:
    """The status, or None if it was stopped. With `needs_terminal`, closing the terminal stops it."""
    # A clean-up that hangs would keep the port and the store's lock. Ending abruptly loses nothing:
    # every move is committed already.
    force_exit = threading.Timer(CLEAN_UP_SECONDS, os._exit, [1])
    force_exit.daemon = True

    async def guarded() -> int | None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)

        def stop(*_: object) -> None:
            if force_exit.ident is None:
                force_exit.start()
            loop.call_soon_threadsafe(task.cancel)

        def poll_terminal() -> None:
            """Not every shell forwards SIGHUP, but `isatty` turns false once the terminal has closed."""
            if is_terminal(sys.stdin):
                loop.call_later(_POLL_SECONDS, poll_terminal)
            else:
                stop()

        if needs_terminal and is_terminal(sys.stdin):
            poll_terminal()
        # A signal that is already ignored, as under nohup, stays ignored.
        handled = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        on_main_thread = threading.current_thread() is threading.main_thread()
        earlier = {number: signal.signal(number, stop) for number in handled if on_main_thread}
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
        force_exit.cancel()

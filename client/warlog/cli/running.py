"""Runs a command's coroutine so that Ctrl-C, SIGTERM and a closed window all let it clean up."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from typing import Any

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_until_stopped(work: Coroutine[Any, Any, int | None], stopped_status: int = 0) -> int:
    async def guarded() -> int:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(work)
        # A signal that is ignored was meant to be, as under nohup.
        heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        earlier = {
            number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
            for number in heeded
            if threading.current_thread() is threading.main_thread()
        }
        try:
            return await task or 0
        except asyncio.CancelledError:
            return stopped_status
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    return asyncio.run(guarded())

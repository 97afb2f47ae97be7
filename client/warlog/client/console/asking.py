"""The questions on the way to a seat, as lines of text. Input that is no terminal is asked nothing."""

import asyncio
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from warlog.client.joining.dialogue import Dialogue, GaveUp, Tell
from warlog.client.plain.streams import is_terminal, say
from warlog.rules.text import clean

T = TypeVar("T")


class LineDialogue(Dialogue):
    def __init__(self, *, prints_json: bool = False) -> None:
        self.can_ask = not prints_json and is_terminal(sys.stdin) and is_terminal(sys.stdout)
        self._output = sys.stderr if prints_json else sys.stdout

    async def ask(self, title: str, question: str, suggestion: str = "", longest: int = 200) -> str:
        say(f"{question} Enter alone means {suggestion}." if suggestion else question)
        return await _read_line() or suggestion

    async def choose(self, title: str, text: str, labels: Mapping[str, str]) -> str:
        say(f"{text} {title}".strip() if title.endswith("?") else text or title)
        say("\n".join(f"  {key}  {label}" for key, label in labels.items()))
        while True:
            say("Type the key of your choice, and press Enter.")
            typed = (await _read_line()).lower()
            if (key := {"yes": "y", "no": "n"}.get(typed, typed)) in labels:
                return key

    async def wait(self, work: Callable[[Tell], Awaitable[T]]) -> T:
        told = ""

        def tell(text: str, words: str) -> None:
            nonlocal told
            shown = f'{text} Their screen shows the words "{words}".' if words else text
            line = clean(f"{shown} Ctrl-C gives up.")
            if line != told:
                print(told := line, file=self._output, flush=True)

        return await work(tell)


async def _read_line() -> str:
    """A terminal gives one line at a time, so whatever reads it next misses nothing."""
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        text = ""
        # A reader of its own: one left waiting on sys.stdin would hold a lock that Python needs at exit.
        with suppress(OSError), os.fdopen(os.dup(0), encoding=sys.stdin.encoding, errors="replace") as stream:
            text = stream.readline()
        line.set_result(text)

    threading.Thread(target=read, daemon=True).start()
    if not (typed := await asyncio.wrap_future(line)):
        raise GaveUp
    return clean(typed)

"""The questions on the way to a seat, as dialogs."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from warlog.client.joining.dialogue import Dialogue, GaveUp, Tell
from warlog.client.presentation.core.actions import Do, offer
from warlog.client.presentation.core.front_end import Choice
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.dialogs import Ask, Choose, Dialog
from warlog.client.tui.styled import strong

T = TypeVar("T")

_NARROW_LABEL = 54  # what fits in a dialog of the usual width


class WaitingDialog(Dialog[None]):
    CONTROLS = (offer("give up", Do.BACK),)

    def __init__(self) -> None:
        super().__init__("Waiting")
        self._message = Static(id="text")

    def body(self) -> ComposeResult:
        yield self._message

    def tell(self, text: str, words: str) -> None:
        shown = Text.assemble("\n\nTheir screen shows the same two words:\n\n    ", strong(words, KEY))
        self._message.update(Text(text) + shown if words else Text(text))


class ScreenDialogue(Dialogue):
    can_ask = True

    def __init__(self, show: Callable[[Screen[Any]], Awaitable[Any]]) -> None:
        self._show = show

    async def ask(self, title: str, question: str, suggestion: str = "", longest: int = 200) -> str:
        return await self._answer(Ask(title, question, suggestion, longest=longest))

    async def choose(self, title: str, text: str, labels: Mapping[str, str]) -> str:
        choices = [Choice(key, label, key if len(key) == 1 else "") for key, label in labels.items()]
        is_wide = any(len(label) > _NARROW_LABEL for label in labels.values())
        return await self._answer(Choose(title, choices, text, wide=is_wide))

    async def _answer(self, dialog: Dialog[str]) -> str:
        answer: str | None = await self._show(dialog)
        if answer is None:
            raise GaveUp
        return answer

    async def wait(self, work: Callable[[Tell], Awaitable[T]]) -> T:
        dialog, has_news = WaitingDialog(), asyncio.Event()

        def tell(text: str, words: str) -> None:
            dialog.tell(text, words)
            has_news.set()

        task = asyncio.ensure_future(work(tell))
        task.add_done_callback(lambda _: has_news.set())
        try:
            await has_news.wait()
            if not task.done():
                task.add_done_callback(lambda _: dialog.leave(None))
                await self._show(dialog)
            if not task.done():
                raise GaveUp
            return task.result()
        finally:
            task.cancel()

"""Covers the board while a shared keyboard changes hands."""

import time
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from warlog.client.tui.screens.base import Page
from warlog.client.tui.styled import dim, key

# The last player's double click or extra Enter must not lift the cover.
DEAF_SECONDS = 0.8


class HandOver(Page[None]):
    def __init__(self, player: Text, ask_to_leave: Callable[[], None]) -> None:
        super().__init__()
        self._player, self._ask_to_leave = player, ask_to_leave
        self._deaf_until = time.monotonic() + DEAF_SECONDS

    def parts(self) -> ComposeResult:
        lines = [
            Text.assemble("Pass the keyboard to ", self._player),
            dim("Everyone else: look away, the cards come next."),
            Text(),
            Text.assemble(key("Enter"), " or a click when you are ready"),
        ]
        yield Static(Text("\n", justify="center").join(lines), id="handover")

    def on_click(self) -> None:
        self.press("enter")

    def interrupt(self) -> None:
        self._ask_to_leave()

    def press(self, key: str) -> None:
        if key == "q":
            self._ask_to_leave()
        elif key == "enter" and time.monotonic() >= self._deaf_until:
            self.leave(None)

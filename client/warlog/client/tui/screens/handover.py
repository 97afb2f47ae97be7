"""Covers the board while a shared keyboard changes hands."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from warlog.client.tui.ink import dim, key
from warlog.client.tui.screens.base import Page


class HandOver(Page[bool]):
    """False if the player wants to leave instead."""

    def __init__(self, player: Text) -> None:
        super().__init__()
        self._player = player

    def parts(self) -> ComposeResult:
        lines = [
            Text.assemble("Pass the keyboard to ", self._player),
            dim("Everyone else: look away, the cards come next."),
            Text(),
            Text.assemble(key("Enter"), " or a click when you are ready"),
        ]
        yield Static(Text("\n", justify="center").join(lines), id="handover")

    def on_click(self) -> None:
        self.leave(True)

    def interrupt(self) -> None:
        self.leave(False)

    def press(self, key: str) -> None:
        if key in ("enter", "q"):
            self.leave(key == "enter")

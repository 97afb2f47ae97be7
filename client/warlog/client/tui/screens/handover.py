"""Covers the board while a shared keyboard changes hands."""

import time
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from warlog.client.presentation.core.actions import Action, Do, offer
from warlog.client.tui.screens.base import Page
from warlog.client.tui.styled import BAD, dim, strong

# The last player's double click or extra Enter must not lift the cover.
IGNORE_INPUT_SECONDS = 0.8


class HandOver(Page[None]):
    COMES_UNASKED = True

    def __init__(self, player: Text, ask_to_leave: Callable[[], None]) -> None:
        super().__init__()
        self._player, self._ask_to_leave = player, ask_to_leave
        self._ignores_input_until = time.monotonic() + IGNORE_INPUT_SECONDS

    def call(self, player: Text) -> None:
        """Name someone else. An Enter that was meant for the last name must not lift the cover."""
        self._player, self._ignores_input_until = player, time.monotonic() + IGNORE_INPUT_SECONDS
        if self.is_mounted:
            self.complain()

    def redraw(self) -> None:
        self.complain()

    def parts(self) -> ComposeResult:
        yield Static(self._text(""), id="handover")

    def _text(self, complaint: str) -> Text:
        lines = [
            Text.assemble("Pass the keyboard to ", self._player),
            dim("Everyone else: look away, the cards come next."),
            Text(),
            Text.assemble(self.KEYS.keys_of(offer("", Do.CONFIRM)), " or a click when you are ready"),
            strong(complaint or " ", BAD),
        ]
        return Text("\n", justify="center").join(lines)

    def complain(self, text: str = "") -> None:
        self.get_widget_by_id("handover", Static).update(self._text(text))

    def action_of(self, key: str) -> Action | None:
        return action if (action := super().action_of(key)) in (Do.CONFIRM, Do.LEAVE) else None

    def on_click(self) -> None:
        self.perform(Do.CONFIRM)

    def interrupt(self) -> None:
        self._ask_to_leave()

    def perform(self, action: Action) -> None:
        if action is Do.LEAVE:
            self._ask_to_leave()
        elif action is Do.CONFIRM and time.monotonic() >= self._ignores_input_until:
            self.leave(None)

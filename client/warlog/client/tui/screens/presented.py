"""A screen that draws a presenter: it passes actions on, asks its questions, and has the bottom line."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from attrs import asdict
from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.timer import Timer

from warlog.client.presentation.actions import Action, Control, Do, offer
from warlog.client.presentation.presenter import Choice, Exit, Presenter
from warlog.client.presentation.view import GameView
from warlog.client.presentation.wording import Emphasis, Prompt
from warlog.client.tui.panels.prompt import prompt_line
from warlog.client.tui.screens.base import Page
from warlog.client.tui.screens.dialogs import Choose, Confirm, Notice
from warlog.client.tui.styled import COLOURS, fit, strong
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.client.tui.widgets.typing_line import PURPOSES, TypingLine

TOAST_SECONDS = 6.0

P = TypeVar("P", bound=Presenter)
T = TypeVar("T")


class PresentedScreen(Page[Exit], Generic[P]):
    ALWAYS: tuple[Control, ...] = (offer("help", Do.HELP),)
    presenter: P

    class Changed(Message):
        """Several in a row cost one redraw."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, type(self))

    def __init__(self) -> None:
        super().__init__()
        self.typing = TypingLine()
        self.message: Text | None = None
        self._message_timer: Timer | None = None
        self._offered: set[Action] = set()

    def bottom_line(self) -> ComposeResult:
        yield from (Lines(id="keys", margin=1), self.typing)

    def on_mount(self) -> None:
        self.run_worker(self.presenter.run())

    # Drawing

    def view(self) -> TerminalView:
        return self.in_colour(self.presenter.view())

    def in_colour(self, view: GameView) -> TerminalView:
        return TerminalView(**asdict(view, recurse=False), look=self.look)

    def redraw_soon(self) -> None:
        self.post_message(self.Changed())

    def on_presented_screen_changed(self) -> None:
        self.redraw()

    def show_prompt(self, view: TerminalView, prompt: Prompt) -> None:
        width = self.app.size.width
        self._offered = {action for control in prompt.controls for action in control.actions}
        self.lines("prompt").show([prompt_line(view, prompt, self.KEYS, width)])
        keys = (
            fit(self.message, width - 2)
            if self.message
            else self.KEYS.bar(prompt.controls, width - 2, self.ALWAYS)
        )
        self.lines("keys").show([] if self.typing.purpose else [keys])

    def toast(self, text: str = "", emphasis: Emphasis = Emphasis.STRONG) -> None:
        """A message in place of the keys, until the next key or for a few seconds."""
        if self._message_timer:
            self._message_timer.stop()
        if text or self.message:
            self.message = strong(text, COLOURS[emphasis]) if text else None
            self._message_timer = self.set_timer(TOAST_SECONDS, self.toast) if text else None
            self.redraw_soon()

    # Asking

    async def notice(self, title: str, text: str) -> None:
        await self.app.push_screen_wait(Notice(title, text))

    async def confirm(self, title: str, text: str, *, insistent: bool = False) -> bool:
        return bool(await self.app.push_screen_wait(Confirm(title, text, insistent=insistent)))

    async def choose(self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0) -> T | None:
        wide = any(len(choice.label) > 56 for choice in choices if isinstance(choice.label, str))
        return await self.app.push_screen_wait(
            Choose(title, choices, text, wide=wide, at=at, name_of=self.view().player)
        )

    # Input

    def interrupt(self) -> None:
        self._stop_typing()
        self.perform(Do.LEAVE)

    def press(self, key: str) -> None:
        self.toast()
        if not self.typing.purpose:
            # Of two meanings, the one that the prompt offers wins.
            for action in sorted(self.KEYS.actions(key), key=lambda each: each not in self._offered)[:1]:
                self.perform(action)
        elif key in ("enter", "escape"):
            purpose, text = self.typing.purpose, self.typing.field.value.strip() * (key == "enter")
            self._stop_typing(entered=bool(text))
            if text:
                self.enter(purpose, text)

    def perform(self, action: Action) -> None:
        self.toast()
        if action in PURPOSES:
            self.typing.open(action)
            self.field = self.typing.field
            self.set_focus(self.field)
            self.redraw_soon()
        else:
            self.presenter.take(action)

    def enter(self, purpose: Action, text: str) -> None:
        self.presenter.chat(text)

    def _stop_typing(self, *, entered: bool = False) -> None:
        self.typing.close(entered=entered)
        self.field = None
        self.redraw_soon()

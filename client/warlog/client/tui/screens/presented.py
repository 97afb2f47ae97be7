"""A screen that draws a presenter: it passes actions on, asks its questions, and has the bottom line."""

import asyncio
import time
from collections.abc import Sequence
from typing import Generic, TypeVar, cast

from attrs import asdict
from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.timer import Timer

from warlog.client.joining.followed import FollowedGame
from warlog.client.presentation.core.actions import Action, Control, Do, offer
from warlog.client.presentation.core.front_end import Choice, Exit
from warlog.client.presentation.core.presenter import Presenter
from warlog.client.presentation.core.questions import Questions
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.text.chat import EVERYONE
from warlog.client.tui.keys import key_name
from warlog.client.tui.panels.prompt import prompt_line
from warlog.client.tui.screens.base import Page
from warlog.client.tui.screens.dialogs import Choose, Confirm, Notice
from warlog.client.tui.screens.key_routing import KeyRoutingApp
from warlog.client.tui.styled import COLOURS, fit, strong
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.client.tui.widgets.typing_line import PURPOSES, TypingLine

TOAST_SECONDS = 6.0

P = TypeVar("P", bound=Presenter)
T = TypeVar("T")


class PresentedScreen(Page[Exit], Generic[P]):
    ALWAYS: tuple[Control, ...] = (offer("help", Do.HELP),)
    COMES_UNASKED = True
    is_line_based = False
    presenter: P

    class Changed(Message):
        """Several of these in a row cause only one redraw."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, type(self))

    def __init__(self) -> None:
        super().__init__()
        self.typing = TypingLine()
        self.message: Text | None = None
        self._message_timer: Timer | None = None
        self._line_begun = 0.0
        self._line_closed = asyncio.Event()

    def bottom_line(self) -> ComposeResult:
        yield from (Lines(id="keys", margin=1), self.typing)

    def on_mount(self) -> None:
        self.run_worker(self.presenter.run())
        if (unsent := self.input_memory.unsent) and self.keys.has(unsent[0]):
            self.perform(unsent[0])
            self.paste(unsent[1])
        else:
            self.input_memory.audience = self.presenter.kept_audience
        self.input_memory.unsent = None

    def ask_questions(self, joined: FollowedGame) -> Questions:
        """For as long as this screen is open, on whatever page is on top of it."""
        askers, questions = cast(KeyRoutingApp, self.app).askers, Questions(self, lambda: joined.link)

        async def follow() -> None:
            askers.append(questions)
            try:
                await questions.follow()
            finally:
                askers.remove(questions)
                self._show_question_on_top()

        self.run_worker(follow())
        return questions

    def _show_question_on_top(self) -> None:
        for page in self.app.screen_stack[-1:]:
            cast(Page[object], page).show_question()

    def leave(self, result: Exit) -> None:
        if self.typing.purpose:
            self.input_memory.unsent = self.typing.purpose, self.typing.field.value
            self._stop_typing()
        super().leave(result)

    # Drawing

    def view(self) -> TerminalView:
        return self.in_colour(self.presenter.view())

    def in_colour(self, view: GameView) -> TerminalView:
        return TerminalView(**asdict(view, recurse=False), look=self.look)

    def redraw_soon(self) -> None:
        self.post_message(self.Changed())

    def on_presented_screen_changed(self) -> None:
        self._show_question_on_top()
        self.redraw()

    def always(self, view: TerminalView) -> tuple[Control, ...]:
        """What the footer offers however little room it has."""
        return self.ALWAYS

    def show_prompt(self, view: TerminalView, prompt: Prompt) -> None:
        width, always = self.app.size.width, self.always(view)
        pinned = [control.actions for control in always]
        self.lines("prompt").show([prompt_line(view, prompt, self.keys, width)])
        keys = (
            fit(self.message, width - 2)
            if self.message
            else self.keys.bar(
                tuple(each for each in prompt.controls if each.actions not in pinned), width - 2, always
            )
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

    async def confirm(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> bool:
        return bool(await self.app.push_screen_wait(Confirm(title, text, insistent=insistent, final=final)))

    async def choose(self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0) -> T | None:
        wide = any(len(choice.label) > 56 for choice in choices if isinstance(choice.label, str))
        return await self.app.push_screen_wait(
            Choose(title, choices, text, wide=wide, at=at, name_of=self.view().player)
        )

    # Input

    @property
    def is_busy(self) -> bool:
        return self.presenter.work.unfinished > 0 and not self.is_typing

    @property
    def can_chat(self) -> bool:
        return self.keys.has(Do.CHAT) and self.presenter.view().state.outcome is None

    @property
    def was_interrupted(self) -> bool:
        return self.presenter.was_interrupted

    def interrupt(self) -> None:
        self._stop_typing()
        self.presenter.was_interrupted = True
        self.perform(Do.LEAVE)

    def complain(self, text: str = "") -> None:
        self.toast(text, Emphasis.NOTE)

    def unknown(self, key: str) -> str:
        return f"{super().unknown(key)} {'t chats; ' if self.can_chat else ''}? is help."

    def action_of(self, key: str) -> Action | None:
        """If a key has two actions, the later one wins whenever it applies."""
        actions = self.keys.actions(key)
        return next(filter(self.presenter.applies, reversed(actions)), next(iter(actions), None))

    def wait_for_word(self, key: str) -> float:
        action = self.action_of(key)
        return super().wait_for_word(key) if action and self.presenter.applies(action) else 0

    def press(self, key: str) -> bool:
        if self.typing.purpose:
            purpose, text = self.typing.purpose, self.typing.field.value.strip()
            if key in ("tab", "shift+tab") and purpose is Do.CHAT:
                self._choose_audience(1 if key == "tab" else -1)
            if key in ("enter", "escape"):
                self._stop_typing()
            if key == "enter" and text:
                self.enter(purpose, text, self._line_begun)
            return True
        if (action := self.action_of(key)) is None or self.presenter.applies(action):
            return super().press(key)
        self.perform(action)  # the presenter may have a better word for why not
        self.complain(f"{key_name(key)} does nothing just now.")
        return False

    def paste(self, text: str) -> None:
        if not self.is_typing and self.can_chat:
            self.perform(Do.CHAT)
        super().paste(text)

    def perform(self, action: Action) -> None:
        self.toast()
        if action in PURPOSES:
            self._stop_typing()
            self.typing.open(action, self.input_memory)
            self.field, self._line_begun = self.typing.field, self.pressed_at or time.perf_counter()
            self.set_focus(self.field)
            self._line_closed.clear()
            if action is Do.CHAT:
                self._restore_refused()
        else:
            self.presenter.take(action, self.pressed_at)

    def enter(self, purpose: Action, text: str, begun: float) -> None:
        audience = self.input_memory.sent_to[text] = self.input_memory.audience
        self.presenter.chat(text, audience.key)

    def give_back(self, text: str) -> None:
        self.input_memory.refused.append(text)

    def _restore_refused(self) -> None:
        """A private message must not come back in a line that is addressed to others."""
        memory = self.input_memory
        text = memory.refused.pop(0) if memory.refused else ""
        if (audience := memory.sent_to.get(text, EVERYONE)) != EVERYONE:
            memory.audience = audience
        self._choose_audience(0)
        self.paste(text)

    def _choose_audience(self, step: int) -> None:
        """The choice stays even if it is no longer offered, so a private message never goes to all."""
        offered, now = self.presenter.audiences(), self.input_memory.audience
        if step:
            self.input_memory.audience = offered[
                (offered.index(now) + step) % len(offered) if now in offered else 0
            ]
        self.presenter.keep_audience(self.input_memory.audience)
        self.typing.show_audience(self.input_memory.audience, has_choice=len(offered) > 1)
        if step and len(offered) == 1:
            self.typing.show_no_choice(self.presenter.why_one_audience())

    async def line_finished(self) -> None:
        """Nothing opens by itself over a half-typed line."""
        while self.is_typing:
            await self._line_closed.wait()

    def _stop_typing(self) -> None:
        self.typing.close(self.input_memory)
        self.field = None
        self._line_closed.set()
        self.redraw_soon()

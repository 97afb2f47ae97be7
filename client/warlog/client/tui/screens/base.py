"""What every screen shares: how it takes keys and text, and the notice for a small window."""

import time
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Generic, Protocol, TypeVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from warlog.client.presentation.core.actions import Action, Do, Reply
from warlog.client.presentation.core.questions import Question
from warlog.client.tui.keys import DIALOG_KEYS, Keymap, key_name
from warlog.client.tui.palette import Look
from warlog.client.tui.panels.question import banner
from warlog.client.tui.typist import Keystroke
from warlog.client.tui.widgets.lines import Lines
from warlog.client.tui.widgets.typing_line import InputMemory

LEAST_WIDTH, LEAST_HEIGHT = 80, 24

R = TypeVar("R")


class AppState(Protocol):
    """What the app keeps for all its screens."""

    look: Look
    input_memory: InputMemory
    cache: Path

    @property
    def question(self) -> Question | None: ...

    def answer(self, reply: Reply, at: float | None = None) -> None: ...


class TooSmall(Widget):
    def render(self) -> Text:
        width, height = self.app.size
        needs = f"warlog needs {LEAST_WIDTH}×{LEAST_HEIGHT}, and it is {width}×{height}."
        return Text(f"This window is too small.\n{needs}\nMake it larger to go on.", justify="center")


class Page(Screen[R], Generic[R], inherit_bindings=False):
    AUTO_FOCUS = ""
    KEYS = DIALOG_KEYS
    LEAST_SIZE = (LEAST_WIDTH, LEAST_HEIGHT)
    BANNER_ROW: int | None = 0  # where a question that comes unasked is drawn; None is the bottom
    COMES_UNASKED = False  # it opens by itself, so keys that were typed ahead are not meant for it
    WAITS: ClassVar[Mapping[Action, float]] = {}  # seconds to hold a letter whose action is hard to undo
    field: Widget | None = None  # the input or list that is offered each key first
    shown_at = float("inf")
    pressed_at: float | None = None  # of the key that is being carried out

    @property
    def look(self) -> Look:
        return cast(AppState, self.app).look

    @property
    def input_memory(self) -> InputMemory:
        return cast(AppState, self.app).input_memory

    @property
    def keys(self) -> Keymap:
        return self.KEYS

    @property
    def is_busy(self) -> bool:
        """Whether the last key has yet to have its effect."""
        return False

    @property
    def is_typing(self) -> bool:
        return isinstance(self.field, Input)

    @property
    def can_chat(self) -> bool:
        return False

    @property
    def is_ready(self) -> bool:
        return self.is_mounted or self.app.return_code is not None

    @property
    def is_open(self) -> bool:
        """A closed page loses its widgets while messages for it may still be on their way."""
        return self in self.app.screen_stack

    @property
    def is_too_small(self) -> bool:
        return self.app.size.width < self.LEAST_SIZE[0] or self.app.size.height < self.LEAST_SIZE[1]

    def compose(self) -> ComposeResult:
        yield from self.parts()
        yield Lines(id="question", margin=1)
        yield TooSmall()

    def parts(self) -> ComposeResult:
        yield from ()

    def perform(self, action: Action) -> None:
        """Carry out the action of a key or a click."""

    def redraw(self) -> None:
        pass

    def show_question(self) -> None:
        question = cast(AppState, self.app).question if self is self.app.screen else None
        for lines in self.query("#question").results(Lines):  # none until the page is composed
            lines.show(banner(question, self.app.size.width - 2) if question else [])
            at_bottom = self.app.size.height - len(lines.lines)
            lines.styles.offset = (0, at_bottom if self.BANNER_ROW is None else self.BANNER_ROW)

    def on_screen_resume(self) -> None:
        self.show_question()

    on_screen_suspend = on_screen_resume

    def interrupt(self) -> None:
        """Handle Ctrl-C."""
        self.perform(Do.BACK)

    def lines(self, name: str) -> Lines:
        return self.get_widget_by_id(name, Lines)

    def leave(self, result: R) -> None:
        """Close this screen, and whatever is open on top of it. Their work stops before their widgets go."""
        if self.is_open:
            stack = self.app.screen_stack
            for page in stack[stack.index(self) :]:
                self.workers.cancel_node(page)
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)

    def complain(self, text: str = "") -> None:
        """Say why a key did nothing, until the next one."""

    def action_of(self, key: str) -> Action | None:
        return next(iter(self.keys.actions(key)), None)

    def wait_for_word(self, key: str) -> float:
        return self.WAITS.get(action, 0) if (action := self.action_of(key)) else 0

    def press(self, key: str) -> bool:
        """Whether the key means anything here."""
        if (action := self.action_of(key)) is None:
            self.complain(self.unknown(key))
        else:
            self.perform(action)
        return action is not None

    def unknown(self, key: str) -> str:
        if len(key) == 1 and key.isalpha() and "LATIN" not in unicodedata.name(key, ""):
            return f"{key} is not a key: switch to a Latin keyboard layout."
        return f"{key_name(key)} is not a key here."

    def press_at(self, key: str, at: float) -> bool:
        self.complain()
        self.pressed_at = at
        try:
            return self.press(key)
        finally:
            self.pressed_at = None

    async def take_key(self, stroke: Keystroke, at: float) -> bool:
        self.set_focus(self.field)
        if stroke.typed and self.is_typing:
            self.paste(stroke.typed)
            return True
        return await self._is_taken_by_field(stroke.key) or self.press_at(stroke.name, at)

    def paste(self, text: str) -> None:
        if isinstance(field := self.field, Input):
            start, end = sorted(field.selection)
            room = (field.max_length or len(text)) - len(field.value) + end - start
            field.replace(" ".join(text.splitlines())[:room], start, end)
        else:
            self.complain("There is nowhere to paste text here.")

    async def _is_taken_by_field(self, key: str) -> bool:
        bound = self.active_bindings.get(key) if self.field and key != "enter" else None
        return bound is not None and await self.app.run_action(bound.binding.action, bound.node)

    def on_lines_pressed(self, event: Lines.Pressed) -> None:
        event.stop()
        if isinstance(event.action, Reply):
            cast(AppState, self.app).answer(event.action)
        else:
            self.perform(event.action)

    def on_mount(self) -> None:
        self.shown_at = time.perf_counter()
        self.set_focus(self.field)
        self.redraw()

    def on_resize(self) -> None:
        self.query_one(TooSmall).display = self.is_too_small
        self.show_question()
        self.redraw()

"""What every screen shares: keys arrive by one door and in order, and a small window gets a notice."""

import asyncio
from typing import Generic, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from warlog.client.presentation.actions import Action, Do
from warlog.client.tui.keys import DIALOG_KEYS
from warlog.client.tui.palette import Look
from warlog.client.tui.widgets.lines import Lines

LEAST_WIDTH, LEAST_HEIGHT = 80, 24

R = TypeVar("R")


class PagedApp(App[None], inherit_bindings=False):
    look: Look

    async def on_event(self, event: events.Event) -> None:
        """Textual would queue a key for whichever widget has the focus, and let later ones overtake it."""
        if not isinstance(event, events.Key):
            await super().on_event(event)
            return
        while not (page := cast(Page[object], self.screen)).is_ready:
            await asyncio.sleep(0.005)
        await page.take_key(event)


class TooSmall(Widget):
    def render(self) -> Text:
        width, height = self.app.size
        needs = f"warlog needs {LEAST_WIDTH}×{LEAST_HEIGHT}, and it is {width}×{height}."
        return Text(f"This window is too small.\n{needs}\nMake it larger to go on.", justify="center")


class Page(Screen[R], Generic[R], inherit_bindings=False):
    AUTO_FOCUS = ""
    KEYS = DIALOG_KEYS
    LEAST_SIZE = (LEAST_WIDTH, LEAST_HEIGHT)
    field: Widget | None = None  # the input or list that has the first say on a key

    @property
    def look(self) -> Look:
        return cast(PagedApp, self.app).look

    @property
    def is_ready(self) -> bool:
        return self.is_mounted or self.app.return_code is not None

    @property
    def is_too_small(self) -> bool:
        return self.app.size.width < self.LEAST_SIZE[0] or self.app.size.height < self.LEAST_SIZE[1]

    def compose(self) -> ComposeResult:
        yield from self.parts()
        yield TooSmall()

    def parts(self) -> ComposeResult:
        yield from ()

    def perform(self, action: Action) -> None:
        """Of a key, or of something clicked."""

    def redraw(self) -> None:
        pass

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.perform(Do.BACK)

    def lines(self, name: str) -> Lines:
        return self.get_widget_by_id(name, Lines)

    def leave(self, result: R) -> None:
        """Close this screen, and whatever is open on top of it."""
        if self in self.app.screen_stack:
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)

    def press(self, key: str) -> None:
        for action in self.KEYS.actions(key)[:1]:
            self.perform(action)

    async def take_key(self, event: events.Key) -> None:
        typed = event.character if event.is_printable else None
        self.set_focus(self.field)
        if event.key in ("ctrl+c", "ctrl+q"):
            self.interrupt()
        elif self.is_too_small and typed != "q":
            pass  # nothing is chosen blind
        elif typed and isinstance(self.field, Input):
            self.field.replace(typed, *self.field.selection)
        elif not await self._is_taken_by_field(event.key):
            self.press(typed if typed and typed != " " else event.key)

    async def _is_taken_by_field(self, key: str) -> bool:
        bound = self.active_bindings.get(key) if self.field and key != "enter" else None
        return bound is not None and await self.app.run_action(bound.binding.action, bound.node)

    def on_lines_pressed(self, event: Lines.Pressed) -> None:
        event.stop()
        self.perform(event.action)

    def on_mount(self) -> None:
        self.set_focus(self.field)
        self.redraw()

    def on_resize(self) -> None:
        self.query_one(TooSmall).display = self.is_too_small
        self.redraw()

"""What every screen shares: keys and clicks arrive by one door, and a small window gets a notice."""

from typing import TYPE_CHECKING, Generic, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from warlog.client.tui.palette import Look
from warlog.client.tui.widgets.lines import Lines

if TYPE_CHECKING:
    from warlog.client.tui.app import WarlogApp

LEAST_WIDTH, LEAST_HEIGHT = 80, 24

R = TypeVar("R")


class TooSmall(Widget):
    def render(self) -> Text:
        width, height = self.app.size
        needs = f"warlog needs {LEAST_WIDTH}×{LEAST_HEIGHT}, and it is {width}×{height}."
        return Text(f"This window is too small.\n{needs}\nMake it larger to go on.", justify="center")


class Page(Screen[R], Generic[R], inherit_bindings=False):
    AUTO_FOCUS = "Input, OptionList, VerticalScroll"
    LEAST_SIZE = (LEAST_WIDTH, LEAST_HEIGHT)

    @property
    def warlog(self) -> "WarlogApp":
        return cast("WarlogApp", self.app)

    @property
    def look(self) -> Look:
        return self.warlog.look

    @property
    def is_too_small(self) -> bool:
        return self.app.size.width < self.LEAST_SIZE[0] or self.app.size.height < self.LEAST_SIZE[1]

    def compose(self) -> ComposeResult:
        yield from self.parts()
        yield TooSmall()

    def parts(self) -> ComposeResult:
        yield from ()

    def press(self, key: str) -> None:
        """A printable character, a key's name, or the action of something clicked."""

    def redraw(self) -> None:
        pass

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.press("escape")

    def lines(self, name: str) -> Lines:
        return self.get_widget_by_id(name, Lines)

    def leave(self, result: R) -> None:
        """Close this screen, and whatever is open on top of it."""
        if self in self.app.screen_stack:
            while self.app.screen is not self:
                self.app.pop_screen()
            self.dismiss(result)

    def on_key(self, event: events.Key) -> None:
        printable = event.character if event.is_printable and event.key != "space" else None
        if not self.is_too_small or printable == "q":
            self.press(printable or event.key)
        if self.focused is None or self.app.screen is not self:
            event.stop()  # or the Enter that closed this screen would also act on the next

    def on_lines_pressed(self, event: Lines.Pressed) -> None:
        event.stop()
        self.press(event.action)

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.query_one(TooSmall).display = self.is_too_small
        if self.is_too_small:
            self.set_focus(None)  # nothing is chosen blind
        elif self.focused is None:
            self.focus_next()
        self.redraw()

"""The one widget behind every strip and panel: lines of styled text, some of it clickable."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget


class Lines(Widget, can_focus=False):
    """It is as high as its lines."""

    ALLOW_SELECT = False

    class Pressed(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self, lines: Sequence[Text] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines = list(lines)
        self.styles.height = len(self.lines)

    def show(self, lines: Sequence[Text]) -> None:
        if len(lines) != len(self.lines):
            self.styles.height = len(lines)
        elif list(lines) == self.lines:
            return
        self.lines = list(lines)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        base, line = self.rich_style, self.lines[y] if y < len(self.lines) else Text()
        segments = Segment.apply_style(line.render(self.app.console), base)
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            event.stop()
            self.post_message(self.Pressed(action))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Sliders, whose actions start with "=", also follow a drag."""
        if event.button == 1 and (action := event.style.meta.get("action", "")).startswith("="):
            self.post_message(self.Pressed(action))

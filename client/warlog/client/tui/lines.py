"""The one widget behind every strip and panel: lines of styled text, some of it clickable."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from warlog.client.tui.ink import AXIS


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
        before, self.lines = self.lines, list(lines)
        if len(lines) != len(before):
            self.styles.height = len(lines)
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != before[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        base, line = self.rich_style, self.lines[y] if y < len(self.lines) else Text()
        segments = Segment.apply_style(line.render(self.app.console), base)
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def on_click(self, event: events.Click) -> None:
        if action := self._action_at(event):
            event.stop()
            self.post_message(self.Pressed(action))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Sliders and scales, whose actions start with "=", also follow a drag."""
        if event.button == 1 and (action := self._action_at(event)).startswith("="):
            self.post_message(self.Pressed(action))

    def _action_at(self, event: events.MouseEvent) -> str:
        if (action := str(event.style.meta.get("action", ""))) != AXIS:
            return action
        x, y = event.offset - self.gutter.top_left
        for line in self.lines[y : y + 1]:
            for start, end, style in line.spans:
                if isinstance(style, Style) and style.meta.get("action") == AXIS:
                    return f"={round(1000 * max(0, x - cell_len(line.plain[:start])) / (end - start - 1))}"
        return ""

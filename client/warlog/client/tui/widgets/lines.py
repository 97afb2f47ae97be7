"""The one widget behind every strip and panel: lines of styled text, some of it clickable."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip

from warlog.client.presentation.core.actions import Action, Amount, Seek
from warlog.client.tui.styled import SCALE
from warlog.client.tui.widgets.rows import Rows


class Lines(Rows):
    """It is as high as its lines, and leaves `margin` columns blank on their left."""

    class Pressed(Message):
        def __init__(self, action: Action) -> None:
            super().__init__()
            self.action = action

    def __init__(self, lines: Sequence[Text] = (), *, id: str | None = None, margin: int = 0) -> None:
        super().__init__(id=id)
        self.lines, self._margin = list(lines), margin
        self.styles.height = len(self.lines)

    def show(self, lines: Sequence[Text]) -> None:
        before, self.lines = self.lines, list(lines)
        if len(lines) != len(before):
            self.styles.height = len(lines)
            self.refresh()
        else:
            self.refresh_rows(y for y, line in enumerate(lines) if line != before[y])

    def paint(self, y: int, width: int) -> Strip:
        base, line = self.rich_style, self.lines[y] if y < len(self.lines) else Text()
        segments = Segment.apply_style([Segment(" " * self._margin), *line.render(self.app.console)], base)
        return Strip(Segment.adjust_line_length(list(filter(None, segments)), width, base), width)

    def on_click(self, event: events.Click) -> None:
        if action := self._action_at(event):
            event.stop()
            self.post_message(self.Pressed(action))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Sliders and scales also follow a drag."""
        if event.button == 1 and isinstance(action := self._action_at(event), Amount | Seek):
            self.post_message(self.Pressed(action))

    def _action_at(self, event: events.MouseEvent) -> Action | None:
        if "scale" not in event.style.meta:
            return event.style.meta.get("action")
        for line in self.lines[event.y : event.y + 1]:
            for start, end, style in line.spans:
                if style == SCALE:
                    return Seek(
                        max(0, event.x - self._margin - cell_len(line.plain[:start])) / (end - start - 1)
                    )
        return None

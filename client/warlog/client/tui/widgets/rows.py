"""The base of the widgets that paint their own rows."""

from collections.abc import Iterable

from textual.geometry import Region
from textual.widget import Widget


class Rows(Widget, can_focus=False):
    ALLOW_SELECT = False

    def refresh_rows(self, rows: Iterable[int]) -> None:
        width, height = self.size
        if regions := [Region(0, y, width, 1) for y in rows if 0 <= y < height]:
            self.refresh(*regions)

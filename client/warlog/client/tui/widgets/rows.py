"""The base of the widgets that paint their own rows."""

from collections.abc import Iterable
from typing import Any, Self

from textual.filter import ANSIToTruecolor
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


class Rows(Widget, can_focus=False):
    """It keeps each row until that is refreshed.

    It has no border, padding or opacity, and uses none of the terminal's own colours, so it can skip the
    work that Textual does on every row to allow for those.
    """

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        self._kept: dict[int, Strip] = {}
        super().__init__(id=id)

    def paint(self, y: int, width: int) -> Strip:
        raise NotImplementedError

    def refresh_rows(self, rows: Iterable[int]) -> None:
        width, height = self.size
        if regions := [Region(0, y, width, 1) for y in rows if 0 <= y < height]:
            self.refresh(*regions)

    def refresh(self, *regions: Region, **how: Any) -> Self:
        for y in [y for region in regions for y in region.line_range] or list(self._kept):
            self._kept.pop(y, None)
        return super().refresh(*regions, **how)

    def render_lines(self, crop: Region) -> list[Strip]:
        width = self.size.width
        filters = [each for each in self.get_line_filters() if not isinstance(each, ANSIToTruecolor)]
        for y in crop.line_range:
            if y not in self._kept or self._kept[y].cell_length != width:
                self._kept[y] = self.paint(y, width)
                for each in filters:
                    self._kept[y] = self._kept[y].apply_filter(each, self.background_colors[1])
        return [self._kept[y].crop(crop.x, crop.right) for y in crop.line_range]

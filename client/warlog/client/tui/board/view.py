"""The board as a widget: it centres or pans the picture and reports clicks."""

import asyncio
from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Offset, Region, Size, clamp
from textual.message import Message
from textual.strip import Strip

from warlog.client.drawing import draw, fixed_picture
from warlog.client.drawing.picture import Label, Picture
from warlog.client.presentation.core.actions import Pick
from warlog.client.presentation.core.scene import Scene
from warlog.client.tui.board.paint import Painter, Window
from warlog.client.tui.board.pens import Pen, glyphs, style_of
from warlog.client.tui.palette import INK, KEY, LANE, SEA, Look
from warlog.client.tui.widgets.lines import Lines
from warlog.client.tui.widgets.rows import Rows
from warlog.rules.board import Board

_WHEEL_ROWS = 3
_MARGIN = Offset(10, 3)  # how much is kept in view round the action
_COAST_ROWS = 1  # at the foot of a ready-made picture; they are left out rather than panned to


class BoardView(Rows):
    DEFAULT_CSS = "BoardView { width: 1fr; height: 1fr; }"

    class LaidOut(Message):
        """A new picture is ready, so short names and the size of the inset may have changed."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._sea = style_of(Pen(LANE, SEA), look.mono)
        self._scene: Scene | None = None
        self._painter: Painter | None = None
        self._inset: Sequence[Text] = ()
        self._growing = False
        self._spare_rows = 0
        self._room = Size()  # the widget's size, which Textual would work out afresh each time
        self._corner = Offset()  # the cell of the picture at the widget's top left
        self._grip: Offset | None = None  # the cell of the picture that the mouse is holding
        self._dragged = False
        self._signs: list[tuple[Region, str, Offset]] = []

    def show(self, scene: Scene, inset: Sequence[Text] = ()) -> None:
        """`inset` is for the open sea at the bottom left."""
        before, self._scene = self._scene, scene
        old_inset, self._inset = self._inset, inset
        if before is None or before.board != scene.board:
            self._painter = None
            self._lay_out()
        elif self._painter:
            self._follow(_news(before, scene))
            stale = self._painter.show(scene, self.window)
            if inset != old_inset:
                sea = self._painter.picture.inset
                stale.update(range(sea.cell[1], sea.cell[1] + sea.height))
            self.refresh_rows(row - self._corner.y for row in stale)

    @property
    def window(self) -> Window:
        assert self._painter
        (left, top), (width, height), picture = self._corner, self._room, self._painter.picture
        return Window(
            range(max(left, 0), min(left + width, picture.width)),
            range(max(top, 0), min(top + height, picture.height)),
        )

    @property
    def inset_size(self) -> tuple[int, int]:
        if self._painter is None or self.can_pan:
            return 0, 0
        sea = self._painter.picture.inset
        return sea.width, min(sea.height, self._room.height - sea.cell[1])

    @property
    def can_pan(self) -> bool:
        picture = self._painter.picture if self._painter else None
        return picture is not None and (
            picture.width > self._room.width or self._rows_of(picture) > self._room.height
        )

    def _rows_of(self, picture: Picture) -> int:
        is_cropped = 0 < picture.height - self._room.height <= self._spare_rows
        return self._room.height if is_cropped else picture.height

    @property
    def labels(self) -> tuple[Label, ...]:
        """There are none until the picture is ready."""
        return self._painter.picture.labels if self._painter else ()

    @property
    def picture(self) -> Picture | None:
        return self._painter.picture if self._painter else None

    def centre_on(self, territory: int) -> None:
        if picture := self.picture:
            middle = Offset(self._room.width // 2, self._room.height // 2)
            self.pan(*(Offset(*picture.centres[territory]) - middle - self._corner))

    def label_regions(self) -> list[Region]:
        """By territory, in the widget's cells, with room for a mark on either side."""
        return [Region(each.column - 1, each.row, each.width + 2, 2) - self._corner for each in self.labels]

    def towards(self, territory: int, dx: int, dy: int) -> int:
        return self._painter.picture.towards(territory, dx, dy) if self._painter else territory

    def pan(self, dx: int, dy: int) -> None:
        """Move the view by so many columns and rows. A picture that fits stays in the middle."""
        if self._painter is None:
            return
        before, picture = self._corner, self._painter.picture
        self._corner = Offset(
            _kept_in(before.x + dx, picture.width, self._room.width),
            _kept_in(before.y + dy, self._rows_of(picture), self._room.height),
        )
        if self._corner != before:
            self.refresh()

    def on_resize(self) -> None:
        self._room = self.size
        self._lay_out()

    def _lay_out(self) -> None:
        if self._scene is None or not self._room.area:
            return
        board = self._scene.board
        picture = fixed_picture(board, self._room.width, self._room.height + _COAST_ROWS)
        self._spare_rows = _COAST_ROWS if picture else 0
        if picture:
            self._adopt(self._painter_for(board, picture))
            return
        self.pan(0, 0)
        self.refresh()
        if not self._growing:
            self._growing = True
            self.run_worker(self._grow())

    async def _grow(self) -> None:
        """One picture at a time and off the screen's thread, however often the window is resized."""
        try:
            while self._scene and self._room.area:
                board, size = self._scene.board, self._room
                picture = await asyncio.to_thread(draw, board, *size)
                painter = await asyncio.to_thread(self._painter_for, board, picture)
                if (board, size) == (self._scene.board, self._room):
                    self._adopt(painter)
                    return
        finally:
            self._growing = False

    def _painter_for(self, board: Board, picture: Picture) -> Painter:
        painter = self._painter
        return painter if painter and painter.picture is picture else Painter(board, picture, self._look)

    def _adopt(self, painter: Painter) -> None:
        assert self._scene
        if painter is not self._painter:
            self._painter = painter
            self._corner = Offset(painter.picture.width // 2, painter.picture.height // 2)
            self._corner -= Offset(self._room.width // 2, self._room.height // 2)
        self.pan(0, 0)
        self._follow(_news(None, self._scene))
        self.refresh()
        self.post_message(self.LaidOut())

    def _follow(self, territories: list[int]) -> None:
        """Bring these into view. If they lie too far apart, the last ones win."""
        if self._painter is None or self._grip is not None:
            return
        width, height = self._room
        for territory in territories:
            label = self._painter.picture.labels[territory]
            margin = Offset(min(_MARGIN.x, width // 8), min(_MARGIN.y, height // 6))
            wanted = Region(label.column, label.row, label.width, 2).grow((margin.y, margin.x) * 2)
            self.pan(*Region.get_scroll_to_visible(Region(*self._corner, width, height), wanted))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painter and self._scene and self.window != self._painter.window:
            self._painter.show(self._scene, self.window)
        self._signs = self._edge_signs()
        return super().render_lines(crop)

    def paint(self, y: int, width: int) -> Strip:
        if self._painter is None:
            waiting = self._scene is not None and y == self._room.height // 2
            return Strip([Segment(("Drawing the map..." if waiting else "").center(width), self._sea)])
        (columns, rows), row = self._painter.window, self._corner.y + y
        if row not in rows:
            return Strip.blank(width, self._sea)
        before = columns.start - self._corner.x
        west, east = (Segment(" " * cells, self._sea) for cells in (before, width - before - len(columns)))
        strip = self._with_inset(Strip(filter(None, (west, *self._painter.row(row), east)), width), row)
        for place, text, _ in self._signs:
            if place.y == y:
                hint = Segment(text, style_of(Pen(KEY, INK, bold=True), self._look.mono))
                strip = _spliced(strip, place.x, Strip([hint]))
        return strip

    def _with_inset(self, strip: Strip, row: int) -> Strip:
        assert self._painter and self._scene
        (left, top), (width, height) = self._painter.picture.inset.cell, self.inset_size
        lines = self._inset[:height]
        index = row - (top + height - len(lines))
        if not 0 <= index < len(lines):
            return strip
        console = self.app.console
        segments = Segment.apply_style(
            lines[index].render(console), self._sea + console.get_style(lines[index].style, default=Style())
        )
        return _spliced(strip, left - self._corner.x, Strip(segments).crop(0, width))

    def _edge_signs(self) -> list[tuple[Region, str, Offset]]:
        """A sign on each edge that has more beyond it, and how far a click on it pans."""
        if self._painter is None or not self.can_pan:
            return []
        (width, height), (left, top), picture = self._room, self._corner, self._painter.picture
        rows = self._rows_of(picture)
        edges = (
            (left > 0, 0, height // 2, "◂ ", Offset(-(width // 2), 0)),
            (left + width < picture.width, width - 2, height // 2, " ▸", Offset(width // 2, 0)),
            (top > 0, width // 2 - 4, 0, " ▴ more ", Offset(0, -(height // 2))),
            (top + height < rows, width // 2 - 4, height - 1, " ▾ more ", Offset(0, height // 2)),
        )
        return [
            (Region(x, y, len(text), 1), "".join(glyphs(text, self._look)), step)
            for more, x, y, text, step in edges
            if more and x >= 0
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._dragged = False
        if self.can_pan:
            self._grip = self._corner + event.offset
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip is not None:
            dx, dy = self._grip - event.offset - self._corner
            # A hand that slips by one cell still meant to click.
            self._dragged = self._dragged or abs(dx) > 1 or abs(dy) > 1
            if self._dragged:
                self.pan(dx, dy)

    def on_mouse_up(self) -> None:
        self._grip = None
        self.release_mouse()

    def on_mouse_release(self) -> None:
        self._grip = None

    def on_click(self, event: events.Click) -> None:
        if self._painter is None or self._dragged:
            return
        for place, _, step in self._signs:
            if place.contains_point(event.offset):
                self.pan(*step)
                return
        territory = self._painter.picture.territory_at(*(self._corner + event.offset))
        if territory is not None:
            event.stop()
            self.post_message(Lines.Pressed(Pick(territory, event.button != 1)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(-_WHEEL_ROWS, sideways=event.shift or event.ctrl)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(_WHEEL_ROWS, sideways=event.shift or event.ctrl)

    def on_mouse_scroll_left(self) -> None:
        self._wheel(-_WHEEL_ROWS, sideways=True)

    def on_mouse_scroll_right(self) -> None:
        self._wheel(_WHEEL_ROWS, sideways=True)

    def _wheel(self, rows: int, sideways: bool) -> None:
        if sideways or (self._painter and self._rows_of(self._painter.picture) <= self._room.height):
            self.pan(2 * rows, 0)
        else:
            self.pan(0, rows)


def _kept_in(start: int, length: int, window: int) -> int:
    return -((window - length) // 2) if length <= window else clamp(start, 0, length - window)


def _news(before: Scene | None, scene: Scene) -> list[int]:
    """The newly selected or changed territories, least important first. Only these pan the view."""
    found: list[int | None] = []
    if before is None or scene.source != before.source:
        found += [*(target for target, _ in scene.targets if scene.source is not None), scene.source]
    if before is None or scene.path != before.path:
        found += scene.path
    if before is None or scene.plan != before.plan:
        found += [territory for move in reversed(scene.plan) for territory in move]
    if before is None or scene.chosen != before.chosen:
        found.append(scene.chosen)
    if before is None or scene.cursor != before.cursor:
        found.append(scene.cursor)
    if before is None or scene.lost != before.lost or before.cursor is None is not scene.cursor:
        found += reversed(scene.lost)  # also as the turn starts, when the cursor would pan away from it
    if before is None or scene.flash != before.flash:
        found += scene.flash if before or not scene.lost else ()
    return [territory for territory in found if territory is not None]


def _spliced(strip: Strip, column: int, piece: Strip) -> Strip:
    return Strip.join([strip.crop(0, column), piece, strip.crop(column + piece.cell_length)])

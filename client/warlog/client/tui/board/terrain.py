"""Turns a picture into the glyphs that stay the same all game: coasts, borders and lanes."""

from collections.abc import Iterator
from enum import IntEnum

from warlog.client.drawing.picture import WATER, Cell, Lane, Picture
from warlog.client.tui.board.pens import glyphs
from warlog.client.tui.palette import Look
from warlog.rules.board import Board

_ARROWS = {(-1, 0): "◂", (1, 0): "▸", (0, -1): "▴", (0, 1): "▾"}
# By the sum of a lane's two ways out of a cell; straight pieces sum to nothing.
_CORNERS = {(1, 1): "╭╔", (-1, 1): "╮╗", (1, -1): "╰╚", (-1, -1): "╯╝"}


class SurfaceKind(IntEnum):
    SEA = 0
    LAND = 1
    UNDERLINED = 2  # land with a border beneath it
    LOWER_HALF = 3
    UPPER_HALF = 4
    LANE = 5
    PORTAL = 6
    CAPTION = 7
    NAME = 8
    ARMIES = 9
    UNDERLINED_NAME = 10
    UNDERLINED_ARMIES = 11


Surface = tuple[SurfaceKind, int]  # and the territory, lane, portal or continent that it is part of
OPEN_SEA: Surface = (SurfaceKind.SEA, 0)


class Terrain:
    def __init__(self, board: Board, picture: Picture, look: Look) -> None:
        self.picture = picture
        self.glyphs = [[" "] * picture.width for _ in range(picture.height)]
        self.surfaces = [[OPEN_SEA] * picture.width for _ in range(picture.height)]
        self.above_border: set[Cell] = set()  # text written here has to carry the border as an underline
        self._look = look
        self._continents = [territory.continent for territory in board.territories]
        self._boxes = {
            (label.column + x, label.row + y)
            for label in picture.labels
            for x in range(label.width)
            for y in (0, 1)
        }
        self._draw_land()
        for index, lane in enumerate(picture.lanes):
            self._draw_lane(index, lane)
        for index, portal in enumerate(picture.portals):
            self._write(portal.cell, portal.text, (SurfaceKind.PORTAL, index))
        for caption in picture.captions:
            self._write(caption.cell, caption.text, (SurfaceKind.CAPTION, caption.continent))
        self._draw_borders()
        self.rooms = [
            (self._room(territory, label.row), self._room(territory, label.row + 1))
            for territory, label in enumerate(picture.labels)
        ]

    def _room(self, territory: int, row: int) -> range:
        """The columns that a row of a label may spread over."""
        label = self.picture.labels[territory]
        own = ((SurfaceKind.LAND, territory), (SurfaceKind.UNDERLINED, territory))
        left, right = label.column, label.column + label.width
        while left > 0 and self.surfaces[row][left - 1] in own:
            left -= 1
        while right < self.picture.width and self.surfaces[row][right] in own:
            right += 1
        return range(left, right)

    def _write(self, cell: Cell, text: str, surface: Surface) -> None:
        for column, glyph in enumerate(glyphs(text, self._look), cell[0]):
            self.glyphs[cell[1]][column] = glyph
            self.surfaces[cell[1]][column] = surface

    def _draw_land(self) -> None:
        pixels = self.picture.pixels
        for row in range(self.picture.height):
            for column, (upper, lower) in enumerate(zip(pixels[2 * row], pixels[2 * row + 1], strict=True)):
                if upper == lower != WATER:
                    self.surfaces[row][column] = (SurfaceKind.LAND, upper)
                elif lower != WATER:
                    self._write((column, row), "▄", (SurfaceKind.LOWER_HALF, lower))
                elif upper != WATER:
                    # "▀" leaves a sliver in many fonts, so the sea is painted over land instead.
                    self._write(
                        (column, row), "▀" if self._look.ascii else "▄", (SurfaceKind.UPPER_HALF, upper)
                    )

    def _draw_lane(self, index: int, lane: Lane) -> None:
        double = self._continents[lane.start] != self._continents[lane.end]
        for before, cell, after in zip(lane.cells, lane.cells[1:], lane.cells[2:], strict=False):
            back, on = ((other[0] - cell[0], other[1] - cell[1]) for other in (before, after))
            if leap := next((x for x, _ in (back, on) if abs(x) > 1), 0):
                glyph = "◂" if leap > 0 else "▸"  # round the back of the world
            elif lane.one_way and after == lane.cells[-1]:
                glyph = _ARROWS[on]
            else:
                glyph = _CORNERS.get((back[0] + on[0], back[1] + on[1]), "─═" if on[0] else "│║")[double]
            self._write(cell, glyph, (SurfaceKind.LANE, index))

    def _draw_borders(self) -> None:
        """A cell holds one glyph, so each piece of border goes on whichever side has room."""
        floors = dict(self._edges(0, 1))
        self.above_border = set(floors)
        blocks = self._look.block_borders
        # A black bar on white land would look like a strait.
        right, left, floor = "▒▒▒" if self._look.mono else "▐▌▂"
        for (x, y), thick in self._edges(1, 0):
            sides = [((x, y), right if thick else "▕"), ((x + 1, y), left if thick else "▏")]
            if blocks or floors.get((x, y)):
                sides.sort(key=lambda side: side[0] in floors)
            if not self._mark(sides):
                self._mark([((x, y), "▕"), ((x + 1, y), "▏")], over_labels=True)
        for (x, y), thick in floors.items():
            kind, territory = self.surfaces[y][x]
            if (thick or blocks) and self._mark([((x, y), floor if thick else "▁")]):
                continue
            if (blocks or kind is not SurfaceKind.LAND) and self._mark([((x, y + 1), "▔")]):
                self.above_border.remove((x, y))
            elif kind is SurfaceKind.LAND:
                self.surfaces[y][x] = (SurfaceKind.UNDERLINED, territory)

    def _edges(self, dx: int, dy: int) -> Iterator[tuple[Cell, bool]]:
        """Cells with another territory to the right or below, and whether a continent ends there."""
        pixels = self.picture.pixels
        for row in range(self.picture.height - dy):
            halves = (2 * row + 1,) if dy else (2 * row, 2 * row + 1)
            found = {
                column: self._continents[here] != self._continents[there]
                for y in halves
                for column, (here, there) in enumerate(zip(pixels[y], pixels[y + dy][dx:], strict=False))
                if here != there and here != WATER != there
            }
            yield from (((column, row), thick) for column, thick in sorted(found.items()))

    def _mark(self, sides: list[tuple[Cell, str]], over_labels: bool = False) -> bool:
        for (x, y), glyph in sides:
            free = self.glyphs[y][x] == " " and self.surfaces[y][x][0] is SurfaceKind.LAND
            if free and (over_labels or (x, y) not in self._boxes):
                self._write((x, y), glyph, self.surfaces[y][x])
                return True
        return False

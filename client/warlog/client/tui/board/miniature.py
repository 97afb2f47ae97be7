"""A whole picture shrunk to fit the window: owners, the largest armies, and the part that was in view."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.style import Style
from rich.text import Text

from warlog.client.drawing.picture import WATER, Cell, Picture
from warlog.client.presentation.text.narration import figure
from warlog.client.tui.board.labels import LOST_SIGN
from warlog.client.tui.board.paint import Window
from warlog.client.tui.board.pens import Pen, style_of
from warlog.client.tui.palette import BLACK, INK, KEY, SEA, WHITE, Tone
from warlog.client.tui.view import TerminalView

_MOST_STRETCH = 1.8  # to fill the window
_CELLS_FOR_A_FIGURE = 70  # so that figures hide little of the land
_CELLS_FOR_EVERY_FIGURE = 20  # a territory; with so many, none is left out
_MOST_IN_TWO_TONES = 6  # players; with more, one's dim tone would pass for another's plain one


class Miniature:
    def __init__(self, picture: Picture, width: int, height: int) -> None:
        across, down = min(1, width / picture.width), min(1, height / picture.height)
        self.width = max(1, round(picture.width * min(across, down * _MOST_STRETCH)))
        self.height = max(1, round(picture.height * min(down, across * _MOST_STRETCH)))
        self._picture = picture
        columns = [int((x + 0.5) * picture.width / self.width) for x in range(self.width)]
        rows = [picture.pixels[int((y + 0.5) * picture.height / self.height)] for y in range(2 * self.height)]
        self._pixels = [[row[column] for column in columns] for row in rows]
        for territory, (column, row) in enumerate(picture.centres):  # however small, it keeps a pixel
            self._pixels[(2 * row + 1) * self.height // picture.height][self.cell((column, row))[0]] = (
                territory
            )

    def cell(self, of_picture: Cell) -> Cell:
        (column, row), picture = of_picture, self._picture
        return column * self.width // picture.width, (2 * row + 1) * self.height // picture.height // 2

    def nearest(self, x: int, y: int) -> int:
        """The territory in a cell, or the closest one to open sea."""
        if 0 <= x < self.width and 0 <= y < self.height and (found := self._land(x, y)) != WATER:
            return found
        cells = [self.cell(centre) for centre in self._picture.centres]
        return min(range(len(cells)), key=lambda t: abs(cells[t][0] - x) + 2 * abs(cells[t][1] - y))

    def _land(self, x: int, y: int) -> int:
        return max(self._pixels[2 * y][x], self._pixels[2 * y + 1][x])

    def figures(self, view: TerminalView, cursor: int) -> dict[Cell, tuple[str, int]]:
        """A character and its territory, for each cell that is written over."""
        written: dict[Cell, tuple[str, int]] = {}
        position = view.state.position
        for territory in dict.fromkeys([cursor, *view.lost, *self._counted(view)]):
            owner, armies = position.owners[territory], position.armies[territory]
            text = ("" if owner is None else view.mark(owner).plain) + ("" if armies == 0 else figure(armies))
            text = LOST_SIGN + text if territory in view.lost else text
            text = f"[{text}]" if territory == cursor else text
            x, middle = self.cell(self._picture.centres[territory])
            left = max(0, min(self.width - len(text), x - len(text) // 2))
            beside = (y for y in (middle - 1, middle + 1) if 0 <= y < self.height)
            for y in (middle, *(y for y in beside if self._land(x, y) == territory)):
                if not any((left + n, y) in written for n in range(-1, len(text) + 1)):
                    written |= {(left + n, y): (each, territory) for n, each in enumerate(text)}
                    break
        return written

    def _counted(self, view: TerminalView) -> list[int]:
        """The territories whose armies are written, the largest first."""
        cells, count = self.width * self.height, len(self._picture.centres)
        if cells >= count * _CELLS_FOR_EVERY_FIGURE:
            return view.strongest(count)
        armies_on = view.state.position.armies_on
        # Equals are taken from all over the map, or its far end would look empty.
        largest = sorted(view.strongest(count), key=lambda t: (-armies_on(t), t % 7))
        return [t for t in largest[: max(3, cells // _CELLS_FOR_A_FIGURE)] if armies_on(t) > 1]

    def lines(self, view: TerminalView, cursor: int, window: Window) -> list[Text]:
        look, owners, figures = view.look, view.state.position.owners, self.figures(view, cursor)
        hues = [view.colour_on(territory) for territory in range(len(owners))]
        left, top = self.cell((window.columns[0], window.rows[0]))
        right, bottom = self.cell((window.columns[-1], window.rows[-1]))
        corners = {(left, top): "╭", (right, top): "╮", (left, bottom): "╰", (right, bottom): "╯"}

        def fill(territory: int) -> str:
            # Two tones, so that neighbours of one owner can mostly be told apart.
            tone = Tone(territory % 2) if len(view.state.seats) <= _MOST_IN_TWO_TONES else Tone.PLAIN
            return SEA if territory == WATER else look.land(hues[territory], tone)

        def paint(x: int, y: int) -> tuple[str, Pen]:
            if (x, y) in figures:
                glyph, territory = figures[x, y]
                colour = WHITE if territory == cursor else view.colour(owners[territory])
                is_lit = look.mono or territory == cursor
                return glyph, Pen(INK, WHITE, bold=True) if is_lit else Pen(colour, INK, bold=True)
            if (x, y) in corners:
                return corners[x, y], Pen(KEY, INK, bold=True)
            land = self._land(x, y)
            if land == WATER:
                return " ", Pen(SEA, SEA)
            if look.mono or look.ascii:
                return look.mark(hues[land]), Pen(INK, BLACK if look.mono else fill(land))
            return "▄", Pen(fill(self._pixels[2 * y + 1][x]), fill(self._pixels[2 * y][x]))

        rows = ([paint(x, y) for x in range(self.width)] for y in range(self.height))
        return [Text.assemble(*_runs(row, look.mono)) for row in rows]


def _runs(cells: Sequence[tuple[str, Pen]], mono: bool) -> Iterator[tuple[str, Style]]:
    for pen, run in groupby(cells, lambda cell: cell[1]):
        yield "".join(glyph for glyph, _ in run), style_of(pen, mono)

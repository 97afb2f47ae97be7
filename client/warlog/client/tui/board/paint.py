"""Colours the terrain for a scene. It paints only what is in view, and of that only the rows that change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from warlog.client.drawing.picture import Picture
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import UNCLAIMED_COLOUR
from warlog.client.tui.board.labels import LOST_SIGN, Appearance, LabelRow, write_label
from warlog.client.tui.board.pens import Pen, glyphs, style_of
from warlog.client.tui.board.terrain import OPEN_SEA, Surface, SurfaceKind, Terrain
from warlog.client.tui.palette import CAPTION, CONTINENT_HUES, FOG, FOG_INK, INK, LANE, SEA, WHITE, Look, Tone
from warlog.rules.board import Board

_CONTINENT_TEXTURES = " ·:~/,`;\\'+"
_FOG_TEXTURE, _FREE_TEXTURE = "╱", "·"
_LAND_KINDS = (SurfaceKind.LAND, SurfaceKind.UNDERLINED, SurfaceKind.LOWER_HALF, SurfaceKind.UPPER_HALF)
_LABEL_KINDS = (
    (SurfaceKind.NAME, SurfaceKind.UNDERLINED_NAME),
    (SurfaceKind.ARMIES, SurfaceKind.UNDERLINED_ARMIES),
)


class Window(NamedTuple):
    """A part of a picture."""

    columns: range
    rows: range


class Painter:
    def __init__(self, board: Board, picture: Picture, look: Look, texture: str = "") -> None:
        self._texture = texture  # for all land, instead of one for each continent
        self.picture = picture
        self._board = board
        self._look = look
        self._terrain = Terrain(board, picture, look)
        self._shades = _continent_shades(board)
        self._label_and_styles = lru_cache(maxsize=1024)(self._make_label_and_styles)
        self._styles = {OPEN_SEA: style_of(Pen(LANE, SEA), look.mono)}
        self._painted: dict[int, Appearance] = {}
        self._textures: dict[Surface, str] = {}
        # By row and territory: the first column and the glyphs of a label.
        self._label_rows: dict[int, dict[int, tuple[int, tuple[str, ...]]]] = defaultdict(dict)
        self._runs: dict[int, list[tuple[str, Surface]]] = {}  # by row; new colours leave them as they are
        self.window = Window(range(0), range(0))
        self._rows_in_view: dict[Surface, list[int]] = {}

    def show(self, scene: Scene, window: Window | None = None) -> set[int]:
        """Returns the rows that now look different. Without a window, the whole picture is in view."""
        stale: set[int] = set()
        window = window or Window(range(self.picture.width), range(self.picture.height))
        if window != self.window:
            self._move_to(window)
            stale.update(window.rows)
        styles = [(surface, style_of(pen, self._look.mono)) for surface, pen in self._sign_pens(scene)]
        for territory, appearance in self._appearances_in(scene, self._in_view(*_LAND_KINDS)):
            if appearance != self._painted.get(territory):
                self._painted[territory] = appearance
                label_rows, land_styles = self._label_and_styles(territory, appearance)
                stale.update(self._change_glyphs(territory, appearance, label_rows))
                styles += land_styles
        for surface, style in styles:
            if self._styles.get(surface) is not style:
                self._styles[surface] = style
                stale.update(self._rows_in_view.get(surface, ()))
        return stale

    def row(self, row: int) -> list[Segment]:
        """As much of a row as is in the window."""
        if row not in self._runs:
            self._runs[row] = list(self._cut_into_runs(row))
        return [Segment(text, self._styles[surface]) for text, surface in self._runs[row]]

    def _move_to(self, window: Window) -> None:
        self.window, self._rows_in_view, self._runs = window, {}, {}
        for row in window.rows:
            for surface in set(self._terrain.surfaces[row][window.columns.start : window.columns.stop]):
                self._rows_in_view.setdefault(surface, []).append(row)

    def _in_view(self, *kinds: SurfaceKind) -> set[int]:
        return {index for kind, index in self._rows_in_view if kind in kinds}

    def _make_label_and_styles(
        self, territory: int, appearance: Appearance
    ) -> tuple[Iterable[LabelRow], list[tuple[Surface, Style]]]:
        label_rows = write_label(self._terrain, territory, appearance, self._look)
        pens = self._land_pens(territory, appearance.fill, label_rows)
        return label_rows, [(surface, style_of(pen, self._look.mono)) for surface, pen in pens]

    def _change_glyphs(
        self, territory: int, appearance: Appearance, label_rows: Iterable[LabelRow]
    ) -> Iterator[int]:
        """Yields the rows to paint again."""
        land, texture = (SurfaceKind.LAND, territory), glyphs(appearance.texture, self._look)[0]
        if self._textures.get(land, " ") != texture:
            self._textures[land] = texture
            for row in self._rows_in_view.get(land, ()):
                self._runs.pop(row, None)
                yield row
        for row, (column, text, _) in enumerate(label_rows, self.picture.labels[territory].row):
            if self._label_rows[row].get(territory) != (column, text):
                self._label_rows[row][territory] = column, text
                self._runs.pop(row, None)
            yield row

    def _cut_into_runs(self, row: int) -> Iterator[tuple[str, Surface]]:
        terrain, left, right = self._terrain, self.window.columns.start, self.window.columns.stop
        cells, surfaces = terrain.glyphs[row][left:right], terrain.surfaces[row][left:right]
        if self._textures:
            for x, surface in enumerate(surfaces):
                if cells[x] == " ":
                    cells[x] = self._textures.get(surface, " ")
        for territory, (start, text) in self._label_rows[row].items():
            kinds = _LABEL_KINDS[row - self.picture.labels[territory].row]
            for column in range(max(start, left), min(start + len(text), right)):
                cells[column - left] = text[column - start]
                surfaces[column - left] = kinds[(column, row) in terrain.above_border], territory
        # Half of a wide character, cut by the window's edge, cannot be shown.
        cells[0], cells[-1] = cells[0] or " ", " " if cell_len(cells[-1]) > 1 else cells[-1]
        stop = 0
        for surface, run in groupby(surfaces):
            start, stop = stop, stop + len(list(run))
            yield "".join(cells[start:stop]), surface

    def _appearances_in(self, scene: Scene, territories: Iterable[int]) -> Iterator[tuple[int, Appearance]]:
        keys = dict(scene.targets) | {territory: str(step) for step, territory in enumerate(scene.steps, 1)}
        rest = Tone.DIM if keys else Tone.PLAIN
        if scene.chosen is not None:
            keys.setdefault(scene.chosen, "")
        starts = scene.starts
        keys |= dict.fromkeys(starts, "»")
        for territory in territories:
            colour, hue = scene.colours[territory], self._hue(scene, territory)
            texture = _CONTINENT_TEXTURES[CONTINENT_HUES.index(hue)] if scene.by_continent else " "
            is_fogged = scene.armies[territory] is None
            chosen, cursor = territory == scene.chosen, territory == scene.cursor
            flash = territory in scene.flash
            tone = Tone.BRIGHT if territory in keys or cursor else Tone.DIM if is_fogged else rest
            lost, is_free = territory in scene.lost, colour == UNCLAIMED_COLOUR and not scene.by_continent
            if chosen or flash or cursor:
                texture = "░" if chosen or flash or is_free else "·"
            elif lost or is_free:
                texture = LOST_SIGN if lost else _FREE_TEXTURE
            if not self._look.mono:  # with colours, land is plain unless it is in the fog or nobody's
                texture = _FREE_TEXTURE if is_free else " "
            elif self._texture:
                texture = self._texture
            appearance = Appearance(
                fill=self._look.land(hue, Tone.PALE if territory in starts or flash else tone),
                texture=_FOG_TEXTURE if is_fogged else texture,
                mark="" if colour in (UNCLAIMED_COLOUR, None) else self._look.mark(colour),
                armies=scene.armies[territory],
                key=keys.get(territory),
                chosen=chosen,
                cursor=cursor,
                flash=flash,
                capital=territory in scene.capitals,
                lost=lost,
            )
            yield territory, appearance

    def _hue(self, scene: Scene, territory: int) -> int | None:
        if scene.by_continent:
            return CONTINENT_HUES[self._shades[self._board.territories[territory].continent]]
        return scene.colours[territory]

    def _land_pens(
        self, territory: int, fill: str, label_rows: Iterable[LabelRow]
    ) -> Iterator[tuple[Surface, Pen]]:
        for (plain, underlined), (_, _, pen) in zip(_LABEL_KINDS, label_rows, strict=True):
            yield (plain, territory), pen
            yield (underlined, territory), Pen(pen.colour, pen.ground, pen.bold, underline=True)
        yield (SurfaceKind.LAND, territory), Pen(INK, fill)
        yield (SurfaceKind.UNDERLINED, territory), Pen(INK, fill, underline=True)
        yield (SurfaceKind.LOWER_HALF, territory), Pen(fill, SEA)
        yield (SurfaceKind.UPPER_HALF, territory), Pen(fill, SEA) if self._look.ascii else Pen(SEA, fill)

    def _sign_pens(self, scene: Scene) -> Iterator[tuple[Surface, Pen]]:
        moves: list[tuple[int | None, int | None]] = [(scene.source, target) for target, _ in scene.targets]
        moves += [*scene.moves, *pairwise(scene.flash)]
        lit = {*moves, *((end, start) for start, end in moves)}
        plain, bright = Pen(LANE, SEA), Pen(WHITE, SEA, bold=True)
        for index in self._in_view(SurfaceKind.LANE):
            lane = self.picture.lanes[index]
            yield (SurfaceKind.LANE, index), bright if (lane.start, lane.end) in lit else plain
        for index in self._in_view(SurfaceKind.PORTAL):
            portal = self.picture.portals[index]
            ends = (portal.territory, portal.other)
            noticed = ends in lit or scene.cursor in ends
            pale = self._look.land(self._hue(scene, portal.territory), Tone.PALE)
            yield (
                (SurfaceKind.PORTAL, index),
                Pen(WHITE, INK, bold=True) if noticed else Pen(FOG_INK if pale == FOG else INK, pale),
            )
        for continent in self._in_view(SurfaceKind.CAPTION):
            hue = CONTINENT_HUES[self._shades[continent]]
            colour = self._look.colour(hue) if scene.by_continent else CAPTION
            yield (SurfaceKind.CAPTION, continent), Pen(colour, SEA)


def _continent_shades(board: Board) -> list[int]:
    """For each continent, a place in CONTINENT_HUES: the least used that no neighbour has."""
    shades: list[int] = []
    for members in board.members:
        near = {
            board.territories[other].continent
            for territory in members
            for other in (*board.neighbours[territory], *board.approaches[territory])
        }
        taken = {shades[continent] for continent in near if continent < len(shades)}
        ranked = ((shade in taken, shades.count(shade), shade) for shade in range(len(CONTINENT_HUES)))
        shades.append(min(ranked)[2])
    return shades

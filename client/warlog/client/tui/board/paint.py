"""Colours the terrain for a scene, repainting only the rows that change."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from rich.console import Console
from rich.segment import Segment
from rich.text import Text

from warlog.client.tui.board.labels import Dress, Writing, write_label
from warlog.client.tui.board.pens import Pen, glyphs, style_of
from warlog.client.tui.board.scene import Scene
from warlog.client.tui.board.terrain import OPEN_SEA, Part, Surface, Terrain
from warlog.client.tui.palette import CAPTION, CONTINENT_HUES, INK, LANE, SEA, WHITE, Look, Tone, detect_look
from warlog.maps.drawing import draw
from warlog.maps.drawing.picture import Picture
from warlog.rules.board import Board
from warlog.rules.state import NOBODY

_CONTINENT_TEXTURES = " ·:~/,`;\\'+"
_BARE = Look(mono=True, ascii=True, block_borders=True)


class Painter:
    def __init__(self, board: Board, picture: Picture, look: Look, texture: str = "") -> None:
        self._texture = texture  # for all land, instead of one for each continent
        self.board = board
        self.picture = picture
        self._look = look
        self._terrain = Terrain(board, picture, look)
        self._shades = _continent_shades(board)
        self._pens: dict[Surface, Pen] = {OPEN_SEA: Pen(LANE, SEA)}
        self._dresses: dict[int, Dress] = {}
        self._textures: dict[Surface, str] = {}
        self._writings: dict[int, dict[int, Writing]] = defaultdict(dict)  # by row, then territory
        self._painted: dict[int, list[Segment]] = {}
        self._rows_of: dict[Surface, set[int]] = defaultdict(set)
        for row, surfaces in enumerate(self._terrain.surfaces):
            for surface in set(surfaces):
                self._rows_of[surface].add(row)

    def show(self, scene: Scene) -> set[int]:
        """Returns the rows that now look different."""
        stale: set[int] = set()
        pens: dict[Surface, Pen] = {}
        for territory, dress in enumerate(self._dress(scene)):
            before = self._dresses.get(territory)
            if dress == before:
                continue
            self._dresses[territory] = dress
            pens.update(self._land_pens(territory, dress.fill))
            if before is None or before.texture != dress.texture:
                self._textures[Part.LAND, territory] = glyphs(dress.texture, self._look)[0]
                stale |= self._rows_of[Part.LAND, territory]
            writings = write_label(self._terrain, territory, dress, self._look)
            for row, writing in enumerate(writings, self.picture.labels[territory].row):
                self._writings[row][territory] = writing
                stale.add(row)
        pens.update(self._sign_pens(scene))
        for surface, pen in pens.items():
            if self._pens.get(surface) != pen:
                self._pens[surface] = pen
                stale |= self._rows_of[surface]
        for row in stale:
            self._painted.pop(row, None)
        return stale

    def row(self, row: int) -> list[Segment]:
        if row not in self._painted:
            self._painted[row] = self._paint(row)
        return self._painted[row]

    def _paint(self, row: int) -> list[Segment]:
        cells, surfaces = list(self._terrain.glyphs[row]), self._terrain.surfaces[row]
        if self._look.mono:
            for column, surface in enumerate(surfaces):
                if cells[column] == " ":
                    cells[column] = self._textures.get(surface, " ")
        pens = [self._pens[surface] for surface in surfaces]
        for writing in self._writings[row].values():
            for column, glyph in enumerate(writing.glyphs, writing.column):
                cells[column] = glyph
                underline = (column, row) in self._terrain.above_border
                pens[column] = writing.pen._replace(underline=True) if underline else writing.pen
        return [
            Segment("".join(map(itemgetter(1), run)), style_of(pen, self._look.mono))
            for pen, run in groupby(zip(pens, cells, strict=True), itemgetter(0))
        ]

    def _dress(self, scene: Scene) -> Iterator[Dress]:
        keys = dict(scene.targets) | {territory: str(step) for step, territory in enumerate(scene.path, 1)}
        rest = Tone.DIM if keys else Tone.PLAIN
        if scene.chosen is not None:
            keys.setdefault(scene.chosen, "")
        if scene.source is not None:
            keys[scene.source] = "»"
        for territory, colour in enumerate(scene.colours):
            hue = self._hue(scene, territory)
            texture = _CONTINENT_TEXTURES[CONTINENT_HUES.index(hue)] if scene.by_continent else " "
            chosen, cursor = territory == scene.chosen, territory == scene.cursor
            flash = territory in scene.flash
            tone = Tone.BRIGHT if territory in keys or cursor else rest
            yield Dress(
                fill=self._look.land(hue, Tone.PALE if territory == scene.source or flash else tone),
                texture="░" if chosen or flash else "·" if cursor else self._texture or texture,
                mark="" if colour == NOBODY else self._look.mark(colour),
                armies=scene.armies[territory],
                key=keys.get(territory),
                chosen=chosen,
                cursor=cursor,
                flash=flash,
                capital=territory in scene.capitals,
            )

    def _hue(self, scene: Scene, territory: int) -> int:
        if scene.by_continent:
            return CONTINENT_HUES[self._shades[self.board.territories[territory].continent]]
        return scene.colours[territory]

    def _land_pens(self, territory: int, fill: str) -> Iterator[tuple[Surface, Pen]]:
        yield (Part.LAND, territory), Pen(INK, fill)
        yield (Part.UNDERLINED, territory), Pen(INK, fill, underline=True)
        yield (Part.LOWER_HALF, territory), Pen(fill, SEA)
        yield (Part.UPPER_HALF, territory), Pen(fill, SEA) if self._look.ascii else Pen(SEA, fill)

    def _sign_pens(self, scene: Scene) -> Iterator[tuple[Surface, Pen]]:
        moves: list[tuple[int | None, int | None]] = [(scene.source, target) for target, _ in scene.targets]
        moves += [*pairwise((scene.source, *scene.path)), *pairwise(scene.flash)]
        lit = {*moves, *((end, start) for start, end in moves)}
        plain, bright = Pen(LANE, SEA), Pen(WHITE, SEA, bold=True)
        for index, lane in enumerate(self.picture.lanes):
            yield (Part.LANE, index), bright if (lane.start, lane.end) in lit else plain
        for index, portal in enumerate(self.picture.portals):
            ends = (portal.territory, portal.other)
            noticed = ends in lit or scene.cursor in ends
            pale = self._look.land(self._hue(scene, portal.territory), Tone.PALE)
            yield (Part.PORTAL, index), Pen(WHITE, INK, bold=True) if noticed else Pen(INK, pale)
        for continent, shade in enumerate(self._shades):
            colour = self._look.colour(CONTINENT_HUES[shade]) if scene.by_continent else CAPTION
            yield (Part.CAPTION, continent), Pen(colour, SEA)


def still(board: Board, width: int, height: int | None = None, look: Look | None = None) -> Text:
    """The whole map, coloured by continent. One that is too wide comes in panels, west to east.

    Without a look, it is painted for standard output.
    """
    console = Console()
    # A file or pipe gets no styles at all, so there the land has to be made of characters.
    bare = look is None and console.color_system is None
    picture = draw(board, width, height)
    painter = Painter(board, picture, _BARE if bare else look or detect_look(console), ":" if bare else "")
    size = len(board.territories)
    painter.show(Scene(board, (NOBODY,) * size, (0,) * size, by_continent=True))
    panels = -(-picture.width // max(width, 1))
    lines = []
    for panel in range(panels):
        # Panels are all full width, so neighbouring ones overlap.
        left = panel * (picture.width - width) // max(panels - 1, 1)
        if panels > 1:
            lines.append(Text(f"Part {panel + 1} of {panels}, from west to east"[:width]))
        for row in range(picture.height):
            segments = painter.row(row)
            if panels > 1:
                segments = list(Segment.divide(segments, [left, left + width]))[1]
            lines.append(Text.assemble(*((text, style or "") for text, style, _ in segments)))
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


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

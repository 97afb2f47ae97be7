"""A map's small picture, coloured by continent."""

from collections.abc import Sequence

from rich.text import Text

from warlog.client.drawing import draw
from warlog.client.drawing.picture import WATER
from warlog.client.tui.board.pens import Pen, style_of
from warlog.client.tui.palette import BLACK, CONTINENT_HUES, INK, SEA, Look, Tone
from warlog.rules.board import Board
from warlog.rules.state import MAX_SEATS

_DRAWN_AT = 120, 36  # cells, before it is shrunk
_RASTER_SIDE = 120

Pixels = Sequence[Sequence[int]]  # rows of territories or WATER


def lines(board: Board, look: Look, width: int, height: int) -> list[Text]:
    """Exactly this size, with sea round the map. It may take seconds."""
    hues = [CONTINENT_HUES[each.continent % len(CONTINENT_HUES)] for each in board.territories]

    def colour(territory: int) -> str:
        # Two tones, so that neighbours can mostly be told apart.
        return SEA if territory == WATER else look.land(hues[territory], Tone(territory % 2))

    def cell(upper: int, lower: int) -> tuple[str, Pen]:
        if (land := max(upper, lower)) == WATER:
            return " ", Pen(SEA, SEA)
        if look.mono or look.ascii:
            mark = look.mark(board.territories[land].continent % MAX_SEATS)
            return mark, Pen(INK, BLACK if look.mono else colour(land))
        return "▄", Pen(colour(lower), colour(upper))

    pixels = _shrunk(_raster(board) or draw(board, *_DRAWN_AT).pixels, width, 2 * height)
    rows = (map(cell, upper, lower) for upper, lower in zip(pixels[::2], pixels[1::2], strict=True))
    return [Text.assemble(*((glyph, style_of(pen, look.mono)) for glyph, pen in row)) for row in rows]


def _raster(board: Board) -> Pixels | None:
    """Real coasts tell a place at a glance, which the cells that grow for a game do not."""
    if not board.shapes:
        return None
    # These load Shapely, which a terminal needs for no other board.
    from warlog.client.drawing.shaped.lands import lands_of
    from warlog.maps.geometry.tracing import rasterised

    lands = lands_of(board)
    return None if lands is None else rasterised(lands, _RASTER_SIDE).tolist()


def _shrunk(pixels: Pixels, width: int, height: int) -> Pixels:
    """The land, in the middle of so many pixels."""
    land = {(x, y): t for y, row in enumerate(pixels) for x, t in enumerate(row) if t != WATER}
    xs, ys = zip(*land or [(0, 0)], strict=True)
    step = max((max(xs) - min(xs) + 1) / width, (max(ys) - min(ys) + 1) / height)

    def samples(along: tuple[int, ...], count: int) -> list[int]:
        middle = (min(along) + max(along)) / 2
        return [round(middle + (n - (count - 1) / 2) * step) for n in range(count)]

    columns = samples(xs, width)
    return [[land.get((x, y), WATER) for x in columns] for y in samples(ys, height)]

"""Finds a place on a grown map for each continent's name and bonus."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.names import shortened_name, text_width
from warlog.client.drawing.picture import WATER, Caption
from warlog.rules.board import Board, Continent

# The forms to try, best first: (cells for the name, least share of the caption nearest to its continent).
Forms = tuple[tuple[int, float], ...]
_SHORT: Forms = ((8, 0.7), (5, 0.7), (5, 0.5), (3, 0.5))
_LONG: Forms = ((12, 0.7), (12, 0.55), *_SHORT)
_OPEN_WATER = 6  # cells from a label's box, which is about as far as land spreads
_BY_THE_COAST = 2


def keep_water_for_captions(board: Board, canvas: Canvas) -> dict[int, range]:
    """Reserves open water by each continent before the land spreads. Inland, it becomes a lake."""
    placer, lakes = _CaptionPlacer(board, canvas), {}
    for index in sorted(range(len(board.continents)), key=lambda index: len(board.members[index])):
        if found := placer.take(index, _SHORT, _OPEN_WATER):
            lakes[index] = found[1]
            canvas.lakes.update(found[1])
    return lakes


def place_captions(
    board: Board, canvas: Canvas, with_names: bool, lakes: dict[int, range], taken: set[int]
) -> list[Caption]:
    """Puts each caption in water by its continent, or else on its land. Land used is added to `taken`."""
    placer, captions = _CaptionPlacer(board, canvas), []
    for index in range(len(board.continents)):
        placer.clear[lakes.get(index, [])] = True
        if found := placer.take(index, ((20, 0.7), *_LONG) if with_names else _LONG, _BY_THE_COAST):
            captions.append(Caption(index, canvas.cell(found[1].start + 1), found[0]))
        elif found := _on_land(board, canvas, index, taken):
            taken.update(found[1])
            placer.clear[found[1]] = False
            captions.append(Caption(index, canvas.cell(found[1].start), found[0]))
    return captions


class _CaptionPlacer:
    def __init__(self, board: Board, canvas: Canvas) -> None:
        self._continents, self._canvas = board.continents, canvas
        self._nearest, self._distances = _nearest_continents(board, canvas)
        self.clear = np.array(canvas.owners) == WATER
        self.clear[list(canvas.reserved)] = False

    def take(self, continent: int, forms: Forms, offshore: int) -> tuple[str, range] | None:
        """Reserves the best place for the first form that has one, with a clear cell at either end."""
        for room, least_share in forms:
            text = _text(self._continents[continent], room)
            width = text_width(text) + 2
            fits = _window_sums(self.clear, width) == width
            ours = _window_sums(self._nearest == continent, width) / width
            starts = np.flatnonzero(fits & (ours > least_share))
            if len(starts):
                gaps = sliding_window_view(self._distances, width)[starts]
                error = abs(gaps.min(axis=1) - offshore) + abs(gaps.mean(axis=1) - offshore) / 3
                start = int(starts[(error - 6 * ours[starts]).argmin()])
                self._canvas.reserved.update(dict.fromkeys(range(start, start + width), ()))
                for row in (-self._canvas.stride, 0, self._canvas.stride):
                    self.clear[start + row : start + row + width] = False
                return text, range(start, start + width)
        return None


def _window_sums(flags: NDArray[np.bool], width: int) -> NDArray[np.intp]:
    totals = np.concatenate([[0], flags.cumsum()])
    return np.asarray(totals[width:] - totals[:-width])


def _on_land(board: Board, canvas: Canvas, continent: int, taken: set[int]) -> tuple[str, range] | None:
    """A caption on land. It may extend over the coast, and covers as few border lines as it can."""
    owners = canvas.owners
    land = set[int]().union(*(canvas.lands[territory] for territory in board.members[continent])) - taken

    def lines_covered(spot: range) -> int:
        return sum(WATER < owners[p + step] != owners[p] for p in spot for step in (1, canvas.stride))

    for room in (8, 5, 3):
        text = _text(board.continents[continent], room)
        width = text_width(text)
        spots = (
            range(start, start + width) for place in sorted(land) for start in (place, place - width + 1)
        )
        free = [spot for spot in spots if all(place in land or canvas.is_open(place) for place in spot)]
        if (spot := min(free, key=lines_covered, default=None)) and (lines_covered(spot) < 3 or room == 3):
            canvas.reserved.update(dict.fromkeys(spot, ()))
            return text, spot
    return None


def _text(continent: Continent, room: int) -> str:
    return f"{shortened_name(continent.name.upper(), room)} {continent.bonus:+}"


def _nearest_continents(board: Board, canvas: Canvas) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each cell near land: the nearest continent, and how many steps away it is."""
    continents = np.array([*(territory.continent for territory in board.territories), -1, -1])
    nearest = continents[canvas.owners]
    distances = np.zeros(len(nearest))
    for distance in range(1, 16):
        before = nearest.copy()
        for step in canvas.steps[: 2 if distance % 2 else 4]:
            shifted = np.roll(before, step)
            reached = (nearest < 0) & (shifted >= 0)
            nearest[reached], distances[reached] = shifted[reached], distance
    return nearest, np.where(nearest < 0, 16, distances)

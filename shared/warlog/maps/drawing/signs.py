"""Finds places on a grown map for what is written: labels, portals and captions."""

from collections import Counter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from warlog.maps.drawing.ground import Ground
from warlog.maps.drawing.names import cropped, shortened_name, text_width
from warlog.maps.drawing.picture import WATER, Caption, Cell, Label
from warlog.rules.board import Board

SMALLEST_LABEL = 4
_LONGEST_NAME = 18
_LONGEST_CODE = 8


def short_code(code: str) -> str:
    return cropped(code, _LONGEST_CODE)


def place_labels(board: Board, ground: Ground, with_names: bool, pinned: dict[int, Label]) -> list[Label]:
    """Each near the middle of its land, with as much of its name as there is room for."""
    boxes = [_boxes(ground, territory) for territory in range(len(board.territories))]
    widest = [pinned[t].width if t in pinned else max(found.values()) for t, found in enumerate(boxes)]
    texts = codes = [short_code(territory.code) for territory in board.territories]
    if with_names:
        texts = [
            shortened_name(territory.name, min(room, _LONGEST_NAME))
            for territory, room in zip(board.territories, widest, strict=True)
        ]
        uses = Counter(texts)
        texts = [text if uses[text] == 1 else code for text, code in zip(texts, codes, strict=True)]
    return [
        Label(pinned[t].column, pinned[t].row, pinned[t].width, text)
        if t in pinned
        else _centred(ground, t, boxes[t], text)
        for t, text in enumerate(texts)
    ]


def _boxes(ground: Ground, territory: int) -> dict[int, int]:
    """For each top left corner, the widest box of two rows that leaves room for a border's line."""
    land, owners, widths = ground.lands[territory], ground.owners, dict[int, int]()
    for place in sorted(land, reverse=True):
        below = place + ground.stride
        if below in land and {owners[place + 1], owners[below + 1]} <= {territory, WATER}:
            widths[place] = widths.get(place + 1, 0) + 1
        elif below in land:
            widths[place] = 0
    return widths


def _centred(ground: Ground, territory: int, boxes: dict[int, int], text: str) -> Label:
    width = max(SMALLEST_LABEL, text_width(text))
    land, stride = ground.lands[territory], ground.stride
    middle_row, middle_column = np.mean([divmod(place, stride) for place in land], axis=0).tolist()

    def awkwardness(corner: int) -> tuple[bool, float, int]:
        row, column = divmod(corner, stride)
        sides = sum(corner + y + x not in land for y in (0, stride) for x in (-1, width))
        away = abs(column + (width - 1) / 2 - middle_column) + 2 * abs(row + 0.5 - middle_row)
        return boxes[corner] < width, away + sides, corner

    fitting = (
        corner for corner in boxes if all(corner + y + x in land for y in (0, stride) for x in range(width))
    )
    return Label(*ground.cell(min(fitting, key=awkwardness)), width, text)


def place_portal(ground: Ground, territory: int, width: int, towards: Cell, taken: set[int]) -> int | None:
    """A spot on this territory's land, or failing that off its coast alone. It is added to `taken`."""
    land, stride = ground.lands[territory], ground.stride
    shore = {place + step for place in land for step in ground.steps if ground.is_open(place + step)}

    def distance(place: int) -> tuple[int, int]:
        column, row = ground.cell(place)
        return (column - towards[0]) ** 2 + 4 * (row - towards[1]) ** 2, place

    def is_offshore(place: int) -> bool:
        return ground.is_open(place) and all(o <= WATER or o == territory for o in ground.around(place))

    def is_inland(place: int) -> bool:
        beside = [place + step for step in ground.steps]
        return place in land and all(p in land or ground.owners[p] <= WATER for p in beside)

    for anchors, suits in ((land, is_inland), (shore, is_offshore)):
        for anchor in sorted(anchors - taken, key=distance):
            for start in (anchor, anchor - width + 1):
                places = range(start, start + width)
                if taken.isdisjoint(places) and all(map(suits, places)):
                    taken.update(range(start - 1, start + width + 1))
                    if suits is is_offshore:
                        ground.reserved.update(dict.fromkeys(places, ()))
                        taken.update((start - stride, start + stride))
                    return start
    return None


def place_captions(board: Board, ground: Ground, with_names: bool) -> list[Caption]:
    """Each in open sea that lies nearer to its continent than to any other, if there is any."""
    nearest, distances = _nearest_continents(board, ground)
    clear = np.array([ground.is_open(place) for place in range(len(ground.owners))])
    captions = []
    for index, continent in enumerate(board.continents):
        for room in (20, 10, 6) if with_names else (10, 5):
            text = f"{shortened_name(continent.name.upper(), room)} {continent.bonus:+}"
            width = text_width(text)
            # With a clear cell at either end.
            fits = sliding_window_view(clear, width + 2).all(axis=1)
            ours = sliding_window_view(nearest == index, width + 2).mean(axis=1)
            starts = np.flatnonzero(fits & (ours > 0.7))
            if len(starts):
                gaps = sliding_window_view(distances, width + 2)[starts]
                score = abs(gaps.min(axis=1) - 2) + gaps.mean(axis=1) / 3 - 6 * ours[starts]
                start = int(starts[score.argmin()]) + 1
                ground.reserved.update(dict.fromkeys(range(start - 1, start + width + 1), ()))
                for row in (-ground.stride, 0, ground.stride):
                    clear[start + row - 1 : start + row + width + 1] = False
                captions.append(Caption(index, ground.cell(start), text))
                break
    return captions


def _nearest_continents(board: Board, ground: Ground) -> tuple[np.ndarray, np.ndarray]:
    """For each cell near land: the nearest continent, and how many steps away it is."""
    continents = np.array([*(territory.continent for territory in board.territories), -1, -1])
    nearest = continents[ground.owners]
    distances = np.zeros(len(nearest))
    for distance in range(1, 16):
        before = nearest.copy()
        for step in ground.steps[: 2 if distance % 2 else 4]:
            reached = (nearest < 0) & (np.roll(before, step) >= 0)
            nearest[reached], distances[reached] = np.roll(before, step)[reached], distance
    return nearest, np.where(nearest < 0, 16, distances)

"""Finds places on a grown map for what is written: labels and portals."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase

import numpy as np
from attrs import evolve as replace

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.names import cropped, shortened_name, text_width
from warlog.client.drawing.picture import WATER, Label, Portal
from warlog.rules.board import Board

SMALLEST_LABEL = 4
_LONGEST_NAME = 18
_LONGEST_CODE = 8
_MAX_AIMED_PORTALS = 4  # up to this many sit on the side nearest their target; more are packed in rows


def short_code(code: str) -> str:
    return cropped(code, _LONGEST_CODE)


def portal_names() -> Iterator[str]:
    """Letters, because a number on a territory reads as armies."""
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))


def place_labels(board: Board, canvas: Canvas, with_names: bool, pinned: dict[int, Label]) -> list[Label]:
    """Each near the middle of its land, with as much of its name as there is room for."""
    boxes = [_boxes(canvas, territory) for territory in range(len(board.territories))]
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
        else _centred(canvas, t, boxes[t], text)
        for t, text in enumerate(texts)
    ]


def _boxes(canvas: Canvas, territory: int) -> dict[int, int]:
    """For each top left corner, the widest box of two rows that leaves room for a border's line."""
    land, owners, widths = canvas.lands[territory], canvas.owners, dict[int, int]()
    for place in sorted(land, reverse=True):
        below = place + canvas.stride
        if below in land and {owners[place + 1], owners[below + 1]} <= {territory, WATER}:
            widths[place] = widths.get(place + 1, 0) + 1
        elif below in land:
            widths[place] = 0
    return widths


def _centred(canvas: Canvas, territory: int, boxes: dict[int, int], text: str) -> Label:
    width = max(SMALLEST_LABEL, text_width(text))
    land, stride = canvas.lands[territory], canvas.stride
    middle_row, middle_column = np.mean([divmod(place, stride) for place in land], axis=0).tolist()

    def rank(corner: int) -> tuple[bool, float, int]:
        row, column = divmod(corner, stride)
        sides = sum(corner + y + x not in land for y in (0, stride) for x in (-1, width))
        away = abs(column + (width - 1) / 2 - middle_column) + 2 * abs(row + 0.5 - middle_row)
        return boxes[corner] < width, away + sides, corner

    fitting = (corner for corner in boxes if boxes.keys() >= set(range(corner, corner + width)))
    return Label(*canvas.cell(min(fitting, key=rank)), width, text)


def place_portals(canvas: Canvas, wanted: list[Portal], taken: set[int]) -> list[Portal] | None:
    """Places one territory's portals on its land or just off its coast.

    In `wanted`, a portal's cell is the centre of the territory that it leads to.
    Their places are added to `taken`. None means that there is no room.
    """
    territory, stride = wanted[0].territory, canvas.stride
    land = canvas.lands[territory]
    shore = {place + step for place in land for step in canvas.steps if canvas.is_open(place + step)}
    # Not where the cell has to draw a border, and not where another coast could claim it.
    inland = {p for p in land if all(q in land or canvas.owners[q] <= WATER for q in (p + 1, p + stride))}
    offshore = {
        place
        for place in {place + x for place in shore for x in range(-4, 5)}
        if canvas.is_open(place) and all(o <= WATER or o == territory for o in canvas.around(place))
    }
    many = len(wanted) > _MAX_AIMED_PORTALS

    def spots(portal: Portal) -> Iterator[range]:
        def distance(place: int) -> tuple[int, int]:
            column, row = canvas.cell(place)
            return (column - portal.cell[0]) ** 2 + 4 * (row - portal.cell[1]) ** 2, place

        width = len(portal.text)
        # If possible, with a gap between it and the label.
        for anchors, area, gap in ((inland, inland, not many), (shore, offshore, 0), (inland, inland, 0)):
            for anchor in sorted(anchors - taken, key=None if many else distance):
                for start in (anchor, anchor - width + 1):
                    spot = range(start, start + width)
                    if area.issuperset(spot) and taken.isdisjoint(range(start - gap, spot.stop + gap)):
                        yield spot

    placed = []
    for portal in wanted:
        spot = next(spots(portal), None)
        if spot is None:
            return None
        taken.update(range(spot.start - 1, spot.stop + 1))
        if spot.start in offshore:
            canvas.reserved.update(dict.fromkeys(spot, ()))
        placed.append(replace(portal, cell=canvas.cell(spot.start)))
    return placed

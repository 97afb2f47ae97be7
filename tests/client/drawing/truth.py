"""Judges a picture by looking at it, with none of the code that drew it."""

from collections import Counter, defaultdict
from itertools import pairwise, product

from rich.cells import cell_len

SEA = -1


def faults(board, picture):
    """Every way in which the picture misleads."""
    cells = {
        (x, y): set(halves)
        for y, rows in enumerate(zip(picture.pixels[::2], picture.pixels[1::2], strict=True))
        for x, halves in enumerate(zip(*rows, strict=True))
    }
    moves = {(a, b) for a, others in enumerate(board.neighbours) for b in others}
    found, shown = [], set()
    written = Counter()

    found += [f"two territories in cell {cell}" for cell, owners in cells.items() if len(owners - {SEA}) > 1]
    sides, corners = set(), set()
    for row in picture.pixels:
        sides.update(pairwise(row))
    for row, below in pairwise(picture.pixels):
        sides.update(zip(row, below, strict=True))
        corners.update(zip(row[:-1], below[1:], strict=True), zip(row[1:], below[:-1], strict=True))
    for a, b in sides | corners:
        if a != b and SEA not in (a, b):
            if not {(a, b), (b, a)} <= moves:
                found.append(f"{a} touches {b}")
            if (a, b) in sides:
                shown |= {(a, b), (b, a)}

    for lane in picture.lanes:
        first, *water, last = lane.cells
        if lane.start not in cells[first] or lane.end not in cells[last]:
            found.append(f"lane {lane.start}-{lane.end} lands elsewhere")
        if not water or any(cells[cell] != {SEA} for cell in water):
            found.append(f"lane {lane.start}-{lane.end} is not on water")
        for (x, y), (next_x, next_y) in pairwise(lane.cells):
            if (abs(x - next_x), abs(y - next_y)) not in ((0, 1), (1, 0), (picture.width - 1, 0)):
                found.append(f"lane {lane.start}-{lane.end} is broken")
        written.update(water)
        shown |= (
            {(lane.start, lane.end)} if lane.one_way else {(lane.start, lane.end), (lane.end, lane.start)}
        )

    numbered = defaultdict(list)
    for portal in picture.portals:
        spot = _run(portal.cell, len(portal.text))
        near = {(x + dx, y + dy) for x, y in spot for dx, dy in product((-1, 0, 1), repeat=2)}
        coasts = set().union(*(cells.get(cell, ()) for cell in near)) - {SEA}
        inland = all(cells[cell] == {portal.territory} for cell in spot)
        offshore = all(cells[cell] == {SEA} for cell in spot) and coasts == {portal.territory}
        if not (inland or offshore):
            found.append(f"portal {portal.text} is not plainly in {portal.territory}")
        written.update(spot)
        numbered[portal.text.strip("↔→")].append(portal)
    starts = {portal.cell for portal in picture.portals}
    if any((portal.cell[0] + len(portal.text), portal.cell[1]) in starts for portal in picture.portals):
        found.append("two portals read as one")
    for number, ends in numbered.items():
        if len(ends) != 2:
            found.append(f"portal {number} has {len(ends)} ends")
            continue
        shown |= {(a.territory, b.territory) for a, b in (ends, ends[::-1]) if not a.text.startswith("→")}

    if len(picture.labels) != len(board.territories):
        found.append("labels are missing")
    for territory, label in enumerate(picture.labels):
        box = _run((label.column, label.row), label.width) + _run((label.column, label.row + 1), label.width)
        if label.width < max(4, cell_len(label.text)) or any(cells[cell] != {territory} for cell in box):
            found.append(f"the label of {territory} does not fit")
        written.update(box)

    inset = picture.inset
    for caption in picture.captions:
        spot = _run(caption.cell, cell_len(caption.text))
        if any(cells[cell] - {SEA, *board.members[caption.continent]} for cell in spot):
            found.append(f"the caption {caption.text} covers another continent")
        written.update(spot)
    at_sea = [c for y in range(inset.height) for c in _run((inset.cell[0], inset.cell[1] + y), inset.width)]
    found += [f"writing covers land at {cell}" for cell in at_sea if cells[cell] != {SEA}]
    written.update(at_sea)

    found += [f"cell {cell} is used twice" for cell, uses in written.items() if uses > 1]
    found += [f"border {a}-{b} is not shown" for a, b in moves - shown]
    found += [f"border {a}-{b} is invented" for a, b in shown - moves]
    return found


def _run(start, length):
    return [(start[0] + x, start[1]) for x in range(length)]

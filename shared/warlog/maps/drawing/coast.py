"""Rounds the blocky coasts of grown land with half cells."""

from warlog.maps.drawing.ground import Ground
from warlog.maps.drawing.picture import WATER


def coast_pixels(ground: Ground, whole: set[int]) -> tuple[tuple[int, ...], ...]:
    """Two rows of pixels for each row of cells. Cells in `whole`, and those on borders, stay as they are."""
    noise = ground.noise(3.5, 3)
    rows = []
    for row in range(ground.height):
        places = range(ground.at(0, row), ground.at(ground.width, row))
        for outward in (-ground.stride, ground.stride):
            rows.append(
                tuple(
                    ground.owners[place] if place in whole else _half(ground, place, outward, noise[place])
                    for place in places
                )
            )
    return tuple(rows)


def _half(ground: Ground, place: int, outward: int, noise: float) -> int:
    """Who has the half of this cell that faces `outward`."""
    owners = ground.owners
    own, outer, inner = owners[place], owners[place + outward], owners[place - outward]
    sides = (owners[place - 1], owners[place + 1])
    if own == WATER:
        # Land from the cell beyond may spill in, where no other land is near enough to touch it.
        if outer <= WATER or inner > WATER or place in ground.reserved or min(sides) < WATER:
            return WATER
        flanks = (owners[place + outward - 1], owners[place + outward + 1])
        spills = outer in sides or (flanks == (outer, outer) and noise > 0.52)
        return outer if spills and all(o <= WATER or o == outer for o in ground.around(place)) else WATER
    on_coast = outer <= WATER and inner == own and all(side <= WATER or side == own for side in sides)
    corner = min(sides) <= WATER
    return WATER if on_coast and (corner or noise < 0.33) else own

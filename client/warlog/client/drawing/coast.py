"""Rounds the blocky coasts of grown land with half cells."""

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.picture import WATER


def coast_pixels(canvas: Canvas, whole: set[int]) -> tuple[tuple[int, ...], ...]:
    """Two rows of pixels for each row of cells. Cells in `whole`, and those on borders, stay as they are."""
    owners, noise = canvas.owners, canvas.noise(3.5, 3)
    ring = [y + x for y in (-canvas.stride, 0, canvas.stride) for x in (-1, 0, 1)]
    by_portals = {place + step for place in whole if owners[place] == WATER for step in ring}

    def is_shaved(place: int, outward: int) -> bool:
        own, sides = owners[place], (owners[place - 1], owners[place + 1])
        on_coast = owners[place + outward] <= WATER and owners[place - outward] == own
        if place in whole or not on_coast or any(WATER < side != own for side in sides):
            return False
        return min(sides) <= WATER or bool(noise[place] < 0.33)

    def half(place: int, outward: int) -> int:
        """Who has the half of this cell that faces `outward`."""
        if owners[place] != WATER:
            return WATER if is_shaved(place, outward) else owners[place]
        # Land from the cell beyond may spill in, where no other land is near enough to touch it.
        beyond = place + outward
        land = owners[beyond]
        if land <= WATER or owners[place - outward] > WATER or place in canvas.reserved:
            return WATER
        in_a_corner = land in (owners[place - 1], owners[place + 1])
        bulges = owners[beyond - 1] == land == owners[beyond + 1] and noise[place] > 0.52
        alone = place not in by_portals and all(o <= WATER or o == land for o in canvas.around(place))
        return land if (in_a_corner or bulges) and alone and not is_shaved(beyond, -outward) else WATER

    return tuple(
        tuple(half(place, outward) for place in range(canvas.at(0, row), canvas.at(canvas.width, row)))
        for row in range(canvas.height)
        for outward in (-canvas.stride, canvas.stride)
    )

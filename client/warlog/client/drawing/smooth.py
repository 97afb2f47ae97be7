"""Straightens the borders and coasts of grown land without separating any neighbours."""

from warlog.client.drawing.canvas import Canvas
from warlog.client.drawing.picture import WATER, Cell

_PASSES = 5


def smooth_borders(canvas: Canvas, centres: list[Cell], kept: set[int]) -> None:
    """A cell goes over to a neighbour if that shortens the borders, or keeps them and evens out the land."""
    owners, contacts = canvas.owners, canvas.contacts

    def weighted_distance(place: int, territory: int) -> float:
        (x, y), (column, row) = canvas.cell(place), centres[territory]
        return ((x - column + 0.5) ** 2 + (2 * (y - row) + 1) ** 2) * len(canvas.lands[territory])

    waiting = set().union(*canvas.lands)
    for _ in range(_PASSES):
        places, waiting = sorted(waiting - kept), set()
        for place in places:
            own, beside = owners[place], canvas.beside(place)
            if beside.count(own) > 2:
                continue  # no rival can have as many sides
            rivals = [other for other in beside if other != own and other > WATER]
            if own <= WATER or not rivals:
                continue
            rival = max(rivals, key=rivals.count)
            gain = beside.count(rival) - beside.count(own)
            if gain < 0 or (gain == 0 and weighted_distance(place, rival) >= weighted_distance(place, own)):
                continue
            # Taking a cell from a short border would leave it hard to see, or end it.
            if any(
                contacts[own, other] - rivals.count(other) + (other == rival) * beside.count(own)
                < min(contacts[own, other], 2)
                for other in rivals
            ):
                continue
            if canvas.may_hold(place, rival) and _stays_connected_without(canvas, place):
                canvas.claim(place, rival)
                waiting.update(place + step for step in (0, *canvas.steps))


def smooth_coasts(canvas: Canvas, kept: set[int]) -> None:
    """Fills inlets and removes spits that are one cell wide."""
    for _ in range(2):
        for territory, land in enumerate(canvas.lands):
            for place in sorted({place + step for place in land for step in canvas.steps} - land):
                inlet = canvas.beside(place).count(territory) >= 3
                if inlet and canvas.is_open(place) and canvas.may_claim(place, territory):
                    canvas.claim(place, territory)
            for place in sorted(land - kept):
                beside = canvas.beside(place)
                if beside.count(territory) == 1 and sum(other > WATER for other in beside) == 1:
                    canvas.claim(place, WATER)


def _stays_connected_without(canvas: Canvas, place: int) -> bool:
    """Whether the territory stays in one piece without this cell."""
    down = canvas.stride
    ring = (1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1)
    own = [canvas.owners[place + step] == canvas.owners[place] for step in ring]
    return sum(own[side] and not (own[side - 1] and own[side - 2]) for side in (0, 2, 4, 6)) == 1

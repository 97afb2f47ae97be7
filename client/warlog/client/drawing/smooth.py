"""Straightens the borders and coasts of grown land without parting any neighbours."""

from warlog.client.drawing.ground import Ground
from warlog.client.drawing.picture import WATER, Cell

_PASSES = 5


def smooth_borders(ground: Ground, centres: list[Cell], kept: set[int]) -> None:
    """A cell goes over to a neighbour if that shortens the borders, or keeps them and evens out the land."""
    owners, contacts = ground.owners, ground.contacts

    def remoteness(place: int, territory: int) -> float:
        (x, y), (column, row) = ground.cell(place), centres[territory]
        return ((x - column + 0.5) ** 2 + (2 * (y - row) + 1) ** 2) * len(ground.lands[territory])

    waiting = set().union(*ground.lands)
    for _ in range(_PASSES):
        places, waiting = sorted(waiting - kept), set()
        for place in places:
            own, beside = owners[place], [owners[place + step] for step in ground.steps]
            rivals = [other for other in beside if other != own and other > WATER]
            if own <= WATER or not rivals:
                continue
            rival = max(rivals, key=rivals.count)
            gain = beside.count(rival) - beside.count(own)
            if gain < 0 or (gain == 0 and remoteness(place, rival) >= remoteness(place, own)):
                continue
            # Taking a cell from a short border would leave it hard to see, or end it.
            if any(
                contacts[own, other] - rivals.count(other) + (other == rival) * beside.count(own)
                < min(contacts[own, other], 2)
                for other in rivals
            ):
                continue
            if ground.may_hold(place, rival) and _is_spare(ground, place):
                ground.claim(place, rival)
                waiting.update(place + step for step in (0, *ground.steps))


def smooth_coasts(ground: Ground, kept: set[int]) -> None:
    """Fills inlets and removes spits that are one cell wide."""
    for _ in range(2):
        for territory, land in enumerate(ground.lands):
            for place in sorted({place + step for place in land for step in ground.steps} - land):
                inlet = sum(place + step in land for step in ground.steps) >= 3
                if inlet and ground.is_open(place) and ground.may_claim(place, territory):
                    ground.claim(place, territory)
            for place in sorted(land - kept):
                beside = [ground.owners[place + step] for step in ground.steps]
                if [other for other in beside if other > WATER] == [territory]:
                    ground.claim(place, WATER)


def _is_spare(ground: Ground, place: int) -> bool:
    """Whether the territory stays in one piece without this cell."""
    down = ground.stride
    ring = (1, down + 1, down, down - 1, -1, -down - 1, -down, -down + 1)
    own = [ground.owners[place + step] == ground.owners[place] for step in ring]
    return sum(own[side] and not (own[side - 1] and own[side - 2]) for side in (0, 2, 4, 6)) == 1

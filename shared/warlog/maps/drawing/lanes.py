"""Finds lanes across the water of a growing map. Lanes never cross or share a cell."""

from heapq import heapify, heappop, heappush

from warlog.maps.drawing.ground import Ground
from warlog.maps.drawing.picture import WATER

Route = list[int]  # places on the ground, from land to land

_TURN = 3
_PAST_A_STRANGER = 2  # a lane that hugs another coast seems to call there


def find_route(ground: Ground, start: int, end: int, budget: float) -> Route | None:
    """The cheapest way by A*, where a column costs 1 and a row 2."""
    stride, owners = ground.stride, ground.owners
    rows, columns = zip(*(divmod(place, stride) for place in ground.lands[end]), strict=True)
    top, bottom, left, right = min(rows), max(rows), min(columns), max(columns)

    def least(place: int) -> int:
        row, column = divmod(place, stride)
        return max(left - column, 0, column - right) + 2 * max(top - row, 0, row - bottom)

    # Each entry is an estimate, the cost so far, a place, the step that reached it and the one before.
    queue = [(least(place), 0, place, 0, 0) for place in ground.lands[start]]
    heapify(queue)
    earlier: dict[tuple[int, int], int] = {}
    while queue:
        estimate, cost, place, step, before = heappop(queue)
        if estimate > budget:
            break
        if (place, step) in earlier:
            continue
        earlier[place, step] = before
        if owners[place] == end:
            route = [place]
            while step:
                place, step = place - step, earlier[place, step]
                route.append(place)
            return route[::-1]
        if step and any(WATER < other != start and other != end for other in ground.around(place)):
            cost += _PAST_A_STRANGER
        for onward in ground.steps:
            beside = place + onward
            if onward != -step and (owners[beside] == end or ground.is_open(beside)):
                total = cost + (1 if abs(onward) == 1 else 2) + (_TURN if step and step != onward else 0)
                heappush(queue, (total + least(beside), total, beside, onward, step))
    return None


def reserve(ground: Ground, route: Route, claimants: tuple[int, ...]) -> None:
    ground.reserved.update(dict.fromkeys(route[1:-1], claimants))


def shortened(ground: Ground, route: Route) -> Route:
    """What is left of a route once the land at its ends has grown along it."""
    owners = [ground.owners[place] for place in route]
    last = max(index for index, owner in enumerate(owners) if owner == owners[0])
    return route[last : owners.index(owners[-1], last) + 1]

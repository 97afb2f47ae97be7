"""Finds lanes across the water of a growing map. Lanes never cross or share a cell."""

from heapq import heapify, heappop, heappush

from warlog.client.drawing.ground import OUTSIDE, Ground
from warlog.client.drawing.picture import WATER

Route = list[int]  # places on the ground, from land to land

_TURN = 3
_ALONG_A_COAST = 2  # a lane that hugs a coast seems to call there
_BY_A_BORDER = 3  # and one that lands beside a border seems to reach both sides
_PATIENCE = 12  # steps of search for each unit of the budget


def find_route(ground: Ground, start: int, end: int, budget: float) -> Route | None:
    """A cheap way by A*, where a column costs 1 and a row 2."""
    if len(ground.lands[start]) > len(ground.lands[end]):
        route = find_route(ground, end, start, budget)
        return route and route[::-1]
    stride, owners = ground.stride, ground.owners
    columns = [place % stride for place in ground.lands[end]]
    left, right = min(columns), max(columns)
    top, bottom = min(ground.lands[end]) // stride, max(ground.lands[end]) // stride

    def least(place: int) -> int:
        row, column = divmod(place, stride)
        return max(left - column, 0, column - right) + 2 * max(top - row, 0, row - bottom)

    def landing(place: int) -> int:
        return _BY_A_BORDER * sum(WATER < other != owners[place] for other in ground.around(place, 2))

    # Each entry is a rank, the cost so far, a place, the step that reached it and the one before.
    queue = [(landing(p) + 1.3 * least(p), landing(p), p, 0, 0) for p in ground.lands[start]]
    heapify(queue)
    earlier: dict[tuple[int, int], int] = {}
    patience = len(queue) + _PATIENCE * min(budget, 250)
    while queue and len(earlier) < patience:
        _, cost, place, step, before = heappop(queue)
        if (place, step) in earlier:
            continue
        earlier[place, step] = before
        if owners[place] == end:
            route = [place]
            while step:
                place, step = place - step, earlier[place, step]
                route.append(place)
            return route[::-1]
        for onward in ground.steps:
            beside = place + onward
            if onward == -step or not (owners[beside] == end or ground.is_open(beside)):
                continue
            length, aside = (1, stride) if abs(onward) == 1 else (2, 1)
            total = cost + length + (_TURN if step and step != onward else 0)
            if owners[beside] == end:
                total += landing(beside)
            elif owners[beside - aside] > WATER or owners[beside + aside] > WATER:
                total += _ALONG_A_COAST
            if total + (remaining := least(beside)) <= budget:
                heappush(queue, (total + 1.3 * remaining, total, beside, onward, step))
    return None


def round_the_back(ground: Ground, start: int, end: int, longest: float) -> Route | None:
    """A straight lane that leaves by one side of the map and comes back by the other."""

    def to_edge(territory: int, step: int) -> dict[int, Route]:
        found = {}
        for place in sorted(ground.lands[territory]):
            route = [place]
            while ground.is_open(route[-1] + step):
                route.append(route[-1] + step)
            if 1 < len(route) <= longest and ground.owners[route[-1] + step] == OUTSIDE:
                found[ground.cell(place)[1]] = route
        return found

    routes = []
    for step in (1, -1):
        out, back = to_edge(start, step), to_edge(end, -step)
        routes += [out[row] + back[row][::-1] for row in out if row in back]
    return min(routes, key=len, default=None)


def shortened(ground: Ground, route: Route) -> Route:
    """What is left of a route once the land at its ends has grown along it."""
    owners = [ground.owners[place] for place in route]
    last = max(index for index, owner in enumerate(owners) if owner == owners[0])
    return route[last : owners.index(owners[-1], last) + 1]

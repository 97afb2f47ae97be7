"""Finds lanes across the water of a growing map. Lanes never cross or share a cell."""

from heapq import heapify, heappop, heappush

from warlog.client.drawing.canvas import OUTSIDE, Canvas
from warlog.client.drawing.picture import WATER

LanePath = list[int]  # places on the canvas, from land to land

_TURN_COST = 3
_COAST_COST = 2  # a lane along a coast looks as if it ended there
_BORDER_COST = 3  # a lane that ends beside a border looks as if it reached both territories
_STEPS_PER_BUDGET = 12  # steps of search for each unit of the budget


def find_route(canvas: Canvas, start: int, end: int, budget: float) -> LanePath | None:
    """A cheap way by A*, where a column costs 1 and a row 2."""
    if len(canvas.lands[start]) > len(canvas.lands[end]):
        route = find_route(canvas, end, start, budget)
        return route and route[::-1]
    stride, owners = canvas.stride, canvas.owners
    columns = [place % stride for place in canvas.lands[end]]
    left, right = min(columns), max(columns)
    top, bottom = min(canvas.lands[end]) // stride, max(canvas.lands[end]) // stride

    across = [max(left - column, 0, column - right) for column in range(stride)]
    down = [2 * max(top - row, 0, row - bottom) for row in range(len(owners) // stride)]

    def estimate(place: int) -> int:
        return across[place % stride] + down[place // stride]

    def landing_cost(place: int) -> int:
        return _BORDER_COST * len(canvas.around(place, 2) - {owners[place], WATER, OUTSIDE})

    # Each entry is a rank, the cost so far, a place, the step that reached it and the one before.
    queue = [((cost := landing_cost(p)) + 1.3 * estimate(p), cost, p, 0, 0) for p in canvas.lands[start]]
    heapify(queue)
    earlier: dict[tuple[int, int], int] = {}
    max_steps = len(queue) + _STEPS_PER_BUDGET * min(budget, 250)
    while queue and len(earlier) < max_steps:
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
        for onward in canvas.steps:
            beside = place + onward
            owner = owners[beside]
            if onward == -step or (owner != end and (owner != WATER or beside in canvas.reserved)):
                continue
            length, aside = (1, stride) if abs(onward) == 1 else (2, 1)
            total = cost + length + (_TURN_COST if step and step != onward else 0)
            if owner == end:
                total += landing_cost(beside)
            elif owners[beside - aside] > WATER or owners[beside + aside] > WATER:
                total += _COAST_COST
            if total + (remaining := estimate(beside)) <= budget:
                heappush(queue, (total + 1.3 * remaining, total, beside, onward, step))
    return None


def wraparound_route(canvas: Canvas, start: int, end: int, longest: float) -> LanePath | None:
    """A straight lane that leaves by one side of the map and comes back by the other."""

    def to_edge(territory: int, step: int) -> dict[int, LanePath]:
        found = {}
        for place in sorted(canvas.lands[territory]):
            route = [place]
            while canvas.is_open(route[-1] + step):
                route.append(route[-1] + step)
            if 1 < len(route) <= longest and canvas.owners[route[-1] + step] == OUTSIDE:
                found[canvas.cell(place)[1]] = route
        return found

    routes = []
    for step in (1, -1):
        out, back = to_edge(start, step), to_edge(end, -step)
        routes += [out[row] + back[row][::-1] for row in out if row in back]
    return min(routes, key=len, default=None)


def shortened(canvas: Canvas, route: LanePath) -> LanePath:
    """What is left of a route once the land at its ends has grown along it."""
    owners = [canvas.owners[place] for place in route]
    last = max(index for index, owner in enumerate(owners) if owner == owners[0])
    return route[last : owners.index(owners[-1], last) + 1]

"""Finds lanes between real shapes. A lane touches no land but that of its two ends."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from warlog.client.drawing.distances import distances_between
from warlog.client.drawing.outlines.curves import rounded
from warlog.client.drawing.outlines.shapes import Point
from warlog.client.drawing.points import Points
from warlog.client.drawing.shaped.lands import SPACING
from warlog.maps.geometry.polygons import Lands, as_lands, without_islets

_WIDE_BERTH = 0.3 * SPACING  # from other lands, which also clears the badge of a small island
_CLEARANCES = (0.1 * SPACING, 0.02 * SPACING)  # where that would be a long way round
_OFFSHORE = (0.07 * SPACING, 0.2 * SPACING, 0.4 * SPACING)  # how far from the coast a lane may turn
_SHORTEST = 0.25 * SPACING  # a shorter lane would not be seen, so it begins and ends inland
_INLAND = 0.11 * SPACING
_LANDINGS = 24  # the most places on a coast that are tried
_TURNS = 80  # and the most at sea
_TURN_COST = 0.2 * SPACING
_MAX_SIGHT_LINES = 300_000  # for a whole board; after that, borders become portals
_LEAST_EFFORT = 200  # what even a short search counts for, in sight lines


class LaneRouter:
    def __init__(self, lands: Lands, size: Point) -> None:
        self._lands, self._size = lands, size
        self._tree = shapely.STRtree(lands)
        self._all_land = shapely.union_all(lands)
        self._used_turns: set[tuple[float, ...]] = set()  # lanes that shared one would seem to fork
        self._effort = 0
        shapely.prepare(lands)

    def runs(self, start: int, end: int, shared_edge: BaseGeometry | None) -> list[Points] | None:
        """Two runs if it goes round the back of the map. None if there is no reasonable way."""
        if self._effort > _MAX_SIGHT_LINES:
            return None
        self._effort += _LEAST_EFFORT
        if shared_edge is not None:
            for crossing in self._crossings(start, end, shared_edge):
                if (bridge := self._from_inland(start, end, crossing)) is not None:
                    return [bridge]
        for clearance in _CLEARANCES:
            if runs := self._round_the_back(start, end, clearance):
                return runs
        slight_detour = 1.2 * self._lands[start].distance(self._lands[end]) + 0.3 * SPACING
        for clearance, limit in ((_WIDE_BERTH, slight_detour), *((each, np.inf) for each in _CLEARANCES)):
            sources, goals = (self._landings(a, b, clearance) for a, b in ((start, end), (end, start)))
            if (way := self._way(sources, goals, (start, end), clearance, limit)) is not None:
                length = shapely.LineString(way).length
                if length < _SHORTEST and (longer := self._from_inland(start, end, way)) is not None:
                    return [longer]
                if length >= _INLAND / 2:
                    return [way]
        return None

    def _crossings(self, start: int, end: int, shared_edge: BaseGeometry) -> Iterator[Points]:
        """Where to step between near lands: in the middle of their shared edge, if they have one."""
        for line in sorted(shapely.get_parts(shared_edge), key=lambda line: -line.length)[:1]:
            yield shapely.get_coordinates(line.interpolate(0.5, normalized=True))
        yield shapely.get_coordinates(shapely.shortest_line(self._lands[start], self._lands[end]))

    def _from_inland(self, start: int, end: int, way: Points) -> Points | None:
        """The way, lengthened into the land at both ends, unless it would then cross a third."""
        first, last = (self._inland_from(land, at) for land, at in ((start, way[0]), (end, way[-1])))
        if first is None or last is None:
            return None
        for points in (np.array([first, last]), np.array([first, *way, last])):
            line = shapely.LineString(points)
            thirds = self._thirds(line, (start, end), 0)
            if line.length >= _INLAND and shapely.length(shapely.intersection(thirds, line)).sum() < 1:
                return points
        return None

    def _inland_from(self, territory: int, shore: Points) -> Points | None:
        point = shapely.Point(shore)
        nearby = self._lands[territory].intersection(point.buffer(4 * _INLAND))
        cores = (nearby.buffer(-depth, quad_segs=2) for depth in (_INLAND, _INLAND / 2, _INLAND / 5))
        core = next((core for core in cores if not core.is_empty), None)
        if core is None:
            return None
        inland: Points = shapely.get_coordinates(shapely.shortest_line(core, point))[0]
        return inland

    def _round_the_back(self, start: int, end: int, clearance: float) -> list[Points] | None:
        """Out by one side of the map and in by the other, at the same height."""
        west, east = (start, end) if self._lands[start].bounds < self._lands[end].bounds else (end, start)
        (left, _, west_end, _), (east_start, _, right, _) = shapely.bounds(self._lands[[west, east]])
        if left + self._size[0] - right > 0.7 * (east_start - west_end):
            return None
        height = (self._lands[west].centroid.y + self._lands[east].centroid.y) / 2
        runs = []
        for territory in (start, end):
            side = np.array([[0 if territory == west else self._size[0], height]])
            sources = self._coast_towards(territory, shapely.Point(side[0]), (start, end), clearance)
            if (way := self._way(sources, side, (start, end), clearance)) is None:
                return None
            runs.append(way)
        return [runs[0], runs[1][::-1]]

    def _landings(self, territory: int, other: int, clearance: float) -> Points:
        return self._coast_towards(territory, self._lands[other], (territory, other), clearance)

    def _coast_towards(
        self, territory: int, goal: BaseGeometry, ends: tuple[int, int], clearance: float
    ) -> Points:
        """Places on its coast that are clear of other lands: those nearest the goal, and some more."""
        land = self._lands[territory]
        coast = without_islets(land, 8).boundary  # nobody could tell whose an islet is
        shares = np.linspace(0, 1, 6 * _LANDINGS)
        nearest = shapely.get_point(shapely.shortest_line(coast, goal), 0)
        places = as_lands([*shapely.line_interpolate_point(coast, shares, normalized=True), nearest])
        for third in self._thirds(land, ends, clearance):
            places = places[~shapely.dwithin(third, places, clearance)]
        places = places[np.argsort(shapely.distance(goal, places), kind="stable")]
        half = _LANDINGS // 2
        return shapely.get_coordinates([*places[:half], *places[half :: 1 + len(places) // half]])

    def _thirds(self, geometry: BaseGeometry, ends: tuple[int, int], within: float) -> Lands:
        near = self._tree.query(geometry, "dwithin", within)
        return self._lands[np.setdiff1d(near, ends)]

    @cached_property
    def _turns(self) -> Points:
        """Points at sea, off every cape."""
        coast = self._all_land.simplify(_OFFSHORE[0] / 3)
        rings = (coast.buffer(away, quad_segs=2).simplify(away / 2) for away in _OFFSHORE)
        return np.unique(shapely.get_coordinates(list(rings)), axis=0)

    def _way(
        self, sources: Points, goals: Points, ends: tuple[int, int], clearance: float, limit: float = np.inf
    ) -> Points | None:
        """The shortest from any source to any goal, by A* over straight lines that keep clear of land."""
        if not len(sources) or not len(goals):
            return None
        direct = distances_between(sources, goals).min()
        longest = min(1.6 * direct + 2 * SPACING, limit)
        points = np.concatenate([sources, self._turns_between(sources, goals, longest), goals])
        remaining = distances_between(points, goals).min(axis=1)
        costs = np.where(np.arange(len(points)) < len(sources), 0, np.inf)
        before, is_open = np.full(len(points), -1), np.ones(len(points), bool)
        obstacles = self._thirds(shapely.MultiPoint(points).convex_hull, ends, clearance)
        obstacle = shapely.GeometryCollection(obstacles.tolist())
        shapely.prepare(obstacle)
        while (ranks := np.where(is_open, costs + remaining, np.inf)).min() <= longest:
            here = int(ranks.argmin())
            if here >= len(points) - len(goals):
                way = [here]
                while before[way[-1]] >= 0:
                    way.append(before[way[-1]])
                self._used_turns.update(map(tuple, points[way[1:-1]].tolist()))
                return _smoothed(points[way[::-1]], obstacle, clearance)
            is_open[here] = False
            onward = costs[here] + np.linalg.norm(points - points[here], axis=1)
            onward[: -len(goals)] += _TURN_COST
            better = np.flatnonzero(is_open & (onward < costs) & (onward + remaining <= longest))
            lines = shapely.linestrings(np.stack(np.broadcast_arrays(points[here], points[better]), axis=1))
            self._effort += len(better)
            better = better[~shapely.dwithin(obstacle, lines, clearance)]
            costs[better], before[better] = onward[better], here
        return None

    def _turns_between(self, sources: Points, goals: Points, longest: float) -> Points:
        turns = self._turns[np.linalg.norm(self._turns - sources[0], axis=1) <= 2 * longest]
        detours = distances_between(turns, sources).min(axis=1) + distances_between(turns, goals).min(axis=1)
        turns = turns[detours <= longest]
        turns = turns[[tuple(turn) not in self._used_turns for turn in turns.tolist()]]
        return np.asarray(turns[:: 1 + len(turns) // _TURNS], float)


def _smoothed(way: Points, obstacle: BaseGeometry, clearance: float) -> Points:
    """With corners as round as the land allows."""
    for longest_step in (np.inf, SPACING, SPACING / 3):
        curve = shapely.get_coordinates(shapely.segmentize(shapely.LineString(way), longest_step))
        curve = rounded(rounded(rounded(curve)))
        if not shapely.dwithin(obstacle, shapely.LineString(curve), clearance * 0.6):
            return curve
    return way

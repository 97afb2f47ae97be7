"""Judges a browser's outline by looking at it, with none of the code that drew it.

Lengths are shares of the usual distance between labels, which a phone shows as 82 pixels during a turn.
"""

import re
from functools import reduce

import numpy as np
import shapely
from shapely import MultiLineString, Point, Polygon

ROUNDING = 1.5  # in the outline's own whole numbers
HAIR = 0.03  # the lines of two coasts fill a strait as narrow as this
CORNER = 0.04  # a shorter contact is only a corner
PLAIN = 0.08  # and a longer one is a border to any eye; between the two, it may be read either way


def rings(path):
    steps = (np.array(re.findall(r"-?\d+", ring), int).reshape(-1, 2) for ring in path.split("M")[1:])
    return [ring.cumsum(axis=0) for ring in steps]


def filled(path):
    areas = (Polygon(ring).buffer(0) for ring in rings(path) if len(ring) > 2)
    return reduce(shapely.symmetric_difference, areas, Polygon())


def label_gaps(picture):
    labels = np.array([territory["label"] for territory in picture["territories"]])
    return np.sort(np.linalg.norm(labels[:, None] - labels, axis=2))[:, 1]


class Reading:
    def __init__(self, picture):
        self.picture = picture
        self.lands = np.array([filled(territory["path"]) for territory in picture["territories"]])
        self.tree = shapely.STRtree(self.lands)
        self.spacing = np.median(label_gaps(picture))
        self.barriers = {
            frozenset(each["ends"]): MultiLineString(each["runs"]) for each in picture["barriers"]
        }

    def contacts(self):
        """Each pair that seems to touch, where, and whether they plainly share an edge."""
        edges, hair = shapely.boundary(self.lands), HAIR * self.spacing
        coast = shapely.union_all(self.lands).boundary
        for a, b in self.tree.query(self.lands, "dwithin", hair).T.tolist():
            if a < b:
                shared = edges[a] & edges[b]
                if shared.length < PLAIN * self.spacing:  # the classic board's edges do not match exactly
                    along = edges[a] & self.lands[b].buffer(ROUNDING, quad_segs=1)
                    shared = along if along.length > PLAIN * self.spacing + 6 * ROUNDING else shared
                if shared.length >= PLAIN * self.spacing:
                    yield a, b, shared, True
                    continue
                facing = shared | (edges[a] & coast & self.lands[b].buffer(hair, quad_segs=2))
                if facing.length >= CORNER * self.spacing:
                    yield a, b, facing, False

    def moves(self):
        """The moves that it plainly offers, and those that it may seem to."""
        plain, seeming = set(), set()
        for a, b, seam, is_plain in self.contacts():
            wall = self.barriers.get(frozenset((a, b)))
            if wall is None:
                (plain if is_plain else seeming).update({(a, b), (b, a)})
            elif (seam - wall.buffer(2 * HAIR * self.spacing)).length >= CORNER * self.spacing / 2:
                seeming.update({(a, b), (b, a)})
        for link in self.picture["lanes"] + self.picture["portals"]:
            plain |= {link["ends"], link["ends"][:: 1 if link["oneWay"] else -1]}
        return plain, seeming

    def land_faults(self):
        frame = shapely.box(0, 0, *self.picture["size"])
        for index, (territory, land) in enumerate(zip(self.picture["territories"], self.lands, strict=True)):
            if self.tree.query(Point(territory["label"]), "intersects").tolist() != [index]:
                yield f"{index} does not hold its own label alone"
            if not frame.covers(land):
                yield f"{index} is out of the picture"
        if shapely.area(self.lands).sum() > 1.005 * shapely.union_all(self.lands).area:
            yield "lands overlap"

    def lane_faults(self):
        for lane in self.picture["lanes"]:
            ends, runs = lane["ends"], lane["runs"]
            if (
                shapely.distance(self.lands[list(ends)], shapely.points([runs[0][0], runs[-1][-1]])) > 10
            ).any():
                yield f"lane {ends} lands elsewhere"
            if len(runs) == 2 and {runs[0][-1][0], runs[1][0][0]} != {0, self.picture["size"][0]}:
                yield f"lane {ends} is broken"
            course = MultiLineString(runs)
            if course.length < 0.04 * self.spacing:
                yield f"lane {ends} is too short to see"
            for third in set(self.tree.query(course, "intersects").tolist()) - set(ends):
                if course.intersects(self.lands[third].buffer(-ROUNDING)):
                    yield f"lane {ends} crosses {third}"

    def barrier_faults(self):
        for ends, wall in self.barriers.items():
            corners = shapely.points(shapely.get_coordinates(wall))
            if any(shapely.distance(self.lands[end], corners).max() > 0.15 * self.spacing for end in ends):
                yield f"barrier {sorted(ends)} stands elsewhere"


def faults(board, picture):
    """Touching, less barriers, plus lanes and portals, must be the board's borders."""
    reading = Reading(picture)
    plain, seeming = reading.moves()
    borders = {(a, b) for a, others in enumerate(board.neighbours) for b in others}
    return [
        *(f"{a}-{b} is invented" for a, b in (plain | seeming) - borders),
        *(f"{a}-{b} is not shown" for a, b in borders - plain),
        *reading.land_faults(),
        *reading.lane_faults(),
        *reading.barrier_faults(),
    ]

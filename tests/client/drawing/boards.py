"""Boards to draw."""

import math
import random
from pathlib import Path

from attrs import evolve as replace

from warlog.maps.shapes import pack_shapes
from warlog.rules.board import Board, Continent, Mission, Territory

_SAMPLES = Path(__file__).parents[4] / "shared" / "maps"
COMMUNITY_MAPS = sorted(_SAMPLES.glob("*/*.map"))
SHAPED_SAMPLES = sorted(
    path
    for path in (*_SAMPLES.glob("pictured/*/*.map"), *_SAMPLES.glob("geojson/*.geojson"))
    if path.stem != "europe-capitals"  # it has only points
)


def board_of(count, borders, positions=None, one_way=(), name="Land {}".format, code="T{}".format):
    neighbours = [set() for _ in range(count)]
    for a, b in borders:
        neighbours[a].add(b)
        neighbours[b].add(a)
    for a, b in one_way:
        neighbours[a].add(b)
    territories = tuple(
        Territory(name(i), code(i), i * 3 // count, tuple(sorted(neighbours[i])), positions and positions[i])
        for i in range(count)
    )
    continents = (Continent("West", 2), Continent("Middle", 0), Continent("East", -1))
    return Board("Test", continents, territories, (), (Mission(territories=3),))


def lattice(columns, rows, placed=True, **options):
    count = columns * rows
    borders = [(i, i + 1) for i in range(count) if (i + 1) % columns]
    borders += [(i, i + columns) for i in range(count - columns)]
    borders += [(i, i + columns + 1) for i in range(0, count - columns, 2) if (i + 1) % columns]
    positions = [(i % columns * 50, i // columns * 50) for i in range(count)]
    return board_of(count, borders, positions if placed else None, **options)


def box(left, top, width=100, height=100):
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def squares(columns=3, rows=3, size=100, without=(), more=(), one_way=(), shapes=None, positions=None):
    """Squares in rows, each a neighbour of those beside it. `shapes` replaces some, or adds territories."""
    count = columns * rows
    sides = [(i, i + 1) for i in range(count) if (i + 1) % columns]
    sides += [(i, i + columns) for i in range(count - columns)]
    drawn = {i: [box(i % columns * size, i // columns * size, size, size)] for i in range(count)} | (
        shapes or {}
    )
    borders = [*(side for side in sides if side not in without), *more]
    board = board_of(len(drawn), borders, [(positions or {}).get(i) for i in drawn], one_way)
    return replace(board, shapes=pack_shapes(list(drawn.values())))


def random_board(seed):
    """Mostly near borders, some far and some one-way, with positions that may be of no use."""
    rng = random.Random(seed)
    count = rng.randint(6, 45)
    points = [(rng.randrange(600), rng.randrange(400)) for _ in range(count)]
    borders = [
        (a, b)
        for a in range(1, count)
        for b in sorted(range(a), key=lambda b: math.dist(points[a], points[b]))[: rng.randint(1, 3)]
    ]
    borders += [rng.sample(range(count), 2) for _ in range(rng.choice((0, 2, count)))]
    one_way = [rng.sample(range(count), 2) for _ in range(rng.choice((0, 3)))]
    positions = (
        points,
        [None] * count,
        [point if rng.random() < 0.7 else None for point in points],
        [(x // 200, y // 200) for x, y in points],
        [(x, 7) for x, _ in points],
        rng.sample(points, count),
    )[seed % 6]
    return board_of(count, borders, positions, one_way)

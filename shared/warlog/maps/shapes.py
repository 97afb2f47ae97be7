"""The shapes of a board's territories, and the one byte string in which a board carries them.

The string is msgpack: for each territory a list of rings, and for each ring x, y, dx, dy, dx, dy and so on.
Most steps are short, and so take one byte.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import msgspec

from warlog.rules.board import MAX_COORDINATE, Board

USUAL_SHAPE_BYTES = 60_000  # more detail than this cannot be seen on a map of usual size
# More rings than this would take too long to draw.
MAX_RINGS, MAX_RINGS_EACH = 3_000, 300

Point = tuple[int, int]  # in the units of `Territory.position`, with y downward
Ring = Sequence[Point]  # the last point is joined to the first
Shape = Sequence[Ring]  # filled even-odd, so a ring within another is a hole; empty if there is no shape


def pack_shapes(shapes: Sequence[Shape]) -> bytes:
    if not any(shapes):
        return b""
    return msgspec.msgpack.encode([[_steps(ring) for ring in shape] for shape in shapes])


def shapes_of(board: Board) -> list[Shape]:
    """One for each territory. No rule reads them, so a string that makes no sense only means no shapes."""
    none: list[Shape] = [[] for _ in board.territories]
    try:
        packed = msgspec.msgpack.decode(board.shapes, type=list[list[list[int]]])
        shapes: list[Shape] = [[_points(steps) for steps in shape] for shape in packed]
    except (msgspec.DecodeError, ValueError):
        return none
    is_sound = len(shapes) == len(none) and all(is_ring(ring) for shape in shapes for ring in shape)
    return shapes if is_sound else none


def is_ring(ring: Ring) -> bool:
    return len(ring) >= 3 and all(0 <= x <= MAX_COORDINATE and 0 <= y <= MAX_COORDINATE for x, y in ring)


def _steps(ring: Ring) -> list[int]:
    return [step for (a, b), (x, y) in pairwise([(0, 0), *ring]) for step in (x - a, y - b)]


def _points(steps: list[int]) -> Ring:
    return list(zip(accumulate(steps[::2]), accumulate(steps[1::2]), strict=True))

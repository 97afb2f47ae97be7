"""The order in which the sides finished, for the result card and for the standings."""

from collections.abc import Iterable
from typing import NamedTuple

from warlog.log.timeline import Entry
from warlog.rules import events as e
from warlog.rules.state import State


class Placing(NamedTuple):
    place: int  # one more than the number of sides that did better, so level sides share it
    side: tuple[int, ...]


def finishing_order(end: State, records: Iterable[Entry]) -> list[Placing]:
    """The winners, then those still playing by land and armies, then the rest by how long they lasted."""
    left_at = exits(end, records)

    def merit(side: tuple[int, ...]) -> tuple[bool, bool, int, int]:
        if any(map(end.is_active, side)):
            land, armies = end.position.land_total(*side), end.position.army_total(*side)
            return side == end.winners, True, land.seen, armies.seen
        return False, False, max(left_at[seat] for seat in side), 0

    merits = {side: merit(side) for side in map(end.side_of, end.position.order)}
    placings = [
        Placing(1 + sum(other > own for other in merits.values()), side) for side, own in merits.items()
    ]
    return sorted(placings, key=lambda placing: placing.place)


def exits(end: State, records: Iterable[Entry]) -> dict[int, int]:
    """The record at which each seat went out, or 0 if a fork began without it."""
    resigned: dict[int, int] = {}
    eliminated: dict[int, int] = {}  # the last time, since a rewind can bring a player back
    for record in records:
        for event in record.events:
            if isinstance(event, e.Resigned):
                resigned[event.seat] = record.seq
            elif isinstance(event, e.Eliminated):
                eliminated[event.seat] = record.seq
    # Whoever resigned left then, however long their land took to fall.
    return {
        seat: (resigned if player.resigned else eliminated).get(seat, 0)
        for seat, player in enumerate(end.seats)
        if not end.is_active(seat)
    }

"""A game split into turns, without the setup and the moves that were undone or rewound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from warlog.log.timeline import History
from warlog.projections.report.walk import walk
from warlog.rules import events as e
from warlog.rules.state import State


class Played(NamedTuple):
    before: State
    events: Sequence[e.Event]
    after: State


@frozen
class Turn:
    start: State
    moves: tuple[Played, ...]

    @property
    def seat(self) -> int:
        return self.start.position.turn

    @property
    def end(self) -> State:
        return self.moves[-1].after if self.moves else self.start

    @property
    def was_played_out(self) -> bool:
        """Not cut short by a resignation or by the host."""
        events = self.moves[-1].events if self.moves else ()
        is_abandoned = self.end.outcome is not None and len(events) <= 3 and not self.end.winners
        return bool(events) and not isinstance(events[0], e.Resigned) and not is_abandoned


def turns_of(timeline: History) -> Iterator[Turn]:
    start, moves = None, list[Played]()
    for played in map(Played._make, walk(timeline.records)):
        before, events, after = played
        if isinstance(back := events[-1], e.GoingBack):
            moves = [move for move in moves if move.after.seq <= back.to]
        elif after.moved_at == after.seq or after.outcome:
            moves.append(played)
        if after.turns != before.turns or after.outcome:
            if start:
                yield Turn(start, tuple(moves))
            start, moves = after if after.position.round and not after.outcome else None, []

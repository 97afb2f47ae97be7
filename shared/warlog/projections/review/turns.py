"""A game split into turns, without the setup and the moves that were undone or rewound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from warlog.log.timeline import History
from warlog.projections.report.walk import walk
from warlog.rules import events as e
from warlog.rules.state import Ending, State


class Played(NamedTuple):
    before: State
    events: Sequence[e.Event]
    after: State


@frozen
class Turn:
    start: State
    moves: tuple[Played, ...]
    end: State

    @property
    def seat(self) -> int:
        return self.start.position.turn

    @property
    def was_played_out(self) -> bool:
        """Not cut short by a resignation or by the host."""
        is_abandoned = self.end.outcome is not None and self.end.outcome.ending is Ending.ABANDONED
        return bool(self.moves) and not isinstance(self.moves[-1].events[0], e.Resigned) and not is_abandoned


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
                yield Turn(start, tuple(moves), after)
            start, moves = after if after.position.round and not after.outcome else None, []

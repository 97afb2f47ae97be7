"""What the audit finds that is no fault, but worth knowing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from warlog.log.chain import Log
from warlog.log.record import Record
from warlog.rules import events as e
from warlog.rules.state import Ending, State


def game_notes(log: Log, last: State, handovers: Sequence[str]) -> Iterator[str]:
    if last.seed is not None:
        yield f"The dice come from seed {last.seed}, so whoever chose it could foresee them."
    if last.parent:
        origin = f"game {last.parent.game} at record {last.parent.seq}"
        yield f"This is a fork of {origin}. Its first position is taken as given."
    kinds = Counter(type(event) for sealed in log.records for event in sealed.record.events)
    if kinds[e.Undone]:
        yield f"A move was undone {_times(kinds[e.Undone])}."
    if kinds[e.Rewound]:
        yield f"A turn was rewound {_times(kinds[e.Rewound])}, and played on with new dice."
    yield from handovers
    if last.outcome and last.outcome.ending is Ending.ABANDONED:
        yield "The game was abandoned."


def handover_notes(before: State, record: Record) -> Iterator[str]:
    """A sentence for each seat or host's role that changes hands. The record must fold."""
    at, host = f"at record {record.seq}", before.host
    for event in record.events[:1]:  # no such event follows another, so `before` has its seat
        match event:
            case e.SeatTakenOver(seat, _, name):
                yield f"{name} took over the seat of {before.name_of(seat)} {at}."
            case e.SeatMoved(seat):
                yield f"{before.name_of(seat)}'s seat moved to another device {at}. {_consent(event)}"
            case e.HostNamed(_, name) if host:
                yield f"{name} took over from {host.name} as host {at}."
            case e.ActingHostNamed(_, name):
                yield f"{name} stood in for {host.name if host else 'the maker of the game'} as host {at}."
            case e.HostReturned() if host and before.acting_host:
                yield f"{host.name} came back as host {at}."


def _consent(move: e.SeatMoved) -> str:
    if move.by_own_choice:
        return "It was the player's own choice."
    return f"{move.agreed_by} agreed." if move.agreed_by else "The log names nobody who agreed."


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")

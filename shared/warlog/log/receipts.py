"""What a client keeps, so that a host who rewrites the whole chain consistently is still caught."""

from attrs import evolve as replace, frozen

from warlog.log.chain import Fault, Log
from warlog.log.record import RedactedRecord, shown_to
from warlog.rules import events as e
from warlog.rules.state import State


@frozen
class Receipts:
    commitment: bytes  # as seen before the nonce was sent
    player: int | None  # the record by which this client joined; None for a spectator
    nonce: bytes
    shown: tuple[RedactedRecord, ...]


def receipts_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    """The first record that is not what this client saw or sent. `last` is the fold of the log."""
    if receipts.commitment != last.commitment:
        return Fault(0, "it commits to another secret than the one promised before you joined")
    faults = (_nonce_fault(receipts, log, last), _shown_fault(receipts, log, last))
    return min(filter(None, faults), key=lambda fault: fault.seq, default=None)


def seat_held(receipts: Receipts, last: State) -> int | None:
    """The seat that this client had in play, even if it passed to a late friend afterwards."""
    lost = (
        t.seat for t in last.takeovers if receipts.player is not None and t.former.player == receipts.player
    )
    return next(lost, last.seat_of(receipts.player))


def came_late(receipts: Receipts, log: Log) -> bool:
    return isinstance(_joining(receipts, log), e.SeatRequested)


def _joining(receipts: Receipts, log: Log) -> e.PlayerJoined | e.SeatRequested | None:
    if receipts.player is None or receipts.player >= len(log.records):
        return None
    events = log.records[receipts.player].record.events
    return next((event for event in events if isinstance(event, e.PlayerJoined | e.SeatRequested)), None)


def _nonce_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    if receipts.player is None:
        return None
    if _joining(receipts, log) is None:
        return Fault(receipts.player, "it should be where you joined, and is not")
    seat = seat_held(receipts, last)  # None once removed in the lobby, and then no nonce counts
    if seat is not None and not came_late(receipts, log) and last.seats[seat].nonce != receipts.nonce:
        return Fault(receipts.player, "the nonce that you sent was left out of the dice")
    return None


def _shown_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    seat, joined = seat_held(receipts, last), _joining(receipts, log)
    events = (sealed.record.events for sealed in log.records)
    start = next(
        (seq for seq, some in enumerate(events) if e.GameStarted in map(type, some)), len(log.records)
    )
    # In the lobby a client sees what a spectator does until it has a seat, and may lose that again.
    in_lobby = [list(shown_to(v, log.records[:start])) for v in (None, joined.seat if joined else None)]
    due = list(shown_to(seat, log.records))
    for shown in receipts.shown:
        if shown.seq >= len(log.records):
            return Fault(shown.seq, "you were shown it, and the log stops before it")
        true = due[shown.seq]
        if shown.seq < last.taken_over_at(receipts.player) and isinstance(true.events[0], e.PrivateTalk):
            true = replace(true, seat=None, events=(e.Withheld(),))  # it was for the seat's former player
        if shown != true and not (shown.seq < start and any(seen[shown.seq] == shown for seen in in_lobby)):
            return Fault(shown.seq, "it is not what you were shown during the game")
    return None

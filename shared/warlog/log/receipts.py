"""What a client keeps, so that a host who rewrites the whole chain consistently is still caught."""

from attrs import frozen

from warlog.log.chain import Fault, Log
from warlog.log.record import RedactedRecord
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


def _joining(receipts: Receipts, log: Log) -> e.PlayerJoined | None:
    if receipts.player is None or receipts.player >= len(log.records):
        return None
    events = log.records[receipts.player].record.events
    return next((event for event in events if isinstance(event, e.PlayerJoined)), None)


def _nonce_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    if receipts.player is None:
        return None
    if _joining(receipts, log) is None:
        return Fault(receipts.player, "it should be where you joined, and is not")
    seat = last.seat_of(receipts.player)  # None once removed in the lobby, and then no nonce counts
    if seat is not None and last.seats[seat].nonce != receipts.nonce:
        return Fault(receipts.player, "the nonce that you sent was left out of the dice")
    return None


def _shown_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    # Without a seat a client sees what a spectator does, and it may have lost in the lobby the one it took.
    joined = _joining(receipts, log)
    viewers = (last.seat_of(receipts.player), None, joined.seat if joined else None)
    for shown in receipts.shown:
        if shown.seq >= len(log.records):
            return Fault(shown.seq, "you were shown it, and the log stops before it")
        if not any(log.records[shown.seq].redacted_for(viewer) == shown for viewer in viewers):
            return Fault(shown.seq, "it is not what you were shown during the game")
    return None

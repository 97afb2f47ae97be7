"""What a client keeps, so that a host who rewrites the whole chain consistently is still caught."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve as replace, frozen

from warlog.log.chain import Fault, Log
from warlog.log.codec import pack
from warlog.log.record import RedactedRecord
from warlog.rules import events as e
from warlog.rules.redact import Viewer
from warlog.rules.state import MAX_SEATS, State

# A rewritten record differs in half the bits of its hash, and so does every record after it.
STRAY_BITS = 8


@frozen
class Receipts:
    commitment: bytes | None  # as seen before the nonce was sent; None if damage took it, with the next two
    player: int | None  # the record by which this client joined; None for a spectator
    nonce: bytes
    shown: tuple[RedactedRecord, ...]
    damaged: bool = False  # part of their file was left out, and the rest is sound
    unchecked: bool = False  # from a file of release 1.0, which has no checksums


def receipts_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    """The first record that is not what this client saw or sent. `last` is the fold of the log."""
    faults = (_heading_fault(receipts, log, last), _shown_fault(receipts, log, last))
    return min(filter(None, faults), key=lambda fault: fault.seq, default=None)


def without_damage(receipts: Receipts, log: Log, last: State) -> Receipts:
    """Where there are no checksums, what misses the log by only a few bits is taken for damage."""
    if not receipts.unchecked or not receipts_fault(receipts, log, last):
        return receipts
    sound, heading, true = (
        receipts,
        (receipts.commitment, receipts.player, receipts.nonce),
        _headings(log, last),
    )
    if _is_near_miss(heading, true):
        sound = replace(receipts, commitment=None, player=None, nonce=b"")
    viewers = _viewers(sound, log, last)
    kept, due = [], 0
    for (
        shown
    ) in receipts.shown:  # the damage may be in its number, so it is also held to the one that was due
        if not _is_near_miss(shown, [*_views(log, shown.seq, viewers), *_views(log, due, viewers)]):
            kept.append(shown)
            due = shown.seq
        due += 1
    sound = replace(sound, shown=tuple(kept))
    return replace(sound, damaged=receipts.damaged or sound != receipts)


def _is_near_miss(kept: object, true: Iterable[object]) -> bool:
    packed = pack(kept)
    alike = [other for other in map(pack, true) if len(other) == len(packed)]
    distances = [(int.from_bytes(packed) ^ int.from_bytes(other)).bit_count() for other in alike]
    return 0 < min(distances, default=0) <= STRAY_BITS


def _headings(log: Log, last: State) -> list[tuple[bytes, int | None, bytes]]:
    """Those of a spectator and of each player."""
    events = (event for sealed in log.records for event in sealed.record.events)
    joined = [(event.player, event.nonce) for event in events if isinstance(event, e.PlayerJoined)]
    return [(last.commitment, player, nonce) for player, nonce in [(None, b""), *joined]]


def _joining(receipts: Receipts, log: Log) -> e.PlayerJoined | None:
    if receipts.player is None or receipts.player >= len(log.records):
        return None
    events = log.records[receipts.player].record.events
    return next((event for event in events if isinstance(event, e.PlayerJoined)), None)


def _heading_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    if receipts.commitment not in (None, last.commitment):
        return Fault(0, "it commits to another secret than the one promised before you joined")
    if receipts.player is None:
        return None
    if _joining(receipts, log) is None:
        return Fault(receipts.player, "it should be where you joined, and is not")
    seat = last.seat_of(receipts.player)  # None once removed in the lobby, and then no nonce counts
    if seat is not None and last.seats[seat].nonce != receipts.nonce:
        return Fault(receipts.player, "the nonce that you sent was left out of the dice")
    return None


def _viewers(receipts: Receipts, log: Log, last: State) -> Sequence[Viewer]:
    if receipts.commitment is None:
        return None, *range(MAX_SEATS)
    # Without a seat a client sees what a spectator does, and it may have lost in the lobby the one it took.
    joined = _joining(receipts, log)
    return last.seat_of(receipts.player), None, joined.seat if joined else None


def _views(log: Log, seq: int, viewers: Sequence[Viewer]) -> Iterator[RedactedRecord]:
    return (sealed.redacted_for(viewer) for sealed in log.records[seq : seq + 1] for viewer in viewers)


def _shown_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    viewers = _viewers(receipts, log, last)
    for shown in receipts.shown:
        if shown.seq >= len(log.records):
            return Fault(shown.seq, "you were shown it, and the log stops before it")
        if shown not in _views(log, shown.seq, viewers):
            return Fault(shown.seq, "it is not what you were shown during the game")
    return None

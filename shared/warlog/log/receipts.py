"""What a client keeps, so that a host who rewrites the whole chain consistently is still caught."""

from collections.abc import Iterable

from attrs import evolve as replace, frozen

from warlog.log.chain import Fault, Log
from warlog.log.codec import pack
from warlog.log.record import RedactedRecord, shown_to
from warlog.rules import events as e
from warlog.rules.state import State

# A rewritten record differs in half the bits of its hash, and so does every record after it.
STRAY_BITS = 8


@frozen
class Receipts:
    commitment: bytes | None  # as seen before the nonce was sent; None if damage took it, with the next two
    player: int | None  # the record by which this client joined; None for a spectator
    nonce: bytes  # empty unless this client took the seat itself, and so sent one
    shown: tuple[RedactedRecord, ...]
    damaged: bool = False  # part of their file was left out, and the rest is sound
    unchecked: bool = False  # from a file without checksums
    caught_up: int = 0  # how many records the game had when this client came to it


def receipts_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    """The first record that is not what this client saw or sent. `last` is the fold of the log."""
    faults = (_heading_fault(receipts, log, last), _shown_fault(receipts, log, last))
    return min(filter(None, faults), key=lambda fault: fault.seq, default=None)


def without_damage(receipts: Receipts, log: Log, last: State) -> Receipts:
    """Where there are no checksums, what misses the log by only a few bits is taken for damage."""
    if not receipts.unchecked or not receipts_fault(receipts, log, last):
        return receipts
    sound = receipts
    if _is_near_miss((receipts.commitment, receipts.player, receipts.nonce), _headings(log, last)):
        sound = replace(receipts, commitment=None, player=None, nonce=b"")
    expected = _Expected(sound, log, last)
    kept, due = [], 0
    for shown in receipts.shown:
        # The damage may be in its number, so it is also compared with the record that should come next.
        if not _is_near_miss(shown, [*expected.at(shown.seq), *expected.at(due)]):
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


def seat_held(receipts: Receipts, last: State) -> int | None:
    """The seat that this client had in play, even if it passed to a late friend afterwards."""
    lost = {taken.former.player: taken.seat for taken in last.takeovers if taken.former.player is not None}
    return lost[receipts.player] if receipts.player in lost else last.seat_of(receipts.player)


def came_late(receipts: Receipts, log: Log) -> bool:
    return isinstance(_joining(receipts, log), e.SeatRequested)


def _joining(receipts: Receipts, log: Log) -> e.PlayerJoined | e.SeatRequested | None:
    if receipts.player is None or receipts.player >= len(log.records):
        return None
    events = log.records[receipts.player].record.events
    return next((event for event in events if isinstance(event, e.PlayerJoined | e.SeatRequested)), None)


def _heading_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    if receipts.commitment not in (None, last.commitment):
        return Fault(0, "it commits to another secret than the one promised before you joined")
    if receipts.player is None:
        return None
    if _joining(receipts, log) is None:
        return Fault(receipts.player, "it should be where you joined, and is not")
    seat = seat_held(receipts, last)  # None once removed in the lobby, and then no nonce counts
    has_sent = receipts.nonce and not came_late(receipts, log)
    if seat is not None and has_sent and last.seats[seat].nonce != receipts.nonce:
        return Fault(receipts.player, "the nonce that you sent was left out of the dice")
    return None


def _talk_due_from(receipts: Receipts, log: Log, last: State) -> int:
    """The record before which an honest server may have kept the seat's private talk from this client.

    Only a move from before the client came counts, so a later one excuses nothing that it was shown.
    """
    if receipts.caught_up >= len(log.records):
        return len(log.records)  # a device that comes after the end leaves no move in the log
    seat = seat_held(receipts, last)
    moves = (
        sealed.record.seq
        for sealed in log.records[: receipts.caught_up]
        for event in sealed.record.events
        if isinstance(event, e.SeatMoved) and event.seat == seat and not event.by_own_choice
    )
    return max(moves, default=0)


class _Expected:
    """Each way in which an honest server may have shown a record to this client."""

    def __init__(self, receipts: Receipts, log: Log, last: State) -> None:
        starts = (s.record.seq for s in log.records if e.GameStarted in map(type, s.record.events))
        start, seated_at = next(starts, len(log.records)), last.taken_over_at(receipts.player)
        in_play = (
            {seat_held(receipts, last)}
            if receipts.commitment is not None
            else {None, *range(len(last.seats))}
        )
        self._in_play = [list(shown_to(viewer, log.records, seated_at)) for viewer in in_play]
        if (due := _talk_due_from(receipts, log, last)) > seated_at:
            self._in_play.append(list(shown_to(seat_held(receipts, last), log.records[:due], due)))
        # In the lobby a client sees what a spectator does until it has a seat, and may lose that again.
        joined = _joining(receipts, log)
        in_lobby = {None, joined.seat if joined else None} - in_play
        self._in_lobby = [list(shown_to(viewer, log.records[:start])) for viewer in in_lobby]

    def at(self, seq: int) -> list[RedactedRecord]:
        return [stream[seq] for stream in self._in_play + self._in_lobby if seq < len(stream)]


def _shown_fault(receipts: Receipts, log: Log, last: State) -> Fault | None:
    expected = _Expected(receipts, log, last)
    for shown in receipts.shown:
        if shown.seq >= len(log.records):
            return Fault(shown.seq, "you were shown it, and the log stops before it")
        if shown not in expected.at(shown.seq):
            return Fault(shown.seq, "it is not what you were shown during the game")
    return None

"""One record for each accepted command, chained to the one before by its hash."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import msgpack
from attrs import frozen

from warlog.log.codec import pack, plain
from warlog.log.decoder import Time
from warlog.rules.commands import Command
from warlog.rules.decide import RULES_REVISION, decide
from warlog.rules.dice import CommittedDice, dice_for, mac
from warlog.rules.events import Event, Withheld
from warlog.rules.fold import apply
from warlog.rules.redact import is_public, redact, viewer_of
from warlog.rules.sight import Viewer
from warlog.rules.state import State

FORMAT = 3  # of every new record, receipt and replay file. `upgrade.py` reads the older ones.
NO_HASH = bytes(32)


@frozen
class Record:
    seq: int
    time: Time
    seat: int | None
    command_id: str
    command: Command
    events: tuple[Event, ...]
    rules: int
    salt: bytes
    prev: bytes
    format: int = FORMAT


@frozen
class RedactedRecord:
    """A record as one viewer gets it while the game is on: no command, no salt, no secrets."""

    seq: int
    time: Time
    seat: int | None
    events: tuple[Event, ...]
    hash: bytes


@frozen
class Sealed:
    """A record with the bytes that were stored. Only those are ever hashed: msgpack is not canonical."""

    record: Record
    body: bytes
    hash: bytes

    @property
    def seq(self) -> int:
        return self.record.seq

    def redacted_for(self, viewer: Viewer, before: State | None, after: State) -> RedactedRecord:
        """The one way by which a record reaches a viewer. It takes the true states on both sides of it."""
        record, seat, events = self.record, self.record.seat, self.record.events
        if not is_public(events, after):
            events = redact(events, viewer, before, after)
            seat = None if isinstance(events[0], Withheld) else seat  # not even who spoke or moved
        return RedactedRecord(record.seq, record.time, seat, events, self.hash)

    def as_json(self) -> dict[str, Any]:
        """As it was stored, in whichever format."""
        return {**plain(msgpack.unpackb(self.body), bytes.hex), "hash": self.hash.hex()}


def shown_to(seat: Viewer, records: Iterable[Sealed], seated_at: int = 0) -> Iterator[RedactedRecord]:
    """What is sent of a log that is known to fold, to someone who has had the seat since `seated_at`."""
    before = None
    for sealed in records:
        after = apply(before, sealed.record.events)
        viewer = viewer_of(sealed.record.events[0].tag, sealed.record.seq, seat, seated_at)
        yield sealed.redacted_for(viewer, before, after)
        before = after


def digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def salt_for(secret: bytes, seq: int) -> bytes:
    """Without a salt, a few dozen guesses against a public hash would give away a drawn card."""
    return mac(secret, b"salt\0" + seq.to_bytes(8))[:16]


def seal(record: Record) -> Sealed:
    body = pack(record)
    return Sealed(record, body, digest(body))


@frozen
class Head:
    """The end of a log: all that it takes to write the next record."""

    secret: bytes
    state: State | None = None
    hash: bytes = NO_HASH

    def append(self, seat: int | None, command: Command, command_id: str, time: int) -> tuple[Sealed, "Head"]:
        """Decide the command and return its record with the head that follows. It may raise `Refusal`."""
        state = self.state
        dice = dice_for(state, self.secret) if state else CommittedDice(self.secret, ())
        events = decide(state, seat, command, dice)
        after = apply(state, events)
        seq = after.seq
        salt = salt_for(self.secret, seq)
        sealed = seal(Record(seq, time, seat, command_id, command, events, RULES_REVISION, salt, self.hash))
        return sealed, Head(self.secret, after, sealed.hash)

"""One record for each accepted command, chained to the one before by its hash."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from attrs import evolve as replace, frozen

from warlog.log.codec import DecodeError, pack, plain
from warlog.log.decoder import STRICT, TOLERANT, Time
from warlog.log.features import Features, features_of, features_text, possible_features
from warlog.log.sizes import MAX_CONTAINERS, DecodeLimits
from warlog.rules.commands import Command
from warlog.rules.decide import RULES_REVISION, decide
from warlog.rules.dice import CommittedDice, dice_for, mac
from warlog.rules.events import Event, Withheld
from warlog.rules.fold import apply
from warlog.rules.redact import is_public, redact
from warlog.rules.sight import Viewer
from warlog.rules.state import State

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
    features: tuple[str, ...] = ()  # what a reader must understand; with none, the record is format 1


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

    def redacted_for(self, viewer: Viewer, before: State | None, after: State) -> RedactedRecord:
        """The one way by which a record reaches a viewer. It takes the true states on both sides of it."""
        record, seat, events = self.record, self.record.seat, self.record.events
        if not is_public(events, after):
            events = redact(events, viewer, before, after)
            seat = None if isinstance(events[0], Withheld) else seat  # not even who spoke or moved
        return RedactedRecord(record.seq, record.time, seat, events, self.hash)

    def as_json(self) -> dict[str, Any]:
        return {**plain(self.record, bytes.hex), "hash": self.hash.hex()}


def shown_to(viewer: Viewer, records: Iterable[Sealed]) -> Iterator[RedactedRecord]:
    """What a viewer was sent of a log that is known to fold, from its first record on."""
    before = None
    for sealed in records:
        after = apply(before, sealed.record.events)
        yield sealed.redacted_for(viewer, before, after)
        before = after


def digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def salt_for(secret: bytes, seq: int) -> bytes:
    """Without a salt, a few dozen guesses against a public hash would give away a drawn card."""
    return mac(secret, b"salt\0" + seq.to_bytes(8))[:16]


def seal(record: Record) -> Sealed:
    if features := features_of((record.command, *record.events)):
        record = replace(record, features=tuple(sorted(features)))
    body = pack(record)
    return Sealed(record, body, digest(body))


class TooNew(DecodeError):
    """A later release wrote it."""


@frozen
class _AnyRecord:
    features: tuple[str, ...] = ()


def decode_record(body: bytes) -> Record:
    """Read stored bytes, or raise `DecodeError`. Only here is an old record upgraded.

    So far that is no more than giving the fields that it lacks their defaults.
    """
    # A log has many records, so each must be no denser than a true one, where every value has a key.
    room = DecodeLimits(containers=min(MAX_CONTAINERS, 40 + len(body) // 10))
    try:
        record: Record = STRICT.decode(body, Record, room)
    except DecodeError as error:
        with suppress(DecodeError):
            error = _too_new(TOLERANT.decode(body, _AnyRecord, room).features) or error
        raise error
    if record.features and (too_new := _too_new(record.features)):
        raise too_new
    return record


def _too_new(features: tuple[str, ...]) -> TooNew | None:
    missing = Features(features) - possible_features(Command | Event)
    return TooNew(f"it uses {features_text(missing)}, which this warlog does not have") if missing else None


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

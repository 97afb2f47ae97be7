"""Reads stored records in order, as far as their hash chain holds."""

from collections.abc import Iterable

from attrs import frozen

from warlog.log.codec import DecodeError
from warlog.log.record import NO_HASH, Record, Sealed, digest
from warlog.log.upgrade import decode_record
from warlog.rules.events import GameEnded


@frozen
class Fault:
    seq: int
    reason: str


@frozen
class Log:
    """The good records, and what is wrong with the first one after them."""

    records: tuple[Sealed, ...]
    fault: Fault | None = None

    @property
    def finished(self) -> bool:
        last = self.records[-1].record.events if self.records else ()
        return any(isinstance(event, GameEnded) for event in last)


def read_chain(stored: Iterable[tuple[bytes, bytes]], start: int = 0, prev: bytes = NO_HASH) -> Log:
    """`stored` gives each record's bytes and the hash that was kept with them, from record `start` on."""
    records: list[Sealed] = []
    for seq, (body, kept_hash) in enumerate(stored, start):
        try:
            record = decode_record(body) if digest(body) == kept_hash else None
        except DecodeError as error:
            return Log(tuple(records), Fault(seq, f"it cannot be read: {error}"))
        if record is None or record.seq != seq or record.prev != prev:
            return Log(tuple(records), Fault(seq, _broken_link(record, seq)))
        records.append(Sealed(record, body, prev := kept_hash))
    return Log(tuple(records))


def _broken_link(record: Record | None, seq: int) -> str:
    if record is None:
        return "its bytes do not match its hash"
    if record.seq != seq:
        return f"it is numbered {record.seq}, so records are missing or out of order"
    return "it does not follow from the record before"

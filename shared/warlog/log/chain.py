"""Reads stored records in order, as far as their hash chain holds."""

from collections.abc import Iterable

from attrs import frozen

from warlog.log.codec import DecodeError
from warlog.log.record import NO_HASH, Sealed, digest, unseal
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


def read_chain(stored: Iterable[tuple[bytes, bytes]]) -> Log:
    """`stored` gives each record's bytes and the hash that was kept with them."""
    records: list[Sealed] = []
    for seq, (body, kept_hash) in enumerate(stored):
        link = _link(body, kept_hash, seq, records[-1].hash if records else NO_HASH)
        if isinstance(link, str):
            return Log(tuple(records), Fault(seq, link))
        records.append(link)
    return Log(tuple(records))


def _link(body: bytes, kept_hash: bytes, seq: int, prev: bytes) -> Sealed | str:
    if digest(body) != kept_hash:
        return "its bytes do not match its hash"
    try:
        sealed = unseal(body)
    except DecodeError as error:
        return f"it cannot be read: {error}"
    if sealed.record.seq != seq:
        return f"it is numbered {sealed.record.seq}, so records are missing or out of order"
    if sealed.record.prev != prev:
        return "it does not follow from the record before"
    return sealed

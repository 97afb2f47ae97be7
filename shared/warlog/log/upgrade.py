"""Reads stored records and receipts of any format as today's.

An upgrade happens in memory, after the hash or checksum has been checked. Stored bytes never change.

Formats 1 and 2 differ from format 3 in these ways:
- Nothing in them has a `format` key. A record of format 2 has `features` in its place.
- They leave out the fields in `_OMITTED` while those have the values given there.
- Receipts of format 1 have no checksums, so `receipt_file.py` and `receipts.py` find damage in other ways.
- A battle of format 1 is one record, however long. The server reads those in `huge_records.py`.
"""

from typing import TypeVar

from attrs import evolve as replace, frozen

from warlog.log.codec import DecodeError
from warlog.log.decoder import TOLERANT, Decoder
from warlog.log.fields import fields_of
from warlog.log.record import FORMAT, Record
from warlog.log.sizes import MAX_CONTAINERS, DecodeLimits
from warlog.rules.board import Board
from warlog.rules.goals import with_missions_against_all
from warlog.rules.settings import Deal, Fog, Settings
from warlog.rules.state import Parent, Position, Seat

T = TypeVar("T")

_SETTINGS_OF_FORMAT_1 = 9
# A new switch or number needs no line here: it was off.
_LATER_OPTIONS_OFF = {
    setting.name: False if setting.annotation is bool else None
    for setting in fields_of(Settings)[_SETTINGS_OF_FORMAT_1:]
}
# These stay as they are when a default changes, so an old game keeps the rules that it was played by.
_OMITTED: dict[type, dict[str, object]] = {
    Settings: {**_LATER_OPTIONS_OFF, "fog": Fog.OFF, "deal": Deal.RANDOM},
    Board: {"shapes": b""},
    Seat: {"team": None, "held": False, "person": None, "hints": False},
    Position: {"dug_in": (), "passed_on": ()},
    Parent: {"first_try": None},
}
_RECORDS = Decoder(extra_fields=False, defaults=_OMITTED)
_RECEIPTS = Decoder(extra_fields=True, defaults=_OMITTED)


@frozen
class _Versioned:
    format: int = 2  # format 1 is a subset of format 2


@frozen
class _RecordOfFormat2(Record):
    features: tuple[str, ...] = ()


def decode_record(body: bytes) -> Record:
    """Raises `DecodeError` for bytes that are no record."""
    # A log has many records, so each must be no denser than a true one, where every value has a key.
    limits = DecodeLimits(containers=min(MAX_CONTAINERS, 40 + len(body) // 10))
    if _format_of(body) == FORMAT:
        return _RECORDS.decode(body, Record, limits)
    old: Record = _RECORDS.decode(body, _RecordOfFormat2, limits)
    return Record(
        old.seq, old.time, old.seat, old.command_id, old.command, old.events, old.rules, old.salt, old.prev
    )


def decode_receipt(entry: bytes, kind: type[T], *, has_checksum: bool) -> T:
    """One entry of a receipts file. Without a checksum, an unknown key can only be damage."""
    if not has_checksum:
        return _RECORDS.decode(entry, kind)
    _format_of(entry)  # it refuses a later format
    return _RECEIPTS.decode(entry, kind)


def for_another_game(board: Board, settings: Settings) -> tuple[Board, Settings]:
    """A stored game's map and options, with today's defaults for what its table had no way to choose."""
    if settings.inheritance:
        return board, settings
    return with_missions_against_all(board), replace(settings, deal=Deal.FAIR, inheritance=True)


def _format_of(payload: bytes) -> int:
    found: int = TOLERANT.decode(payload, _Versioned, None).format
    if found > FORMAT:
        raise DecodeError(f"it has format {found}, and this warlog reads format {FORMAT}")
    return found

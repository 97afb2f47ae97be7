"""The receipts file: a heading and then each record as it was shown, all as msgpack maps.

Each entry ends with its `format`, and with a `check` of all its other bytes.
"""

import re
from collections.abc import Iterable
from hashlib import sha256
from io import BytesIO
from typing import TypeVar

import msgpack
from attrs import frozen

from warlog.log.codec import DecodeError, pack
from warlog.log.receipts import Receipts
from warlog.log.record import FORMAT, NO_HASH, RedactedRecord
from warlog.log.upgrade import decode_receipt

_RECORD_START = re.compile(rb"[\x85-\x87]\xa3seq")
_CHECK_BYTES = 8
_CHECK = pack("check") + pack(bytes(_CHECK_BYTES))[:-_CHECK_BYTES]  # how an entry's last key and value start
# The end of a whole entry, even if one of its bytes is wrong.
_CHECKED_ENDING = re.compile(rb"\xa5check.{10}|check\xc4\x08.{8}", re.DOTALL)
_UNCHECKED_ENDING = re.compile(rb"\xa4hash.{34}|hash\xc4\x20.{32}", re.DOTALL)


@frozen
class Heading:
    commitment: bytes | None
    player: int | None
    nonce: bytes
    shown: tuple[RedactedRecord, ...]  # always empty: the records follow as entries of their own
    caught_up: int = 0

    def receipts(
        self, shown: Iterable[RedactedRecord], *, damaged: bool = False, unchecked: bool = False
    ) -> Receipts:
        promise = self.commitment, self.player, self.nonce
        return Receipts(*promise, tuple(shown), damaged, unchecked, self.caught_up)


Entry = TypeVar("Entry", Heading, RedactedRecord)


def entry_bytes(entry: Heading | RedactedRecord) -> bytes:
    packed = pack(entry)
    two_more_keys = bytes([packed[0] + 2])  # a small map's first byte counts its keys
    start = two_more_keys + packed[1:] + pack("format") + pack(FORMAT) + _CHECK
    return start + _check_of(start)


def read_receipts(data: bytes) -> Receipts:
    """Damaged entries are left out. A crash may have cut the last one short, which is no damage."""
    has_checks, file = data.count(_CHECK) > len(_RECORD_START.findall(data)) // 2, BytesIO(data)
    heading, shown, damaged, start = Heading(None, None, b"", ()), [], False, 0
    while start < len(data):
        try:
            entry = data[start : start + _length_at(file, start)]
            if start:
                shown.append(_decoded(entry, RedactedRecord, has_checks))
            else:
                heading = _decoded(entry, Heading, has_checks)
            start += len(entry)
        except (DecodeError, msgpack.UnpackException) as error:
            later = _RECORD_START.search(data, start + 1)
            has_ending = (_CHECKED_ENDING if has_checks else _UNCHECKED_ENDING).search(data, start)
            damaged |= bool(later or has_ending) or not isinstance(error, msgpack.OutOfData)
            start = later.start() if later else len(data)
    return heading.receipts(shown, damaged=damaged, unchecked=not has_checks)


def _check_of(start: bytes) -> bytes:
    return sha256(start).digest()[:_CHECK_BYTES]


def _length_at(file: BytesIO, start: int) -> int:
    file.seek(start)
    reader = msgpack.Unpacker(file, read_size=1_024)
    reader.skip()
    return reader.tell()


def _decoded(entry: bytes, kind: type[Entry], has_check: bool) -> Entry:
    if has_check and entry[-_CHECK_BYTES:] != _check_of(entry[:-_CHECK_BYTES]):
        raise DecodeError("it is not as it was written")
    read = decode_receipt(entry, kind, has_checksum=has_check)
    ends_well = len(read.hash) == len(NO_HASH) if isinstance(read, RedactedRecord) else not read.shown
    if not ends_well:
        raise DecodeError("a wrong length at its end takes in a part of the next entry")
    return read

"""Writes down what a client is shown as it comes, so that the proof survives a crash or another day."""

import re
import secrets
from hashlib import sha256
from io import BytesIO
from typing import TypeVar

import msgpack
from attrs import evolve as replace

from warlog.client.data.folder import Home
from warlog.client.net.session import Session
from warlog.log.codec import DecodeError, pack
from warlog.log.decoder import TOLERANT
from warlog.log.receipts import Receipts
from warlog.log.record import NO_HASH, RedactedRecord

T = TypeVar("T", Receipts, RedactedRecord)

_RECORD_START = re.compile(rb"[\x85\x86]\xa3seq")
_CHECK_BYTES = 8
_CHECK = pack("check") + pack(bytes(_CHECK_BYTES))[:-_CHECK_BYTES]  # how an entry's last key and value start
# The end of a whole entry, with a check and without, even if one of its bytes is wrong.
_ENDING = re.compile(rb"\xa5check.{10}|check\xc4\x08.{8}", re.DOTALL)
_OLD_ENDING = re.compile(rb"\xa4hash.{34}|hash\xc4\x20.{32}", re.DOTALL)


class ReceiptBook:
    """The file is a `Receipts` without records, and then each `RedactedRecord`, all as msgpack maps.

    Each ends with a `check` of its other bytes, a key that release 1.0 neither writes nor minds.
    """

    def __init__(self, home: Home, game: str, session: Session, commitment: bytes, nonce: bytes) -> None:
        self._home, self._session = home, session
        self._heading = Receipts(commitment, session.player, nonce, ())
        self._path = home.receipts / f"{game}.{secrets.token_hex(4)}.receipts"
        self._written = 0
        self._broken = False

    def receipts(self) -> Receipts:
        return replace(self._heading, shown=tuple(self._session.records))

    def update(self) -> None:
        """If the file cannot be written, the game matters more: this run still has its receipts in memory."""
        fresh = self._session.records[self._written :]
        if fresh and not self._broken:
            entries = map(_with_check, fresh if self._written else [self._heading, *fresh])
            self._broken = not self._home.append(self._path, b"".join(entries))
            self._written += len(fresh)


def _with_check(entry: object) -> bytes:
    packed = pack(entry)
    start = bytes([packed[0] + 1]) + packed[1:] + _CHECK  # a small map's first byte counts its keys
    return start + _check_of(start)


def _check_of(start: bytes) -> bytes:
    return sha256(start).digest()[:_CHECK_BYTES]


def stored_receipts(home: Home, game: str) -> list[Receipts]:
    found = []
    for path in sorted(home.receipts.glob(f"{game}.*.receipts")):
        try:
            found.append(_read(path.read_bytes()))
        except OSError:
            found.append(Receipts(None, None, b"", (), damaged=True))
    return [receipts for receipts in found if receipts.commitment is not None or receipts.damaged]


def _read(data: bytes) -> Receipts:
    """Damaged entries are left out. A crash may have cut the last one short, which is no damage."""
    has_checks, file = data.count(_CHECK) > len(_RECORD_START.findall(data)) // 2, BytesIO(data)
    receipts, shown, damaged, start = Receipts(None, None, b"", ()), [], False, 0
    while start < len(data):
        try:
            entry = data[start : start + _length_at(file, start)]
            if start:
                shown.append(_decoded(entry, RedactedRecord, has_checks))
            else:
                receipts = _decoded(entry, Receipts, has_checks)
            start += len(entry)
        except (DecodeError, msgpack.UnpackException) as error:
            later = _RECORD_START.search(data, start + 1)
            has_ending = (_ENDING if has_checks else _OLD_ENDING).search(data, start)
            damaged |= bool(later or has_ending) or not isinstance(error, msgpack.OutOfData)
            start = later.start() if later else len(data)
    return replace(receipts, shown=tuple(shown), damaged=damaged, unchecked=not has_checks)


def _length_at(file: BytesIO, start: int) -> int:
    file.seek(start)
    reader = msgpack.Unpacker(file, read_size=1_024)
    reader.skip()
    return reader.tell()


def _decoded(entry: bytes, kind: type[T], has_checks: bool) -> T:
    read: T = TOLERANT.decode(entry, kind)
    if has_checks:
        is_sound = entry[-_CHECK_BYTES:] == _check_of(entry[:-_CHECK_BYTES])
    else:  # a wrong length at its end would take in a part of the next
        ends_well = len(read.hash) == len(NO_HASH) if isinstance(read, RedactedRecord) else not read.shown
        is_sound = ends_well and entry == pack(read)
    if not is_sound:
        raise DecodeError("it is not as it was written")
    return read

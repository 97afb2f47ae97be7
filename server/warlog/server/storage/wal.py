"""The write-ahead log that a crash leaves beside a store: https://www.sqlite.org/fileformat2.html#walformat

SQLite takes any damage in it for the place of the crash. It drops every later move without a word, and then
deletes the file. So it is read here first.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

PAGE_BYTES = 4096

_HEADER = struct.Struct(">I12x8s2I")  # magic number, salts, checksum
_FRAME = struct.Struct(f">2I8s2I{PAGE_BYTES}s")
_INDEX = struct.Struct("=16xI12x8s56xI")  # of the -shm file: frames committed, salts, frames in the store


class Frame(NamedTuple):
    page: int
    is_commit: bool
    data: bytes
    is_trusted: bool  # by SQLite: its checksum holds, as do all before it


class Wal:
    def __init__(self, store: Path) -> None:
        wal = _start_of(f"{store}-wal")
        frames = list(_frames(wal))
        commits = [number for number, frame in enumerate(frames, 1) if frame.is_commit]
        trusted = max((number for number in commits if frames[number - 1].is_trusted), default=0)
        index = _start_of(f"{store}-shm", _INDEX.size).ljust(_INDEX.size, b"\0")
        committed, salts, in_store = _INDEX.unpack(index)
        # The index is never synced, so after a power cut it may be that of an earlier log.
        is_stale = len(wal) >= _HEADER.size and not _share_a_salt(salts, _HEADER.unpack_from(wal)[1])
        known = committed if committed > in_store and not is_stale else 0
        # A crash can tear one transaction, which nobody was told of. It cannot tear one and write the next.
        self.is_damaged = known > trusted or sum(number > trusted for number in commits) > 1
        self.is_cut = known > len(frames)
        self.frames = frames[: max(commits, default=0) if self.is_damaged else trusted]


def _start_of(path: str, size: int = -1) -> bytes:
    with suppress(FileNotFoundError), Path(path).open("rb") as file:
        return file.read(size)
    return b""


def _frames(wal: bytes) -> Iterator[Frame]:
    """The frames since the log last started over, which all have the same salts."""
    if len(wal) < _HEADER.size + _FRAME.size:
        return
    magic, salts, *stated = _HEADER.unpack_from(wal)
    order = ">" if magic & 1 else "<"
    checksum = _checksum(wal[:24], order, [0, 0])
    if not (is_trusted := checksum == stated):
        salts = _FRAME.unpack_from(wal, _HEADER.size)[2]
    for start in range(_HEADER.size, len(wal) - _FRAME.size + 1, _FRAME.size):
        page, pages_in_all, own_salts, *stated, data = _FRAME.unpack_from(wal, start)
        if is_trusted:
            checksum = _checksum(wal[start : start + 8] + data, order, checksum)
            is_trusted = (own_salts, stated) == (salts, checksum)
        if _share_a_salt(own_salts, salts):
            yield Frame(page, pages_in_all > 0, data, is_trusted)


def _share_a_salt(these: bytes, those: bytes) -> bool:
    """Both change when the log starts over, and damage to both is unlikely."""
    return these[:4] == those[:4] or these[4:] == those[4:]


def _checksum(data: bytes, order: str, start: list[int]) -> list[int]:
    first, second = start
    for left, right in struct.iter_unpack(f"{order}2I", data):
        first = (first + left + second) & 0xFFFFFFFF
        second = (second + right + first) & 0xFFFFFFFF
    return [first, second]

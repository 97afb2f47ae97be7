"""The `.warlog` file: a magic number, a format version, then each record's stored bytes and hash."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from warlog.log.chain import Fault, Log, read_chain
from warlog.log.files import write_whole
from warlog.log.record import FORMAT, Sealed
from warlog.rules.errors import InputError

MAGIC = b"\x89WARLOG\n"
MAX_FILE_BYTES = 128 * 2**20

_VERSION_BYTES, _LENGTH_BYTES, _HASH_BYTES = 2, 4, 32


def write_replay(path: Path, records: Sequence[Sealed]) -> None:
    write_whole(path, replay_bytes(records))


def replay_bytes(records: Sequence[Sealed]) -> Iterator[bytes]:
    framed = (len(sealed.body).to_bytes(_LENGTH_BYTES) + sealed.body + sealed.hash for sealed in records)
    return chain([MAGIC + FORMAT.to_bytes(_VERSION_BYTES)], framed)


def read_replay(path: Path) -> Log:
    """Damage inside a replay file is the log's `fault`; a file that is no replay is an `InputError`."""
    data = _read_checked(path)
    log = read_chain(_frames(data))
    read = sum(_LENGTH_BYTES + len(sealed.body) + _HASH_BYTES for sealed in log.records)
    if log.fault is None and read < len(data):
        return Log(log.records, Fault(len(log.records), "the file ends in the middle of it"))
    return log


def _frames(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """One at a time, so that a large file of rubbish is given up at its first record."""
    start = 0
    while True:
        body_at = start + _LENGTH_BYTES
        hash_at = body_at + int.from_bytes(data[start:body_at])
        if (start := hash_at + _HASH_BYTES) > len(data):
            return
        yield data[body_at:hash_at], data[hash_at:start]


def _read_checked(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file. Give a .warlog file or the id of a stored game.")
        with path.open("rb") as file:
            magic, version = file.read(len(MAGIC)), int.from_bytes(file.read(_VERSION_BYTES))
            if magic != MAGIC or not version:
                raise InputError(f"{path} is not a warlog replay. `warlog export` writes one.")
            if version > FORMAT:
                raise InputError(
                    f"{path} has replay format {version}, and this warlog reads format {FORMAT}. "
                    "Upgrade warlog to open it."
                )
            if path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MiB for a replay.")
            return file.read()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error

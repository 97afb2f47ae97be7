"""A store's files as bytes: the damage that SQLite refuses or overlooks, and a copy that it will open.

Not for a store that is being served: closing a file drops the locks that its process has on it.
"""

import math
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from warlog.server.storage.store import Store
from warlog.server.storage.wal import PAGE_BYTES, Wal

_HEADER_BYTES = 100
_ROOM_FOR_TABLES = 32  # pages: SQLite refuses a schema in which a table starts beyond the end
_FORMATS, _PAGE_COUNT, _USER_VERSION = slice(18, 20), slice(28, 32), slice(60, 64)


def has_damaged_files(path: Path) -> bool:
    """Ask before SQLite opens them, since it would delete a write-ahead log that it cannot use."""
    wal, size = Wal(path), path.stat().st_size
    if not size:
        return bool(wal.frames)
    return wal.is_damaged or size % 512 > 0 or max(_header(path)[_FORMATS]) > 2


def is_cut_short(path: Path) -> bool:
    stated = int.from_bytes(_header(path)[_PAGE_COUNT]) * PAGE_BYTES
    return path.stat().st_size < max(stated, PAGE_BYTES) or Wal(path).is_cut


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


@contextmanager
def patched_copy(path: Path, *, with_new_schema: bool = False) -> Iterator[sqlite3.Connection]:
    """A copy with all of the write-ahead log applied, and a header that fits the pages that are left.

    The first page also says where each table starts. For those of version 1, that is the same in every store.
    """
    with Store(":memory:", up_to=1) as new:
        first_page = bytearray(new.db.serialize()[: PAGE_BYTES if with_new_schema else _HEADER_BYTES])
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy, frames = Path(folder, "copy"), Wal(path).frames
        shutil.copyfile(path, copy)
        pages = max(math.ceil(copy.stat().st_size / PAGE_BYTES), _ROOM_FOR_TABLES)
        last_page = pages + len(frames)  # a damaged frame may name any, and must not make a huge file
        with copy.open("r+b") as file:
            for frame in frames:
                if frame.is_trusted or 0 < frame.page <= last_page:
                    file.seek((frame.page - 1) * PAGE_BYTES)
                    file.write(frame.data)
                    pages = max(pages, frame.page)
            file.truncate(pages * PAGE_BYTES)
            file.seek(0)
            first_page[_USER_VERSION] = file.read(_HEADER_BYTES)[_USER_VERSION]
            first_page[_PAGE_COUNT] = pages.to_bytes(4)
            file.seek(0)
            file.write(first_page)
        with closing(sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True)) as db:
            yield db

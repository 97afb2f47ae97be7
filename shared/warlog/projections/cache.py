"""Keeps what was derived from logs in a file, and derives it again when the file cannot be trusted."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from types import GenericAlias
from typing import Any, Generic, TypeVar

import msgspec

from warlog.log.files import write_private
from warlog.rules.errors import WarlogError

RELEASE = metadata.version("warlog")
_CHECKSUM_BYTES = sha256().digest_size

T = TypeVar("T")


class Cache(Generic[T]):
    """Values by key, for one thread at a time. A key names a value's logs, and changes when they do.

    The file is a checksum and then the entries as msgpack. The checksum also covers the release and the
    projection's version, so a file that is damaged or outdated counts as empty.
    """

    def __init__(self, path: Path, value_type: type[T] | Any, version: str) -> None:
        self._path, self._value_type, self._version = path, value_type, version

    @cached_property
    def entries(self) -> dict[str, T]:
        with suppress(OSError, msgspec.DecodeError, RecursionError, UnicodeError):
            data = self._path.read_bytes()
            checksum, body = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
            if checksum == self._checksum(body):
                entries: dict[str, T] = msgspec.msgpack.decode(
                    body, type=GenericAlias(dict, (str, self._value_type))
                )
                return entries
        return {}

    def get(self, key: str, derive: Callable[[], T]) -> T:
        """The value for this key. Deriving it drops every other entry."""
        if key not in self.entries:
            self._replace({key: derive()})
        return self.entries[key]

    def get_all(self, wanted: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        """The values for these keys, dropping all others. An unreadable log is left out until next time."""
        if wanted.keys() != self.entries.keys():
            found = {}
            for key, derive in wanted.items():
                with suppress(WarlogError):
                    found[key] = self.entries[key] if key in self.entries else derive()
            if found.keys() != self.entries.keys():
                self._replace(found)
        return self.entries

    def _replace(self, entries: dict[str, T]) -> None:
        self.entries = entries
        with suppress(OSError, UnicodeError):  # then they last only as long as this object
            body = msgspec.msgpack.encode(entries)
            write_private(self._path, self._checksum(body) + body)

    def _checksum(self, body: bytes) -> bytes:
        return sha256(f"{RELEASE} {self._version}\n".encode() + body).digest()


def file_key(path: Path) -> str:
    """A key that changes when the file does. The file is not opened."""
    status = path.stat()
    return f"{path.name!a} {status.st_size} {status.st_mtime_ns}"

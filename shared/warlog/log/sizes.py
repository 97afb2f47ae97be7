"""Measures msgpack without building it. One byte can be an empty map, which takes a hundred in memory."""

from io import BytesIO

import msgpack
from attrs import frozen

from warlog.log.codec import DecodeError

MAX_NESTING = 16
MAX_VALUES = 600_000
MAX_CONTAINERS = 50_000  # maps and arrays

# By the first byte of a value.
_MAPS = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])
_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
_CONTAINERS = _MAPS | _ARRAYS
_EXTENSIONS = frozenset([0xC7, 0xC8, 0xC9, *range(0xD4, 0xD9)])
_NO_CONTAINERS = bytes(set(range(256)) - _CONTAINERS)

_ROLL_BYTES = range(10, 128)  # from two dice in the compact form, to fifty as a map
_ROLLS_KEY, _ATTACKED, _ROLLS_PLACE = msgpack.packb("rolls"), msgpack.packb("attacked"), 5


@frozen
class DecodeLimits:
    """The most that some msgpack may hold. By default, a record with the largest map twice over.

    A battle's rolls do not count, since release 1.0 stored battles of any length.
    """

    values: int = MAX_VALUES
    containers: int = MAX_CONTAINERS

    def check(self, data: bytes) -> None:
        """Most data is too short to be worth measuring."""
        if len(data) > self.values or len(data.translate(None, _NO_CONTAINERS)) > self.containers:
            self.measure(data)

    def measure(self, data: bytes) -> None:
        try:
            _SizeChecker(data, self).value(depth=1)
        except (IndexError, msgpack.UnpackException) as error:
            raise DecodeError("it is not valid msgpack") from error


class _SizeChecker:
    def __init__(self, data: bytes, limits: DecodeLimits) -> None:
        self._data, self._limits = data, limits
        self._reader = msgpack.Unpacker(BytesIO(data), max_buffer_size=len(data) + 1)
        self._values = self._containers = 0

    def value(self, depth: int) -> None:
        first = self._data[self._reader.tell()]
        if first in _EXTENSIONS:
            raise DecodeError("it has an extension type")
        if first not in _CONTAINERS:
            self._reader.skip()
            return
        is_map = first in _MAPS
        size = self._reader.read_map_header() if is_map else self._reader.read_array_header()
        self._count(size, depth)
        is_attack = not is_map and self._comes(_ATTACKED)
        for place in range(size):
            are_rolls = self._comes(_ROLLS_KEY) if is_map else is_attack and place == _ROLLS_PLACE
            if is_map:
                self.value(depth + 1)
            if are_rolls:
                self._rolls()
            else:
                self.value(depth + 1)

    def _comes(self, packed: bytes) -> bool:
        return self._data.startswith(packed, self._reader.tell())

    def _count(self, size: int, depth: int) -> None:
        self._values += size
        self._containers += 1
        if self._values > self._limits.values:
            raise DecodeError(f"it has more than {self._limits.values:,} values")
        if self._containers > self._limits.containers:
            raise DecodeError(f"it has more than {self._limits.containers:,} maps and arrays")
        if size and depth == MAX_NESTING:
            raise DecodeError(f"it is nested more than {MAX_NESTING} deep")

    def _rolls(self) -> None:
        reader = self._reader
        if self._data[reader.tell()] not in _ARRAYS:
            raise DecodeError("an array of rolls was expected")
        for _ in range(reader.read_array_header()):
            start = reader.tell()
            reader.skip()
            if reader.tell() - start not in _ROLL_BYTES:
                raise DecodeError("it has a roll that no dice can give")

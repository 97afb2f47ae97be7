"""A map as a list shows it, without its board."""

from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from attrs import frozen

from warlog.log.codec import pack
from warlog.rules.board import Board

if TYPE_CHECKING:
    from warlog.maps.build import LoadedMap

_LONGEST_DESCRIPTION = 200


@frozen
class ListedMap:
    name: str  # as it is typed
    title: str
    territories: int
    description: str
    digest: bytes  # a log has only the board, and two boards may have one title

    @classmethod
    def of(cls, name: str, board: Board, description: str = "") -> "ListedMap":
        about = description[:_LONGEST_DESCRIPTION]
        return cls(name, board.name, len(board.territories), about, board_digest(board))


def listed_maps(by_name: "Mapping[str, LoadedMap]") -> list[ListedMap]:
    return [ListedMap.of(name, each.board, each.description) for name, each in by_name.items()]


@lru_cache(maxsize=64)
def board_digest(board: Board) -> bytes:
    return sha256(pack(board)).digest()

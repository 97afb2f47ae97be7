"""A map as a list shows it, without its board."""

from functools import lru_cache
from hashlib import sha256

from attrs import frozen

from warlog.log.codec import pack
from warlog.rules.board import Board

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


@lru_cache(maxsize=64)
def board_digest(board: Board) -> bytes:
    return sha256(pack(board)).digest()

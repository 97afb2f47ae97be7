"""A game that is yet to be made."""

from attrs import asdict, frozen

from warlog.rules.board import Board
from warlog.rules.commands import Create
from warlog.rules.settings import Settings
from warlog.rules.state import Parent, Position, Seat


@frozen
class Plan:
    """A seed or a starting position never crosses the wire: only the server's own process may give one."""

    board: Board
    settings: Settings
    seats: tuple[Seat, ...]
    starts_when_full: bool = True
    seed: int | None = None
    parent: Parent | None = None
    position: Position | None = None
    is_private: bool = False

    def command(self, game: str, commitment: bytes) -> Create:
        return Create(game=game, commitment=commitment, **asdict(self, recurse=False))

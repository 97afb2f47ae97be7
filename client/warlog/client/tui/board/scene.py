"""Everything that the board shows at one moment."""

from attrs import frozen
from rich.text import Text

from warlog.rules.board import Board
from warlog.rules.state import NOBODY


@frozen
class Scene:
    board: Board
    colours: tuple[int, ...]  # by territory: its owner's colour, NEUTRAL or NOBODY
    armies: tuple[int, ...]
    source: int | None = None
    targets: tuple[tuple[int, str], ...] = ()  # each with its hotkey, which may be ""
    chosen: int | None = None
    cursor: int | None = None
    path: tuple[int, ...] = ()  # a planned campaign, after the source
    flash: tuple[int, ...] = ()  # the territories of the move just shown
    capitals: tuple[int, ...] = ()
    by_continent: bool = False
    inset: tuple[Text, ...] = ()  # lines for the open sea at the bottom left


def empty_world(board: Board) -> Scene:
    size = len(board.territories)
    return Scene(board, (NOBODY,) * size, (0,) * size, by_continent=True)

"""Everything that the board shows at one moment."""

from itertools import pairwise

from attrs import frozen

from warlog.client.presentation.core.view import UNCLAIMED_COLOUR, GameView
from warlog.rules.board import Board


@frozen
class Scene:
    board: Board
    # By territory, and None for what the fog hides.
    colours: tuple[int | None, ...]  # its owner's colour, or the neutral's, or that of unclaimed land
    armies: tuple[int | None, ...]
    source: int | None = None
    targets: tuple[tuple[int, str], ...] = ()  # each with its letter, which may be ""
    chosen: int | None = None
    cursor: int | None = None
    path: tuple[int, ...] = ()  # a planned campaign, after the source
    # In place of a source and a path: moves, which may branch. One that goes nowhere only marks its land.
    plan: tuple[tuple[int, int], ...] = ()
    flash: tuple[int, ...] = ()  # the territories of the move just shown
    lost: tuple[int, ...] = ()  # by the viewer, since they last moved
    capitals: tuple[int, ...] = ()
    by_continent: bool = False

    @property
    def moves(self) -> list[tuple[int, int]]:
        """Of the plan or the campaign, in order."""
        if self.source is None:
            return [(source, target) for source, target in self.plan if source != target]
        return list(pairwise((self.source, *self.path)))

    @property
    def steps(self) -> list[int]:
        """The land that is numbered."""
        return list(self.path or dict.fromkeys(target for _, target in self.moves))

    @property
    def starts(self) -> list[int]:
        if self.source is not None:
            return [self.source]
        steps = self.steps
        return [source for source, _ in self.plan if source not in steps]


def empty_world(board: Board) -> Scene:
    size = len(board.territories)
    return Scene(board, (UNCLAIMED_COLOUR,) * size, (0,) * size, by_continent=True)


def scene_of(view: GameView) -> Scene:
    state, colours = view.state, tuple(map(view.colour_on, range(len(view.state.board.territories))))
    flash = view.feed.touched(state.moved_at)
    return Scene(state.board, colours, state.position.armies, flash=flash, capitals=view.capitals)

"""What a viewer can see through fog. A viewer is a seat, or None for a spectator."""

from functools import lru_cache

from attrs import frozen

from warlog.rules.board import Board
from warlog.rules.evolve import from_outside
from warlog.rules.settings import Fog
from warlog.rules.state import NEUTRAL, Phase, Position, Stage, State
from warlog.rules.update import updated

Viewer = int | None
TELEVISION = -1  # a viewer whom the players can see, so it is shown only what all of them may know


@frozen
class Sight:
    side: tuple[int, ...]  # whose eyes these are; none for one who sees only what is public
    territories: frozenset[int]  # those whose armies are seen
    every_owner: bool

    def on(self, position: Position) -> Position:
        """All that is left of a position, cards aside."""
        owners, armies, seen = position.owners, position.armies, self.territories
        fogged = updated(
            position,
            owners=owners
            if self.every_owner
            else tuple([o if t in seen else None for t, o in enumerate(owners)]),
            armies=tuple([number if t in seen else None for t, number in enumerate(armies)]),
            reserves=tuple([n if seat in self.side else None for seat, n in enumerate(position.reserves)]),
            raised=None,
            fallen=None,
        )
        return fogged if position.turn in self.side else from_outside(fogged)


def sight_of(state: State, viewer: Viewer) -> Sight | None:
    """None for a viewer who sees the whole board."""
    settings, position = state.settings, state.position
    if not settings.has_fog or not position.order or state.stage is Stage.OVER:
        return None
    # A fork has a position while people still come and go, so until it starts they all see the same.
    side = (
        () if viewer is None or viewer == TELEVISION or state.stage is Stage.LOBBY else state.side_of(viewer)
    )
    if not any(map(state.is_active, side)):
        if settings.open_spectating and state.stage is Stage.PLAYING and viewer != TELEVISION:
            return None
        side = ()
    territories = _in_sight(state.board, position.owners, side)
    if position.phase is Phase.CLAIM:  # each claim is public, and so is the one army on it
        territories |= {
            t for t, owner in enumerate(position.owners) if owner != NEUTRAL or state.is_seat(owner)
        }
    return Sight(side, territories, settings.fog is Fog.LIGHT or position.phase is Phase.CLAIM)


@lru_cache(maxsize=256)
def _in_sight(board: Board, owners: tuple[int | None, ...], side: tuple[int, ...]) -> frozenset[int]:
    own = [territory for territory, owner in enumerate(owners) if owner in side]
    return frozenset(own).union(*(board.neighbours[t] + board.approaches[t] for t in own))

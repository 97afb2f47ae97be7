"""The win chances along a game, which may still be going on."""

from bisect import bisect_right
from collections.abc import Sequence

from warlog.log.timeline import History
from warlog.rules.state import Ending, State


class Forecast:
    """A turn that is seen through fog has no chances. `extend` may run on another thread."""

    def __init__(self, timeline: History) -> None:
        self._timeline, self._done = timeline, 0
        # By seat, for each record that starts a turn or decides the game.
        self.chances: dict[int, list[float]] = {}

    @property
    def is_behind(self) -> bool:
        return self._done < len(self._timeline.turn_starts)

    def extend(self) -> "Forecast":
        from warlog.projections.review.chance import win_chances  # it loads numpy

        fresh = self._timeline.turn_starts[self._done :]
        self.chances = self.chances | {
            state.seq: win_chances(state) for state in fresh if _has_chances(state)
        }
        self._done += len(fresh)
        return self

    def at(self, seq: int) -> list[float] | None:
        seqs = list(self.chances)
        return self.chances[seqs[index - 1]] if (index := bisect_right(seqs, seq)) else None

    def of_side(self, seq: int, state: State, seat: int) -> float | None:
        """As it is shown."""
        return None if (chances := self.at(seq)) is None else shown_chance(chances, state, seat)


def shown_chance(chances: Sequence[float], state: State, seat: int) -> float:
    """That of the seat's side, from the chances by seat."""
    side = state.side_of(seat)
    chance = sum(chances[each] for each in side)
    is_over = state.outcome is not None and state.outcome.ending is not Ending.ABANDONED
    return chance if is_over or not any(map(state.is_active, side)) else short_of_certain(chance)


def short_of_certain(chance: float) -> float:
    """So that an undecided chance is never rounded to 0% or 100%."""
    return min(0.99, max(0.01, chance))


def _has_chances(state: State) -> bool:
    if state.outcome:
        return state.outcome.ending is not Ending.ABANDONED
    return state.position.round > 0 and not state.position.is_fogged

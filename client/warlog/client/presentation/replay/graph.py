"""The graph along a timeline: the win chances or, where the fog allows none, the armies in sight."""

from attrs import frozen

from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.log.timeline import History
from warlog.projections.review.forecast import Forecast
from warlog.rules.state import State


@frozen(eq=False)
class Graph:
    title: str
    shares: dict[int, list[float]]  # by seat, for each record that starts a turn


class WinChances:
    def __init__(self, timeline: History) -> None:
        self._timeline, self._forecast = timeline, Forecast(timeline)
        self._is_working = False
        self.graph = Graph("win chance", {})

    @property
    def is_behind(self) -> bool:
        return self._forecast.is_behind and not self._is_working

    def work_out(self) -> None:
        self._forecast.extend()
        fogged = [state for state in self._timeline.turn_starts if state.position.is_fogged]
        if fogged and len(self._forecast.chances) < len(fogged):
            self.graph = Graph("armies", {state.seq: _in_sight(state) for state in fogged})
        else:
            self.graph = Graph("win chance", self._forecast.chances)

    async def catch_up(self) -> None:
        if self.is_behind:
            self._is_working = True
            try:
                await in_odds_thread(self.work_out)
            finally:
                self._is_working = False

    def chance(self, state: State, seat: int) -> str:
        """The win chance of the seat's side, as text. Empty if it is not known."""
        chance = None if self.graph.title == "armies" else self._forecast.of_side(state.seq, state, seat)
        return "" if chance is None else f"{chance:.0%}"


def _in_sight(state: State) -> list[float]:
    seen = [state.position.army_total(seat).seen for seat in range(len(state.seats))]
    return [armies / max(1, sum(seen)) for armies in seen]

"""The turn clock. It counts only time in which the player could have moved."""

from warlog.rules.state import Stage, State


def awaits_a_person(state: State) -> bool:
    return state.stage is Stage.PLAYING and not state.seats[state.position.turn].bot


class TurnClock:
    """It goes by `State.turns`, which undo and rewind leave alone, so they give no time back."""

    def __init__(self, state: State, used: float) -> None:
        self.running = False
        self._turn, self._used, self._since = state.turns, used, 0.0

    def used(self, state: State, now: float) -> float:
        if state.turns != self._turn:
            return 0.0
        return self._used + (now - self._since if self.running else 0.0)

    def left(self, state: State, now: float) -> float | None:
        """None when nobody is on the clock."""
        seconds = state.settings.turn_seconds
        return max(0.0, seconds - self.used(state, now)) if seconds and awaits_a_person(state) else None

    def set(self, state: State, may_run: bool, now: float) -> None:
        self._turn, self._used, self._since = state.turns, self.used(state, now), now
        self.running = may_run and not state.paused and self.left(state, now) is not None

"""The turn clock. It counts only time in which the player could have moved."""


class TurnClock:
    def __init__(self, turn: int, used: float) -> None:
        self._turn = turn
        self._used = used
        self._since: float | None = None

    @property
    def running(self) -> bool:
        return self._since is not None

    def used(self, turn: int, now: float) -> float:
        if turn != self._turn:
            return 0.0
        return self._used + (0.0 if self._since is None else now - self._since)

    def set(self, turn: int, running: bool, now: float) -> None:
        """`turn` counts turns begun. Undo and rewind leave it alone, so they give no time back."""
        self._turn, self._used = turn, self.used(turn, now)
        self._since = now if running else None

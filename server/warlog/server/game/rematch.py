"""What ties a finished game to its rematch: who wants to play again, and who has gone home."""

from collections.abc import Container, Iterable

from warlog.protocol.plan import Plan
from warlog.rules.commands import HoldSeat
from warlog.rules.errors import Refusal
from warlog.rules.state import Seat
from warlog.server.game.audience import Audience, Follower
from warlog.server.game.journal import Journal

ABSENCE_SECONDS = 60.0  # whoever is cut off from the old game for this long has gone home


class RematchWishes:
    """Those of one game's players, by name. They are kept only in memory."""

    def __init__(self, journal: Journal, audience: Audience) -> None:
        self._journal, self._audience = journal, audience
        self._plays_again: dict[str, bool] = {}

    def note(self, follower: Follower, *, plays_again: bool) -> None:
        if name := self._name_of(follower):
            self._plays_again[name] = plays_again

    def note_goodbye(self, follower: Follower) -> None:
        """To hang up on purpose is to decline, unless it is to go to the rematch."""
        if name := self._name_of(follower):
            self._plays_again.setdefault(name, False)

    def note_return(self, follower: Follower) -> None:
        if (name := self._name_of(follower)) in self.declined():
            del self._plays_again[name]

    def declined(self) -> list[str]:
        return [name for name, plays_again in self._plays_again.items() if not plays_again]

    def present(self) -> list[str]:
        return [self._name_of(follower) for follower in self._audience.seated.values()]

    def check_name_is_free(self, name: str) -> None:
        """Nobody may use the name of someone who is still here and has not asked for the rematch."""
        for taken in self.present():
            if taken.casefold() == name.casefold() and taken not in self._plays_again:
                raise Refusal(
                    "game_full", f"{taken}'s seat is held for the {taken} who is still at the last game."
                )

    def plan(self) -> tuple[Plan, list[HoldSeat]]:
        """The same table, with the people's seats open, and held for those who have not declined."""
        state = self._journal.state
        seats = tuple(
            Seat(s.name, s.colour, bot=s.bot if s.player is None else None, team=s.team) for s in state.seats
        )
        people = [(index, seat.name) for index, seat in enumerate(state.seats) if seat.player is not None]
        holds = [HoldSeat(index, name) for index, name in people if name not in self.declined()]
        return Plan(state.board, state.settings, seats), holds

    def _name_of(self, follower: Follower) -> str:
        return "" if follower.seat is None else self._journal.state.name_of(follower.seat)


class Absences:
    def __init__(self) -> None:
        self._seen_at: dict[str, float] = {}

    def too_long(self, names: Iterable[str], present: Container[str], now: float) -> list[str]:
        self._seen_at = {name: now if name in present else self._seen_at.get(name, now) for name in names}
        return [name for name, seen_at in self._seen_at.items() if now - seen_at >= ABSENCE_SECONDS]
